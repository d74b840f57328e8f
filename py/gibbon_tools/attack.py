"""`gibbon attack`: fool real networks on a photograph, with the chapters' own experiments."""

import argparse
import json
from pathlib import Path
from typing import Any, cast

from gibbon import chapters
from gibbon.chapters.surrogate.settings import NETWORKS
from gibbon.data.photo_size import MOST_BYTES
from gibbon.errors import quoted
from gibbon.lab.settings import experiment_settings, settings_of
from gibbon_tools.build import add_weights_option
from gibbon_tools.errors import UserError
from gibbon_tools.progress_bar import with_progress_bar
from gibbon_tools.run import add_flags, save_figure, sentences, without_pictures
from gibbon_tools.site.output import check_writable, write_file

POSITION = settings_of("photo")["position"]
SURROGATE = settings_of("surrogate")
NAMES = [name for name, _ in NETWORKS]


def add_command(commands: "argparse._SubParsersAction[Any]") -> None:
    summary = "fool a real ImageNet network on a photograph"
    parser = commands.add_parser(
        "attack",
        help=summary,
        description=f"{summary}; --target takes a class's name or number, or 'any'",
    )
    parser.add_argument(
        "photo", type=Path, metavar="PHOTO", help="JPEG, HEIC, PNG, WebP, GIF, AVIF, BMP or TIFF"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE.png", required=True, help="where to save the result"
    )
    parser.add_argument(
        "--position",
        default=POSITION.default,
        help="where to cut the square from a portrait or landscape: 0 is the top or left, "
        "100 the bottom or right; default 50",
    )
    parser.add_argument(
        "--network",
        action="extend",
        nargs="+",
        metavar="NAME",
        help=f"attack these together, and print what all three say: {', '.join(NAMES)}; "
        f"default {NAMES[0]}",
    )
    usual = {name: setting.default for name, setting in SURROGATE.items()}
    parser.add_argument(
        "--transfer",
        action="store_true",
        help="use momentum and varied views, to fool the other networks too. The defaults become "
        "--epsilon {aim_epsilon} --steps {aim_steps}, or with --target any, "
        "--epsilon {epsilon} --steps {steps}".format(**usual),
    )
    add_flags(parser, "photo")
    add_weights_option(parser)
    parser.set_defaults(handler=attack)


def attack(options: argparse.Namespace) -> None:
    # Imported here so that the other commands start without Pillow and safetensors.
    from gibbon.data import png
    from gibbon.lab.photo_file import PhotoError
    from gibbon_tools import supplies, surrogates
    from gibbon_tools.photo_reading import read_photo

    photo = options.photo.expanduser()
    position = cast(int, POSITION.parse(options.position))
    try:
        with photo.open("rb") as file:
            picture = read_photo(file.read(MOST_BYTES + 1), position)
    except (PhotoError, OSError) as error:
        raise UserError(f"{photo}: {getattr(error, 'strerror', error)}") from error
    out = destination("--out", options.out, photo)
    figure = options.figure and destination("--figure", options.figure, photo)
    if figure and figure.resolve() == out.resolve():
        raise UserError("--figure and --out must name different files")

    given = {
        key: value for key, value in vars(options).items() if key in experiment_settings("photo")
    }
    downloads, names = supplies.downloads(options.weights), networks(options.network or NAMES[:1])
    if options.transfer:
        work = surrogates.transfer(given, names, downloads, picture)
    elif options.network:
        work = surrogates.plain(given, names, downloads, picture)
    else:
        work = chapters.start("photo", given, downloads=downloads, pixels=picture.tobytes())
    result = with_progress_bar(work)
    # The headline keys always describe the file that is saved.
    headline = result | (result["sturdy"] or {})
    write_file(png.encode(headline["attacked"]), out)
    if figure:
        save_figure("surrogate" if options.transfer else "photo", result, figure)
    if options.json:
        print(json.dumps(without_pictures(headline), allow_nan=False))
    else:
        lines = [*sentences(result), *surrogates.verdicts(result)]
        print(*lines, f"Wrote {out}, which reads “{headline['after']}”.", sep="\n")


def networks(words: list[str]) -> list[str]:
    """By name or by title, each once, and in one order however they were typed."""
    titles = {title.lower(): name for name, title in NETWORKS}
    names = [titles.get(word.lower(), word.lower()) for word in words]
    for word, name in zip(words, names, strict=True):
        if name not in NAMES:
            raise UserError(f"--network must be one of {', '.join(NAMES)}, not {quoted(word)}")
    return [name for name in NAMES if name in names]


def destination(flag: str, path: Path, photo: Path) -> Path:
    path = path.expanduser()
    if path.exists() and path.samefile(photo):
        raise UserError(f"{flag} names the photograph itself, which is never overwritten")
    if path.suffix.lower() != ".png" or path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{flag} must name a .png file in a folder that exists, not {path}")
    check_writable(path)
    return path
