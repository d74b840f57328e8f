"""Laying a round sticker on photographs, as layers: gradients pass back to the sticker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import pi, sqrt

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.data.camera import Camera, Pose, sight_lines
from gibbon.data.levels import from_bytes, to_bytes
from gibbon.data.photo import bicubic_weights
from gibbon.data.photo_size import SIDE
from gibbon.data.wear import Filter
from gibbon.kernels import elementwise, matmul
from gibbon.nn.layers import Layer, Sequential

TURN = 20  # degrees either way, at most, in a random pose
LEEWAY = 8  # pixels that a sticker may stray even if it fills its picture
FILE_SIDE = 768


def diameter(share: float) -> float:
    """Of a disc that covers this share of a whole photograph, in pixels."""
    return 2 * SIDE * sqrt(share / pi)


def random_pose(share: float, side: int, rng: np.random.Generator) -> Pose:
    """Anywhere in a picture of this side. At a zoom of 1 a sticker is as wide as the picture."""
    reach = max((side - diameter(share)) / 2, LEEWAY)
    angle, right, down = (rng.uniform(-1, 1, 3) * (TURN, reach, reach)).tolist()
    return Pose(angle, right, down, diameter(share) / side)


@lru_cache(maxsize=64)
def resized(old: int, detail: int, new: int) -> Filter:
    """From one side to another, keeping only what would show at `detail` pixels across."""
    return Filter(matmul(bicubic_weights(detail, 1, new), bicubic_weights(old, 1, detail)))


@elementwise
def inside_rim(x: Array, y: Array, side: float) -> Array:
    middle = (side - 1) / 2
    way: Array = side / 2 - np.sqrt(np.square(x - middle) + np.square(y - middle))
    return way


def opacity(poses: Sequence[Pose], side: int) -> Array:
    """How much of each pixel the disc covers, for each pose. Its rim is one pixel soft."""
    depth = inside_rim(*sight_lines(poses, side, side), side).reshape(-1, side, side, 1)
    zooms = np.array([pose.zoom for pose in poses], np.float32).reshape(-1, 1, 1, 1)
    covered: Array = np.clip(depth * zooms + 0.5, 0, 1)
    return covered


@dataclass(eq=False)
class Over(Layer):
    """Lays pictures over backdrops. Only where they show do they get a gradient."""

    backdrops: Array
    opacity: Array

    def forward(self, pictures: Array) -> tuple[Array, None]:
        return self.backdrops + self.opacity * (pictures - self.backdrops), None

    def backward(self, cache: None, gradient: Array) -> Array:
        return gradient * self.opacity


def sticking(backdrops: Array, poses: Sequence[Pose], width: int, detail: int) -> Sequential:
    """One sticker in, `width` pixels across; out comes each backdrop with it on, in its pose."""
    side = backdrops.shape[1]
    disc = Over(backdrops, opacity(poses, side).repeat(3, axis=3))
    return Sequential([resized(width, detail, side), Camera(poses, side, side), disc])


def stuck(sticker: Picture, photo: Picture, pose: Pose) -> Picture:
    """The photograph with the sticker on it. Any square picture will do for a sticker."""
    detail = min(len(sticker), round(pose.zoom * len(photo)))
    stick = sticking(from_bytes(photo[None]), [pose], len(sticker), detail)
    return to_bytes(stick(from_bytes(sticker[None]))[0])


def cut_out(sticker: Picture) -> Picture:
    """Enlarged for print, as a disc on a see-through square (RGBA)."""
    large = resized(len(sticker), len(sticker), FILE_SIDE)(from_bytes(sticker[None]))
    return to_bytes(np.concatenate([large, opacity([Pose()], FILE_SIDE)], axis=3)[0])
