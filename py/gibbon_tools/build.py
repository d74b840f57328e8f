"""`gibbon build`: the lesson as a static site, or as one HTML file."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from gibbon.errors import quoted
from gibbon.models import PRETRAINED
from gibbon_tools.errors import UserError


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "write the lesson as a static site or as one file"
    parser = commands.add_parser("build", help=summary, description=summary)
    parser.add_argument("--out", type=Path, metavar="DIR", help="a site for any host and sub-path")
    parser.add_argument(
        "--single-file", type=Path, metavar="FILE", help="one HTML file that works with no network"
    )
    parser.add_argument(
        "--url", metavar="ADDRESS", help="where the site will be, for the picture on a link's card"
    )
    parser.add_argument(
        "--all-models", action="store_true", help="include every model, the chat model too"
    )
    parser.add_argument(
        "--language", default="en", metavar="CODE", help="the single file's; a site has them all"
    )
    parser.add_argument(
        "--assignment",
        action="store_true",
        help="leave out the homework's answers, the key and the listings that give them away",
    )
    add_weights_option(parser)
    parser.set_defaults(handler=build)


def add_weights_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--weights",
        type=Path,
        metavar="FOLDER",
        help="read published weights from here instead of downloading them: MobileNetV2's "
        "model.safetensors, and a folder for any of resnet18, deit_tiny and smollm2",
    )


def folder_at(url: str) -> str:
    """The address of the site's folder, from that of the folder or of a page in it."""
    found = re.fullmatch(r"(https?://[^\s/?#]+[^\s?#]*?)(/[^/]*\.html|/)?", url.strip(), re.I)
    if not found:
        raise UserError(f"--url must be like https://example.org/lesson/, not {quoted(url)}")
    return f"{found[1]}/"


def build(options: argparse.Namespace) -> None:
    # Imported here so that the other commands start without the build's libraries.
    from gibbon_tools.site import languages, models, output
    from gibbon_tools.site.assembly import assemble

    if not options.out and not options.single_file:
        raise UserError("say what to build: --out DIR, --single-file FILE, or both")
    if options.out:  # before the work, which may take minutes
        output.check_folder(options.out.expanduser())
    if options.single_file:
        output.check_single_file(options.single_file.expanduser())
    url = "" if options.url is None else folder_at(options.url)
    usual = obtainable(models.USUAL, options.weights) if options.out else models.USUAL
    large = models.EVERY if options.all_models else usual
    chosen = languages.language(options.language)
    sites = {
        each: assemble(options.weights, url, large, language=each, assignment=options.assignment)
        for each in (map(languages.language, languages.codes()) if options.out else [chosen])
    }
    if options.assignment:
        print("The answers are left out. Students can still find them: the source is public.")
    if options.out:
        files = {name: file for site in sites.values() for name, file in site.files.items()}
        for name in large:
            files |= models.files(name, options.weights)
        output.write_site(files, options.out.expanduser())
        print(f"Wrote the site to {options.out}{leaving_out(large)}")
    if options.single_file:
        held, files = large if options.all_models else (), {}
        for name in sorted(held):  # as the page's manifest has them
            files |= models.by_name(name, options.weights)
        copy = sites[chosen].single_file(files)
        output.write_single_file(copy, options.single_file.expanduser())
        print(f"Wrote {options.single_file} ({len(copy) / 1e6:.1f} MB){leaving_out(held)}")


def obtainable(names: Sequence[str], weights: Path | None) -> list[str]:
    """A site is worth having even if the model hub is out of reach."""
    from gibbon_tools.site import models

    found = []
    for name in names:
        try:
            models.files(name, weights)
            found.append(name)
        except UserError as error:
            print(f"gibbon: building without {PRETRAINED[name].title}: {error}", file=sys.stderr)
    return found


def leaving_out(held: Sequence[str]) -> str:
    from gibbon_tools.site.models import EVERY

    titles = ", ".join(PRETRAINED[name].title for name in EVERY if name not in held)
    return titles and f"\nIt leaves out {titles}; --all-models puts everything in."
