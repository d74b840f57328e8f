"""`gibbon patch`: the sticker that the page grows, as a file."""

import argparse
from pathlib import Path
from typing import Any

from gibbon.lab.settings import settings_of, settle
from gibbon.steps import finish
from gibbon_tools.build import add_weights_option
from gibbon_tools.errors import UserError
from gibbon_tools.progress_bar import with_progress_bar
from gibbon_tools.site.output import check_writable, write_file

FLAGS = ("target", "steps", "seed")


def add_command(commands: "argparse._SubParsersAction[Any]") -> None:
    summary = "grow a sticker that makes a real network see one class"
    parser = commands.add_parser(
        "patch", help=summary, description=f"{summary}; --target takes its name or number"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE.png", required=True, help="where to save the sticker"
    )
    for name in FLAGS:
        setting = settings_of("patch")[name]
        about = f"{setting.label}: {setting.allowed()}; default {setting.default}"
        parser.add_argument(f"--{name}", default=setting.default, help=about)
    add_weights_option(parser)
    parser.set_defaults(handler=patch)


def patch(options: argparse.Namespace) -> None:
    # Imported here so that the other commands start without Pillow and safetensors.
    from gibbon.chapters.patch.growth import Nursery, aim_of
    from gibbon.data import png
    from gibbon.data.sticker import cut_out
    from gibbon.lab.shared import Lab
    from gibbon_tools import supplies

    out = options.out.expanduser()
    if out.suffix.lower() != ".png" or out.is_dir() or not out.parent.is_dir():
        raise UserError(f"--out must name a .png file in a folder that exists, not {out}")
    check_writable(out)
    settings: dict[str, Any] = settle("patch", {name: getattr(options, name) for name in FLAGS})
    downloads = supplies.downloads(options.weights)
    aim = finish(aim_of(downloads, settings["target"]))
    nursery = Nursery(Lab(settings["seed"]), downloads, aim, settings["steps"])
    write_file(png.encode(cut_out(with_progress_bar(nursery.finished())["sticker"])), out)
    print(f"Wrote {out}, a sticker for “{downloads.classes.names[aim]}”.")
