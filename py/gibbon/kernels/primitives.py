"""Matrix product, depthwise convolution, and the blend of four pixels that a camera sees.

The SIMD loops trust their arguments, so shapes and types are checked here. Whatever does not
suit them, such as float64 in a gradient check, goes to the numpy definition.
"""

import numpy as np

from gibbon.arrays import Array
from gibbon.kernels.linking import simd

FLOAT32 = np.dtype(np.float32)
LANES = 4  # floats in one SIMD register
PANEL = 8  # columns of a product that are worked out together
# A sparse product lists the nonzero numbers of so large a block at a time, each with its place.
LIST_ROWS, LIST_DEPTH = 32, 128
LIST_FLOATS = 2 * LIST_ROWS * (LIST_DEPTH + 1)
WIDTHS = (32, 48)  # columns that it sums at once, in 8 or 12 registers; the wider is quicker
SPARE_FLOATS = LIST_FLOATS + LIST_ROWS * max(WIDTHS)  # for its lists, and for one block of sums
SLIDING_STRIDES = (1, 2)  # those for which a depthwise filter has a loop
CORNERS = 4  # pixels in a blend


def matmul(a: Array, b: Array, bias: Array | None = None) -> Array:
    """`a @ b + bias`, for a matrix `b`. A zero may be skipped, even against an infinity."""
    if a.ndim != 2:
        return matmul(a.reshape(-1, a.shape[-1]), b, bias).reshape(*a.shape[:-1], -1)
    if simd.active and a.dtype == b.dtype == FLOAT32 and b.ndim == 2:
        (rows, depth), (b_depth, columns) = a.shape, b.shape
        if depth == b_depth and (bias is None or is_packed(bias, (columns,))):
            if FLOAT32.itemsize not in a.strides:
                a = a.copy()
            out = np.empty((rows, columns), FLOAT32)
            simd["matmul"](a, b, bias, out, scratch_for(depth, columns))
            return out
    product: Array = a @ b
    return product if bias is None else product + bias


def matmul_each(a: Array, b: Array) -> Array:
    """`a @ b`, for two stacks of matrices."""
    *stack, rows, depth = a.shape
    columns = b.shape[-1]
    suits = a.dtype == b.dtype == FLOAT32 and b.shape == (*stack, depth, columns)
    if not (simd.active and suits and a.size and b.size):
        product: Array = a @ b
        return product
    a, b = a.reshape(-1, rows, depth), b.reshape(-1, depth, columns)
    if FLOAT32.itemsize not in a.strides[1:]:
        a = a.copy()
    out, scratch = np.empty((len(a), rows, columns), FLOAT32), scratch_for(depth, columns)
    for index in range(len(a)):
        simd["matmul"](a[index], b[index], None, out[index], scratch)
    return out.reshape(*stack, rows, columns)


def scratch_for(depth: int, columns: int) -> Array:
    return np.empty(SPARE_FLOATS + (depth + 3) * (columns + PANEL), FLOAT32)


def depthwise(
    x: Array, weights: Array, bias: Array, stride: int, limits: tuple[float, float] | None = None
) -> Array:
    """Slide a 3 × 3 filter over each channel of x[picture, row, column, channel], zero-padded.

    Given `limits`, on either side of zero, both the input and the output are clipped to them.
    """
    count, height, width, channels = x.shape
    shape = (count, -(-height // stride), -(-width // stride), channels)
    slides = stride in SLIDING_STRIDES and is_packed(bias, (channels,))
    if slides and suits_depthwise(x, x.shape, weights):
        out, spare = np.empty(shape, FLOAT32), np.zeros((width, channels), FLOAT32)
        low, high = limits or (-np.inf, np.inf)
        simd["depthwise"](x, out, weights, spare, float(stride), bias, float(low), float(high))
        return out
    padded = np.pad(x.clip(*limits) if limits else x, ((0, 0), (1, 1), (1, 1), (0, 0)))
    out = np.zeros(shape, x.dtype) + bias
    for i, j in np.ndindex(3, 3):
        out += padded[:, i : i + height : stride, j : j + width : stride] * weights[i, j]
    return out.clip(*limits) if limits else out


def depthwise_backward(
    gradient: Array, weights: Array, stride: int, input_shape: tuple[int, ...]
) -> Array:
    """Hand each output's gradient back to the nine inputs that made it."""
    count, height, width, channels = input_shape
    shape = (count, -(-height // stride), -(-width // stride), channels)
    if suits_depthwise(gradient, shape, weights):
        if stride == 1:  # gathering through the filter turned round is quicker than scattering
            return depthwise(gradient, weights[::-1, ::-1].copy(), np.zeros(channels, FLOAT32), 1)
        out, spare = np.zeros(input_shape, FLOAT32), np.zeros(channels, FLOAT32)
        simd["depthwise_backward"](out, gradient, weights, spare, float(stride))
        return out
    padded = np.zeros((count, height + 2, width + 2, channels), gradient.dtype)
    for i, j in np.ndindex(3, 3):
        padded[:, i : i + height : stride, j : j + width : stride] += gradient * weights[i, j]
    return padded[:, 1:-1, 1:-1].copy()


def suits_depthwise(x: Array, shape: tuple[int, ...], weights: Array) -> bool:
    channels = shape[-1]
    return (
        simd.active
        and channels % LANES == 0
        and is_packed(x, shape)
        and is_packed(weights, (3, 3, channels))
    )


def blend(pixels: Array, places: Array, shares: Array) -> Array:
    """Weighted sums of pixels[picture, place, channel].

    Blend i takes `shares[corner, i]` of the pixel at `places[corner, i]`, for each corner.
    """
    count, _, channels = pixels.shape
    blends = np.empty((count, places.shape[1], channels), pixels.dtype)
    if suits_blend(pixels, blends, places, shares):
        simd["blend"](pixels, blends, places, shares)
        return blends
    for n, channel in np.ndindex(count, channels):
        blends[n, :, channel] = np.add.reduce(pixels[n, :, channel].take(places) * shares)
    return blends


def blend_backward(gradient: Array, places: Array, shares: Array, size: int) -> Array:
    """Each blend hands its gradient back to the pixels that made it, in the same shares."""
    count, _, channels = gradient.shape
    pixels = np.zeros((count, size, channels), gradient.dtype)
    if suits_blend(pixels, gradient, places, shares):
        simd["blend_backward"](pixels, gradient, places, shares)
        return pixels
    for n, channel in np.ndindex(count, channels):
        handed = gradient[n, :, channel] * shares
        pixels[n, :, channel] = np.bincount(places.ravel(), handed.ravel(), size)
    return pixels


def suits_blend(pixels: Array, blends: Array, places: Array, shares: Array) -> bool:
    """The loop itself keeps `places` inside the picture, since checking them here is slow."""
    return (
        simd.active
        and pixels.size > 0
        and is_packed(pixels, pixels.shape)
        and is_packed(blends, blends.shape)
        and is_packed(shares, (CORNERS, blends.shape[1]))
        and is_packed(places, shares.shape, np.dtype(np.intp))
    )


def is_packed(array: Array, shape: tuple[int, ...], kind: np.dtype = FLOAT32) -> bool:
    """Is this an array of that shape and kind, lying in memory in order and without gaps?"""
    return array.dtype == kind and array.shape == shape and array.flags.c_contiguous
