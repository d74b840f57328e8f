"""A reply as it crosses to the page: JSON, and one buffer holding every picture as RGBA."""

import json
import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Place = list[str | int]
Found = list[tuple[Place, NDArray[np.uint8]]]


def encode(reply: Mapping[str, object]) -> tuple[str, NDArray[np.uint8]]:
    """The JSON has null for each picture, and lists their [place, width, height] in order."""
    pictures: Found = []
    body = strip(reply, [], pictures)
    sizes = [[place, picture.shape[1], picture.shape[0]] for place, picture in pictures]
    text = json.dumps([body, sizes], ensure_ascii=False, separators=(",", ":"))
    return text, as_rgba(pictures)


def strip(value: object, place: Place, pictures: Found) -> object:
    """`value` as JSON can hold it, with its pictures moved to `pictures`.

    Not a closure: a recursive one is a reference cycle, and would keep every reply's pictures
    until the garbage collector came round.
    """
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):  # early, since a reply is mostly numbers
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray):
        pictures.append((place, value))
        return None
    if isinstance(value, Mapping):
        return {str(key): strip(item, [*place, str(key)], pictures) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strip(item, [*place, index], pictures) for index, item in enumerate(value)]
    return value


def as_rgba(pictures: Found) -> NDArray[np.uint8]:
    areas = [picture.shape[0] * picture.shape[1] for _, picture in pictures]
    pixels = np.full((sum(areas), 4), 255, np.uint8)
    start = 0
    for (place, picture), area in zip(pictures, areas, strict=True):
        if picture.dtype != np.uint8:
            raise TypeError(f"the array at {place} is {picture.dtype}, not an 8-bit picture")
        channels = np.atleast_3d(picture)
        for colour in range(3):  # numpy copies a long column far sooner than many short rows
            plane = channels[..., colour % channels.shape[2]]
            pixels[start : start + area, colour] = plane.ravel()
        start += area
    return pixels.ravel()
