"""Photographs for a sticker to lie on, as one download: their 8-bit pixels, end to end."""

import numpy as np

from gibbon.arrays import Picture
from gibbon.data.photo_size import SIDE

# Each with its number of channels.
STUDIED = {"astronaut": 3, "ihc": 3, "brick": 1, "grass": 1, "gravel": 1}
HELD_OUT = {"camera": 1, "coins": 1}
SCENES = STUDIED | HELD_OUT


def pack(photos: dict[str, Picture]) -> bytes:
    return b"".join(photos[name][..., :channels].tobytes() for name, channels in SCENES.items())


def unpack(packed: bytes) -> dict[str, Picture]:
    ends = np.cumsum(list(SCENES.values())) * SIDE * SIDE
    parts = np.split(np.frombuffer(packed, np.uint8), ends[:-1])
    return {
        name: part.reshape(SIDE, SIDE, channels).repeat(3 // channels, axis=2)
        for (name, channels), part in zip(SCENES.items(), parts, strict=True)
    }
