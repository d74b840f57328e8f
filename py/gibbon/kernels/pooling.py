"""Max pooling over the 3 × 3 patches of x[picture, row, column, channel], and its backward pass."""

import numpy as np

from gibbon.arrays import Array, Shape
from gibbon.kernels.linking import simd
from gibbon.kernels.primitives import FLOAT32, LANES, is_packed


def max_pool(x: Array, stride: int) -> tuple[Array, Array]:
    """Each patch's largest number, and which of its nine places was the first to hold it."""
    count, height, width, channels = x.shape
    shape = (count, -(-height // stride), -(-width // stride), channels)
    if suits_pool(x, x.shape):
        out, winners = np.empty(shape, FLOAT32), np.empty(shape, FLOAT32)
        simd["max_pool"](x, out, winners, np.full(channels, -np.inf, FLOAT32), float(stride))
        return out, winners
    padded = np.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0)), constant_values=-np.inf)
    out, winners = np.full(shape, -np.inf, x.dtype), np.zeros(shape, FLOAT32)
    for place, (i, j) in enumerate(np.ndindex(3, 3)):
        rival = padded[:, i : i + height : stride, j : j + width : stride]
        out, winners = (
            np.maximum(out, rival),
            np.maximum(winners, (rival > out) * np.float32(place)),
        )
    return out, winners


def max_pool_backward(gradient: Array, winners: Array, stride: int, input_shape: Shape) -> Array:
    """Only a patch's winner reached the output, so it takes the whole gradient."""
    count, height, width, channels = input_shape
    shape = (count, -(-height // stride), -(-width // stride), channels)
    if suits_pool(gradient, shape) and is_packed(winners, shape):
        out, spare = np.zeros(input_shape, FLOAT32), np.zeros(channels, FLOAT32)
        simd["max_pool_backward"](out, gradient, winners, spare, float(stride))
        return out
    padded = np.zeros((count, height + 2, width + 2, channels), gradient.dtype)
    for place, (i, j) in enumerate(np.ndindex(3, 3)):
        share = gradient * (winners == place)
        padded[:, i : i + height : stride, j : j + width : stride] += share
    return padded[:, 1:-1, 1:-1].copy()


def suits_pool(x: Array, shape: Shape) -> bool:
    return simd.active and shape[-1] % LANES == 0 and is_packed(x, shape)
