"""`gibbon mark`: a class's hand-ins, notebooks and slips, marked into one spreadsheet."""

import argparse
import secrets
from pathlib import Path

from gibbon.api.inputs import argument
from gibbon.lab.settings import SHARED, Number
from gibbon_tools.cache import cached
from gibbon_tools.errors import UserError

SECONDS = Number("", 10, 1, 600)


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "mark a class's homework"
    parser = commands.add_parser("mark", help=summary, description=summary)
    parser.add_argument("work", type=Path, metavar="FOLDER-OR-ZIP", help="what was handed in")
    parser.add_argument("--out", type=Path, metavar="FILE", required=True, help="the CSV to write")
    parser.add_argument(
        "--seed", help="chooses the pictures and networks (default: a secret one for this computer)"
    )
    parser.add_argument(
        "--seconds",
        default=SECONDS.default,
        help="processor time allowed for each exercise (default: %(default)s)",
    )
    parser.set_defaults(handler=mark)


def own_seed() -> bytes:
    """Kept, so that late work meets the same exam; random, so that no student can rebuild it."""
    return cached("marking-seed", [], lambda: str(secrets.randbits(32)).encode())


def check_out(out: Path) -> None:
    """Before the wait, and so that a slip of the keyboard cannot overwrite a student's file."""
    from gibbon_tools.homework.spreadsheet import is_marks
    from gibbon_tools.site.output import check_writable

    check_writable(out)
    if out.exists() and out.stat().st_size and not is_marks(out.read_bytes()):
        raise UserError(f"{out} exists and is not a file of marks; choose another name")
    out.parent.mkdir(parents=True, exist_ok=True)
    if out.exists():
        out.open("ab").close()  # Excel locks a file that it has open


def mark(options: argparse.Namespace) -> None:
    # Imported here so that the other commands start without the build's libraries.
    from gibbon_tools.homework.classes import mark_all
    from gibbon_tools.homework.gathering import gathered
    from gibbon_tools.homework.register import students_in
    from gibbon_tools.homework.spreadsheet import as_csv, is_marks
    from gibbon_tools.site.output import write_file

    seconds = argument("--seconds", SECONDS, options.seconds)
    chosen = own_seed().decode() if options.seed is None else options.seed
    seed, out = argument("seed", SHARED["seed"], chosen), options.out.expanduser()
    check_out(out)
    found = gathered(options.work.expanduser())
    students = students_in(each for each in found if not is_marks(each.content))
    if not students:
        raise UserError(f"there is nothing to mark in {options.work}")
    rows = mark_all(students, seed, seconds)
    write_file(as_csv(rows), out)
    passed, names = sum(row[2].passed for row in rows), {row[0] for row in rows}
    print(f"Wrote {options.out} (students: {len(names)}, rows: {len(rows)}, passed: {passed})")
    print(f"To set the same exam on another computer, give --seed {seed}")
