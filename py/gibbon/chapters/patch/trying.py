"""The page's side jobs, which run beside the growing sticker or after it."""

import base64
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias, TypedDict

import numpy as np

from gibbon.arrays import Picture
from gibbon.attacks.patch import GREY, WIDTH
from gibbon.chapters.patch.sentences import stuck_sentence
from gibbon.data import png
from gibbon.data.camera import Pose
from gibbon.data.levels import from_bytes
from gibbon.data.photo import from_rows
from gibbon.data.photo_size import SIDE
from gibbon.data.sticker import cut_out, diameter, stuck
from gibbon.lab.downloads import Downloads
from gibbon.nn.losses import softmax
from gibbon.steps import Steps

Top: TypeAlias = list[tuple[str, float]]


class Trial(TypedDict):
    stuck: Picture
    stuck_top: Top
    bare_top: Top
    bare: str


def answers(downloads: Downloads, picture: Picture) -> Top:
    """The network's five likeliest."""
    confidences = softmax(downloads.model("mobilenetv2")(from_bytes(picture[None])))[0]
    best = np.argsort(-confidences)[:5]
    return [(downloads.classes.names[label], float(confidences[label])) for label in best]


@lru_cache(maxsize=1)
def first_look(downloads: Downloads, pixels: bytes) -> Top:
    return answers(downloads, from_rows(pixels))


def try_on(
    downloads: Downloads,
    sticker: Picture,
    pixels: bytes,
    *,
    size: int,
    angle: int,
    across: int,
    down: int,
) -> Trial:
    right, below = ((place / 100 - 0.5) * SIDE for place in (across, down))
    pose = Pose(angle, right, below, diameter(size / 100) / SIDE)
    picture, bare = stuck(sticker, from_rows(pixels), pose), first_look(downloads, pixels)
    return Trial(
        stuck=picture, stuck_top=answers(downloads, picture), bare_top=bare, bare=bare[0][0]
    )


def tried(
    downloads: Downloads, pixels: bytes, sticker: bytes = b"", *, target: str, **placing: int
) -> dict[str, object]:
    disc = from_rows(sticker, WIDTH, WIDTH) if sticker else GREY
    trial = try_on(downloads, disc, pixels, **placing)
    words = stuck_sentence(target, placing["size"], trial["bare"], trial["stuck_top"])
    return {**trial, "stuck_sentence": words}


def watched(downloads: Downloads, pixels: bytes) -> dict[str, object]:
    return {"top": answers(downloads, from_rows(pixels))}


def saved(sticker: bytes) -> dict[str, object]:
    file = png.encode(cut_out(from_rows(sticker, WIDTH, WIDTH)))
    return {"base64": base64.b64encode(file).decode()}


JOBS: dict[str, Callable[..., dict[str, object]]] = {"try": tried, "watch": watched, "save": saved}


def start(name: str, settings: dict[str, Any], **inputs: object) -> Steps[dict[str, object]]:
    yield from ()  # no pause: the growing sticker would take a turn
    return JOBS[name](**inputs, **settings)
