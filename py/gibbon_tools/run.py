"""`gibbon run`: an experiment from the command line, driven by the page's own generator."""

import argparse
import io
import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gibbon import chapters
from gibbon.lab.settings import Switch, downloads_of, experiment_settings, settings_of
from gibbon_tools.build import add_weights_option
from gibbon_tools.errors import UserError
from gibbon_tools.progress_bar import with_progress_bar
from gibbon_tools.site.output import check_writable, write_file

ELSEWHERE = ("photo", "code")  # these need a file or an editor: see `gibbon attack`, or the page


def add_command(commands: "argparse._SubParsersAction[Any]") -> None:
    summary = "run one of the lesson's experiments"
    parser = commands.add_parser("run", help=summary, description=summary)
    choices = parser.add_subparsers(title="experiments", metavar="EXPERIMENT", required=True)
    for name in chapters.experiments():
        if name not in ELSEWHERE:
            about = chapters.summary(name)
            own = choices.add_parser(name, help=about, description=about)
            add_flags(own, name)
            if downloads_of(name):
                add_weights_option(own)
            if downloads_of(name) and (sample := settings_of(name).get("sample")):
                about = f"{sample.label}: {sample.allowed()}; default {sample.default}"
                own.add_argument("--sample", default=sample.default, help=about)


def add_flags(parser: argparse.ArgumentParser, experiment: str) -> None:
    parser.set_defaults(handler=run, experiment=experiment)
    for name, setting in experiment_settings(experiment).items():
        default = setting.text(setting.default) or "none"
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            *([f"--{name}"] if "_" in name else []),  # as a link spells it
            default=argparse.SUPPRESS,
            help=f"{setting.label}: {setting.allowed()}; default {default}".replace("%", "%%"),
            **({"nargs": "?", "const": "on"} if isinstance(setting, Switch) else {}),  # type: ignore[arg-type]
        )
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    parser.add_argument("--figure", type=Path, metavar="FILE.png", help="also save a figure")


def with_switches_settled(words: Sequence[str], experiment: str) -> list[str]:
    """`--sturdy p.jpg` as `--sturdy=on p.jpg`: a switch takes the next word only if it can."""
    settings, settled = experiment_settings(experiment), list(words)
    for place, (word, following) in enumerate(itertools.pairwise(words)):
        name = word.removeprefix("--").replace("-", "_")
        meant = [name] if name in settings else [key for key in settings if key.startswith(name)]
        if word.startswith("--") and len(meant) == 1 and isinstance(settings[meant[0]], Switch):
            try:
                settings[meant[0]].read(following.strip())
            except ValueError:
                settled[place] += "=on"
    return settled


def run(options: argparse.Namespace) -> None:
    name, figure = options.experiment, options.figure
    if figure and (figure.suffix.lower() != ".png" or not figure.parent.is_dir()):
        raise UserError(f"--figure must name a .png file in a folder that exists, not {figure}")
    if figure:
        check_writable(figure)
    given = {key: value for key, value in vars(options).items() if key in experiment_settings(name)}
    result = with_progress_bar(chapters.start(name, given, **inputs(name, options)))

    if options.json:
        print(json.dumps(without_pictures(result), allow_nan=False))
    else:
        for key, value in result.items():
            if isinstance(value, int | float):
                print(f"{key:<24}{round(value, 6)}")
        print(*("", *sentences(result)), sep="\n")
    if figure:
        save_figure(name, result, figure)


def inputs(experiment: str, options: argparse.Namespace) -> dict[str, object]:
    """What the page would hand the experiment besides its settings."""
    if not downloads_of(experiment):
        return {}
    from gibbon_tools import supplies  # slow to import

    given: dict[str, object] = {"downloads": supplies.downloads(options.weights)}
    if "sample" in settings_of(experiment):
        given["pixels"] = supplies.read(settings_of(experiment)["sample"].parse(options.sample))
    return given


def save_figure(experiment: str, result: Mapping[str, Any], path: Path) -> None:
    from gibbon_tools.figure import draw_figure  # Pillow is slow to import

    png = io.BytesIO()
    draw_figure(chapters.summary(experiment), sentences(result), result).save(png, "PNG")
    write_file(png.getvalue(), path)


def sentences(result: Mapping[str, Any]) -> list[str]:
    return [result["sentence"], *(result[key] for key in result if key.endswith("_sentence"))]


def without_pictures(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: without_pictures(item) for key, item in value.items() if not is_art(item)}
    if isinstance(value, list | tuple):
        return [without_pictures(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def is_art(value: object) -> bool:
    """Is this a picture, or a list of nothing else?"""
    if isinstance(value, list | tuple):
        return bool(value) and all(map(is_art, value))
    return isinstance(value, np.ndarray)
