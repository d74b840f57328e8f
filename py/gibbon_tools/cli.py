"""The `gibbon` command."""

import argparse
import codecs
import io
import sys
import unicodedata
from collections.abc import Sequence
from typing import Any, NoReturn

from gibbon.errors import InputError
from gibbon_tools import attack, build, mark, patch, run, serve

SPELLINGS = {"ε": "epsilon", "−": "-", "×": "x", "→": "->", "≤": "<=", "≥": ">=", "∞": "infinity"}
SPELLINGS |= {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "±": "+/-"}


class OneLineParser(argparse.ArgumentParser):
    """Names a mistake in one line, where argparse would print the whole usage first."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"gibbon: {message} (see {self.prog} --help)\n")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        experiment = self.get_default("experiment")
        if experiment and self._get_positional_actions():
            args = run.with_switches_settled(args, experiment)
        return super().parse_known_args(args, namespace)


def spell_out(error: UnicodeError) -> tuple[str, int]:
    """Plain letters for a sign that the console's encoding lacks, as cp1252 lacks ε."""
    assert isinstance(error, UnicodeEncodeError)
    sign = error.object[error.start]
    letters = unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode()
    return SPELLINGS.get(sign, letters or "?"), error.start + 1


def main(arguments: Sequence[str] | None = None) -> int:
    codecs.register_error("spell_out", spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_out")

    parser = OneLineParser(
        prog="gibbon", description="Panda to Gibbon: train a neural network, then fool it."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    parser.set_defaults(handler=lambda _: parser.print_help())
    for command in (serve, build, run, attack, patch, mark):
        command.add_command(commands)

    try:
        options = parser.parse_args(arguments)
        options.handler(options)
    except (InputError, OSError) as error:
        print(f"gibbon: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
