"""Makes each of the files that a chapter may name in its DOWNLOADS."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gibbon.lab.downloads import Downloads
from gibbon.models import PRETRAINED
from gibbon_tools import checkpoints, photo_assets, scenes, suffix_words

MAKERS: dict[str, Callable[[], bytes]] = {
    "classes": photo_assets.class_names,
    "scenes": scenes.packed,
    "words": suffix_words.words,
    **{name: partial(photo_assets.sample, name) for name in photo_assets.SAMPLES},
}


def read(name: str, weights: Path | None = None) -> bytes:
    return checkpoints.packed(name, weights) if name in PRETRAINED else MAKERS[name]()


def downloads(weights: Path | None = None) -> Downloads:
    """For an experiment outside the page. `weights` is the folder that --weights names."""
    return Downloads(partial(read, weights=weights))
