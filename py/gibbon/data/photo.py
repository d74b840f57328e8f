"""From a decoded photograph to the 224 × 224 picture that the network sees."""

from functools import reduce

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.data.photo_size import SIDE, corner
from gibbon.kernels import elementwise, matmul

KEPT = 0.875  # The network was evaluated on this much of the shorter side.

# For each EXIF orientation: mirror first?, then how many quarter turns anticlockwise.
UPRIGHT = {
    1: (False, 0),
    2: (True, 0),
    3: (False, 2),
    4: (True, 2),
    5: (True, 1),
    6: (False, 3),
    7: (True, 3),
    8: (False, 1),
}


def upright(picture: Picture, orientation: int) -> Picture:
    mirrored, quarter_turns = UPRIGHT.get(orientation, UPRIGHT[1])
    return np.rot90(picture[:, ::-1] if mirrored else picture, quarter_turns)


def prepare(photo: Picture) -> Picture:
    """Lay an RGBA photo on white, and crop and resize it to a strip that is 224 pixels across.

    A photo that is already 224 × 224 keeps every pixel, so a saved attack opens unharmed.
    """
    filters = []
    if photo.shape[:2] != (SIDE, SIDE):
        shorter = min(photo.shape[:2])
        stride = shorter * KEPT / SIDE
        for side in photo.shape[:2]:
            count = SIDE if side == shorter else 2 * int(side / stride / 2)  # even, to centre on
            filters.append(bicubic_weights(side, count * stride / side, count))
    planes = []
    for colour in range(3):  # one at a time, since networks may hold most of the worker's memory
        plane = 255 - photo[..., 3:] / np.float32(255) * (255 - photo[..., colour, None])
        planes.append(np.rint(reduce(filter_rows, filters, plane)).clip(0, 255).astype(np.uint8))
    return np.ascontiguousarray(np.concatenate(planes, axis=2))


def square_of(strip: Picture, position: int) -> Picture:
    left, top = corner(strip.shape[1], strip.shape[0], position)
    return strip[top : top + SIDE, left : left + SIDE].copy()


def from_rows(pixels: bytes, width: int = SIDE, height: int = SIDE) -> Picture:
    """A prepared picture, from its RGB or RGBA bytes."""
    return np.frombuffer(pixels, np.uint8).reshape(height, width, -1)[..., :3].copy()


@elementwise
def cubic(distance: Array) -> Array:
    near = (1.5 * distance - 2.5) * np.square(distance) + 1
    far = ((2.5 - 0.5 * distance) * distance - 4) * distance + 2
    return np.where(distance < 1, near, np.where(distance < 2, far, 0))


def bicubic_weights(side: int, kept: float, count: int = SIDE) -> Array:
    """How much each of `side` old pixels adds to `count` new ones, over the middle share `kept`."""
    stride = side * kept / count
    centres = side * (1 - kept) / 2 + (np.arange(count, dtype=np.float32) + 0.5) * stride
    # When shrinking, the curve widens so that fine detail is averaged, not skipped.
    distance = abs(np.arange(side, dtype=np.float32) + 0.5 - centres[:, None]) / max(stride, 1)
    weights = cubic(distance)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def filter_rows(picture: Array, weights: Array) -> Array:
    """Mix a (height, width, channels) picture's rows by a matrix, and swap rows for columns."""
    height, width, channels = picture.shape
    mixed = matmul(weights, picture.reshape(height, width * channels))
    return mixed.reshape(-1, width, channels).swapaxes(0, 1)


def filter_both_ways(picture: Array, weights: Array) -> Array:
    """Mix a picture's rows by a matrix, and then its columns."""
    return np.ascontiguousarray(filter_rows(filter_rows(picture, weights), weights))
