"""The worker's share of opening and saving a photo. The browser's decoder runs between two jobs."""

import base64
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from gibbon.data import png
from gibbon.data.photo import from_rows, prepare, upright
from gibbon.data.photo_size import SIDE
from gibbon.lab.photo_file import examine, undecodable
from gibbon.steps import Steps


def start(name: str, settings: dict[str, Any], **inputs: bytes) -> Steps[dict[str, Any]]:
    yield None
    return JOBS[name](**inputs, **settings)


def examined(file: bytes) -> dict[str, Any]:
    """The picture itself if the lesson saved this file, and otherwise what the decoder needs."""
    header = examine(file)
    return {
        "picture": png.decode_own(file, SIDE),
        "header": asdict(header),
        "undecodable": undecodable(header.format),
    }


def prepared(
    pixels: bytes,
    *,
    width: int,
    swapped: bool,
    premultiplied: bool,
    rotation: int,
    flip: bool,
    orientation: int,
    resize: bool,
) -> dict[str, Any]:
    """Undo the quirks that static/js/modules/photo.js found in the decoder, and finish."""
    photo = np.frombuffer(pixels, np.uint8).reshape(-1, width, 4)
    photo = photo[..., [2, 1, 0, 3]] if swapped else photo
    if premultiplied:  # Already faded towards black, so adding the missing share puts it on white.
        photo = photo + np.minimum(255 - photo[..., 3:], 255 - photo)
    photo = np.rot90(photo, -rotation // 90)
    photo = upright(photo[:, ::-1] if flip else photo, orientation)
    return {"picture": prepare(photo) if resize else photo[..., :3]}


def saved(pixels: bytes, profile: bytes = b"", *, width: int, height: int) -> dict[str, Any]:
    file = png.encode(from_rows(pixels, width, height), profile)
    return {"base64": base64.b64encode(file).decode()}


JOBS: dict[str, Callable[..., dict[str, Any]]] = {
    "examine": examined,
    "prepare": prepared,
    "save": saved,
}
