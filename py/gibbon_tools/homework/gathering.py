"""Finds the files in a folder or a zip, through the folders and zips inside it."""

import io
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from gibbon_tools.errors import UserError

# Each file of the folder or zip that was named has an allowance of its own.
MEGABYTES, MOST_FILES, DEEPEST = 50, 1000, 3
CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
UNREADABLE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
UTF_8 = 0x800  # the flag with which a zip says how its names are spelt

Trail = tuple[str, ...]  # the folders and zips that lead to a file, and its own name


class Found(NamedTuple):
    trail: Trail
    modified: tuple[int, ...]
    content: bytes = b""
    problem: str = ""


class Entry(NamedTuple):
    trail: Trail
    modified: tuple[int, ...]
    open: Callable[[], IO[bytes]]


@dataclass
class Allowance:
    size: int = MEGABYTES * 2**20
    files: int = MOST_FILES

    def read(self, entry: Entry) -> bytes:
        """A zip may lie about its sizes, so what counts is what comes out."""
        self.files -= 1
        with entry.open() as file:
            content = file.read(max(self.size, 0) + 1)
        self.size -= len(content)
        return content

    def is_spent(self) -> bool:
        return self.size < 0 or self.files < 0


def is_clutter(trail: Trail) -> bool:
    return any(part.startswith(".") or part.lower() in CLUTTER for part in trail)


def on_disk(path: Path, trail: Trail) -> Entry:
    def opened() -> IO[bytes]:
        if path.is_symlink() or not path.is_file():
            raise OSError("it is a link, or no ordinary file")
        return path.open("rb")

    return Entry(trail, datetime.fromtimestamp(path.lstat().st_mtime).timetuple()[:6], opened)


def in_folder(folder: Path, outer: Trail) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        if is_clutter((path.name,)):
            continue
        if path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
            yield from in_folder(path, (*outer, path.name))
        else:
            yield on_disk(path, (*outer, path.name))


def in_zip(archive: ZipFile, outer: Trail) -> Iterator[Entry]:
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        name = member.filename.replace("\\", "/")
        if not member.flag_bits & UTF_8:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        trail = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        if trail and not name.endswith("/") and not is_clutter(trail):
            yield Entry((*outer, *trail), member.date_time, partial(open_member, archive, member))


def open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack all at once
        raise BadZipFile("it is compressed in an unusual way")
    if member.flag_bits & 1:
        raise BadZipFile("it has a password")
    return archive.open(member)


def unpacked(entry: Entry, allowance: Allowance, depth: int = 0) -> Iterator[Found]:
    found = partial(Found, entry.trail, entry.modified)
    try:
        content = allowance.read(entry)
        if allowance.is_spent():
            yield found(problem=f"Over the limit of {MEGABYTES} MB or {MOST_FILES} files.")
        elif not entry.trail[-1].lower().endswith(".zip"):
            yield found(content)
        elif depth == DEEPEST:
            yield found(problem=f"Zips are opened only {DEEPEST} deep.")
        else:
            members = list(in_zip(ZipFile(io.BytesIO(content)), entry.trail))
            if not members:
                yield found(problem="The zip is empty.")
            for member in members:
                if not allowance.is_spent():
                    yield from unpacked(member, allowance, depth + 1)
    except UNREADABLE as error:
        yield found(problem=f"The file cannot be read: {getattr(error, 'strerror', 0) or error}.")


def gathered(root: Path) -> Iterator[Found]:
    """Every trail starts with the name of the folder or zip that holds the class."""
    if root.is_dir():
        yield from each_unpacked(in_folder(root, (root.resolve().name,)))
    elif not root.exists():
        raise UserError(f"there is no folder or zip at {root}")
    elif root.suffix.lower() != ".zip":
        yield from each_unpacked(iter([on_disk(root.resolve(), root.resolve().parts[-2:])]))
    else:
        try:
            archive = ZipFile(root)
        except UNREADABLE as error:
            raise UserError(f"{root} is not a zip that can be read") from error
        with archive:
            yield from each_unpacked(in_zip(archive, (root.name,)))


def each_unpacked(entries: Iterator[Entry]) -> Iterator[Found]:
    for entry in entries:
        yield from unpacked(entry, Allowance())
