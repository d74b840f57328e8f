"""`gibbon attack`: fool MobileNetV2 on a photograph, with the photo chapter's own experiment."""

import argparse
import json
from pathlib import Path
from typing import Any, cast

from gibbon import chapters
from gibbon.data.photo_size import MOST_BYTES
from gibbon.lab.settings import experiment_settings, settings_of
from gibbon_tools.build import add_weights_option
from gibbon_tools.errors import UserError
from gibbon_tools.progress_bar import with_progress_bar
from gibbon_tools.run import add_flags, save_figure, sentences, without_pictures
from gibbon_tools.site.output import check_writable, write_file

POSITION = settings_of("photo")["position"]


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
    add_flags(parser, "photo")
    add_weights_option(parser)
    parser.set_defaults(handler=attack)


def attack(options: argparse.Namespace) -> None:
    # Imported here so that the other commands start without Pillow and safetensors.
    from gibbon.data import png
    from gibbon.lab.photo_file import PhotoError
    from gibbon_tools import supplies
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

    work = chapters.start(
        "photo",
        {key: value for key, value in vars(options).items() if key in experiment_settings("photo")},
        downloads=supplies.downloads(options.weights),
        pixels=picture.tobytes(),
    )
    result = with_progress_bar(work)
    # The headline keys always describe the file that is saved.
    headline = result | (result["sturdy"] or {})
    write_file(png.encode(headline["attacked"]), out)
    if figure:
        save_figure("photo", result, figure)
    if options.json:
        print(json.dumps(without_pictures(headline), allow_nan=False))
    else:
        print(*sentences(result), f"Wrote {out}, which reads “{headline['after']}”.", sep="\n")


def destination(flag: str, path: Path, photo: Path) -> Path:
    path = path.expanduser()
    if path.exists() and path.samefile(photo):
        raise UserError(f"{flag} names the photograph itself, which is never overwritten")
    if path.suffix.lower() != ".png" or path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{flag} must name a .png file in a folder that exists, not {path}")
    check_writable(path)
    return path
