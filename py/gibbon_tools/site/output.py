"""Writes a build to disk, never leaving half a site and never touching a stranger's file."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gibbon_tools.errors import UserError
from gibbon_tools.site import Files, write_tree

RECORD = "built-files.txt"  # the files that builds wrote here: the only ones a build may remove
HEADING = "# Written by gibbon build, which replaces or removes only the files listed here."
COPY_MARK = b'<script type="text/plain" id="asset:pyodide.wasm">'
OUR_KIND_OF_NAME = re.compile(r"(\w+/)?\w[\w.-]*")


def check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file; --out needs a folder")


def write_site(files: Files, folder: Path) -> None:
    """Assets are named by their contents, so until index.html moves in the old site is whole."""
    check_folder(folder)
    ours = recorded(folder)
    for name in files:
        if (folder / name).is_symlink() or (name not in ours and (folder / name).exists()):
            raise UserError(f"{folder / name} was not written by gibbon; choose another folder")
        check_writable(folder / name)

    with draft_in(folder) as draft:
        write_tree(draft, files)
        record(folder, ours | files.keys())
        for name in sorted(files, key=lambda name: (name.endswith(".html"), name == "index.html")):
            (folder / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(folder / name)
    for name in ours - files.keys():
        (folder / name).unlink(missing_ok=True)
    record(folder, set(files))


def recorded(folder: Path) -> set[str]:
    if not (folder / RECORD).exists():
        return set()
    heading, *names = (folder / RECORD).read_text(encoding="utf-8", errors="replace").split("\n")
    if heading != HEADING:
        raise UserError(f"{folder / RECORD} was not written by gibbon; choose another folder")
    return {name for name in names if OUR_KIND_OF_NAME.fullmatch(name)}


def record(folder: Path, names: set[str]) -> None:
    write_file("\n".join([HEADING, *sorted(names), ""]).encode(), folder / RECORD)


def check_single_file(path: Path) -> None:
    if path.is_dir():
        raise UserError(f"{path} is a folder; give a file name, such as {path / 'lesson.html'}")
    if path.exists() and path.stat().st_size and COPY_MARK not in path.read_bytes():
        raise UserError(f"{path} exists and was not written by gibbon; choose another name")


def write_single_file(content: bytes, path: Path) -> None:
    check_single_file(path)
    write_file(content, path)


def write_file(content: bytes, path: Path) -> None:
    """Write beside the file and then rename, so that it is wholly old or wholly new."""
    check_writable(path)
    path = path.resolve()  # a link stays a link, and the file that it points to is written
    with draft_in(path.parent) as draft:
        (draft / path.name).write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft / path.name)
        (draft / path.name).replace(path)


def check_writable(path: Path) -> None:
    """A rename asks only the folder's permission, so the file's own is asked here."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        raise UserError(f"{path} is not an ordinary file; choose another name")
    if not (mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise UserError(f"{path} is read-only; choose another name")


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Not a TemporaryDirectory: on Windows, files moved out of one stay private to their maker."""
    draft = folder / f".draft-{secrets.token_hex(4)}"
    draft.mkdir(parents=True)
    try:
        yield draft
    finally:
        shutil.rmtree(draft)
