"""Opening the reader's photos and saving attacked ones. None of it touches the network."""

import asyncio

import js
from pyscript.ffi import to_js

from gibbon.data.photo_size import LONGEST, MOST_BYTES, MOST_PIXELS, WORKING_SIDE
from gibbon.lab.messages import tr
from gibbon.lab.photo_limits import TOO_LARGE, TOO_MANY_PIXELS
from gibbon_page.dom import download_from
from gibbon_page.engine import Picture, asset, js_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Values
    from gibbon_page.engine import Engine

NO_PIXELS = tr(
    "This browser won’t let a page read a photo’s pixels: WebCodecs is missing, or a privacy "
    "setting has turned it off. The samples still work, and so do pictures saved from here."
)
NO_TIFF = tr("This browser can’t open this TIFF file. Export it as JPEG or PNG, and open that.")
QUIRKS = ("width", "swapped", "premultiplied", "rotation", "flip")
DECODER: "list[Any]" = []


class FileError(Exception):
    """A photo could not be opened or saved. The message names the cause."""


class Question:
    """One job on the worker's file entry, as something to await."""

    def __init__(self, engine: "Engine", name: str, inputs: "Values", **settings: object) -> None:
        self._answered = asyncio.Event()
        self._result: Values = {}
        self._error = ""
        engine.submit(name, name, settings, self, inputs, "gibbon.worker.photo_files")

    async def answer(self) -> "Values":
        await self._answered.wait()
        if self._error:
            raise FileError(self._error)
        return self._result

    def on_progress(self, fraction: float, label: str, partial: "Values") -> None:
        """These jobs are over too soon to report any."""

    def on_result(self, result: "Values") -> None:
        self._result = result
        self._answered.set()

    def on_error(self, message: str) -> None:
        self._error = message
        self._answered.set()


async def decoder() -> "Any":
    """Downloaded once, with the network, so that opening a photo seldom makes a request."""
    if not DECODER:
        DECODER.append(await js_module("photo"))
    return DECODER[0]


async def open_file(engine: "Engine", file: "Any") -> "Any":
    """The picture in a File, as a strip that is 224 pixels across."""
    if file.size > MOST_BYTES:
        raise FileError(TOO_LARGE)
    read = (await js.Promise.allSettled(js.Array.of(file.arrayBuffer())))[0]
    if read.status == "rejected":
        raise FileError(tr("This is a folder, or a file that can’t be read."))
    content = js.Uint8Array.new(read.value)
    facts = await Question(engine, "examine", {"file": content}).answer()
    if facts["picture"] is not None:
        return facts["picture"]
    header, failure = facts["header"], facts["undecodable"]
    parts, kept_from = js.Array.new(), 0
    for start, end, stand_in in header["hidden"]:
        parts.push(file.slice(kept_from, start), js.Uint8Array.new(to_js(stand_in)))
        kept_from = end
    parts.push(file.slice(kept_from))
    blob = js.Blob.new(parts)
    pixel_count = await (await decoder()).pixelCount(blob)
    if pixel_count > MOST_PIXELS:
        raise FileError(TOO_MANY_PIXELS)
    if pixel_count:
        return await decoded(engine, blob, failure, header["orientation"])
    if header["format"] == "HEIC":
        return await open_heic(engine, content, failure)
    raise FileError(NO_TIFF if header["format"] == "TIFF" else failure)


async def open_heic(engine: "Engine", content: "Any", failure: str) -> "Any":
    """With libheif, which is downloaded only now."""
    glue = await decoder()
    photo = await glue.decodeHeic(await asset("modules/heic.js"), content, MOST_PIXELS)
    if photo is None:
        raise FileError(failure)
    if photo.pixelCount > MOST_PIXELS:
        raise FileError(TOO_MANY_PIXELS)
    strip = await decoded(engine, photo.bitmap, failure)
    # An iPhone's colours are Display P3. The browser will convert them if they come in a PNG.
    file = await as_png(engine, strip, profile=photo.profile)
    return await decoded(engine, glue.blobOf(file), failure, resize=False)


async def open_frame(engine: "Engine", video: "Element") -> "Any":
    """The strip of what a video element shows now."""
    return await decoded(engine, video, tr("The camera sent no picture."))


async def decoded(
    engine: "Engine", source: "Any", failure: str, orientation: int = 1, resize: bool = True
) -> "Any":
    if not js.Reflect.has(js.window, "VideoFrame"):
        raise FileError(NO_PIXELS)
    longest = LONGEST if resize else 2 * LONGEST  # a strip has been trimmed already
    photo = await (await decoder()).pixelsOf(source, WORKING_SIDE, longest)
    if photo is None:
        raise FileError(failure)
    settings = {name: getattr(photo, name) for name in QUIRKS}
    settings.update(orientation=orientation, resize=resize)
    question = Question(engine, "prepare", {"pixels": photo.pixels}, **settings)
    return (await question.answer())["picture"]


def cut_square(picture: "Any", left: int, top: int, side: int) -> Picture:
    source, square = picture.image_data().data, js.Uint8ClampedArray.new(4 * side * side)
    for row in range(side):
        start = 4 * ((top + row) * picture.width + left)
        square.set(source.subarray(start, start + 4 * side), 4 * side * row)
    return Picture(square, 0, side, side)


def bytes_of(picture: "Any") -> "Any":
    """A copy, because a picture is a view of a larger buffer, all of which a job would carry."""
    return js.Uint8Array.new(picture.image_data().data)


async def as_png(engine: "Engine", picture: "Any", **inputs: "Any") -> str:
    """A PNG file in base 64, encoded from the picture's own numbers and never from a canvas."""
    inputs["pixels"] = bytes_of(picture)
    question = Question(engine, "save", inputs, width=picture.width, height=picture.height)
    return str((await question.answer())["base64"])


async def save(engine: "Engine", picture: "Any", name: str) -> None:
    download_from("data:image/png;base64," + await as_png(engine, picture), name)
