"""SIMD convolutions with fixed weights, which are arranged once for the loops that read them.

`nn.convolution.Convolution` is the definition. These copy no patches: the loops are handed tables
of where each row and column lies, and trust them, so all the geometry is here.
"""

from functools import cached_property, lru_cache

import numpy as np

from gibbon.arrays import Array, Shape
from gibbon.kernels.linking import simd
from gibbon.kernels.primitives import FLOAT32, PANEL, matmul

# Winograd's F(3 × 3, 3 × 3), at the points 0, 1, −1, 2 and ∞ (Lavin and Gray, 2015,
# arXiv:1509.09308): 25 products give nine outputs, where the definition takes 81.
TILE, SPAN = 3, 5  # the sides of a tile of outputs, and of the inputs that it needs
SPREAD = (
    (2, -1, -2, 1, 0),
    (0, -2, -1, 1, 0),
    (0, 2, -3, 1, 0),
    (0, -1, 0, 1, 0),
    (0, 2, -1, -2, 1),
)
SPREAD_FILTER = np.array([[3, 0, 0], [-3, -3, -3], [-1, 1, -1], [1, 2, 4], [0, 0, 6]]) / 6
COLLECT = ((1, 1, 1, 1, 0), (0, 1, -1, 2, 0), (0, 1, 1, 4, 1))


@lru_cache(maxsize=256)
def places(counts: Shape, source_steps: Shape, target_steps: Shape) -> Array:
    """For each point of a grid, how many bytes into the source and the target it lies."""
    points = np.indices(counts).reshape(len(counts), -1).T
    return np.ascontiguousarray(points @ np.array([source_steps, target_steps]).T, np.int32)


def panels(matrices: Array) -> Array:
    """From [matrix, run, depth, column] to [matrix, panel, run, depth, PANEL columns]."""
    if ragged := -matrices.shape[3] % PANEL:
        matrices = np.pad(matrices, [(0, 0)] * 3 + [(0, ragged)])
    cut = matrices.reshape(*matrices.shape[:3], -1, PANEL)
    return np.ascontiguousarray(np.moveaxis(cut, 3, 1), FLOAT32)


def framed(x: Array, margin: int, height: int, width: int) -> Array:
    """x on a larger ground of zeros, `margin` pixels from its top and left."""
    ground = np.zeros((len(x), height, width, x.shape[3]), FLOAT32)
    ground[:, margin : margin + x.shape[1], margin : margin + x.shape[2]] = x
    return ground


def every(stride: int, x: Array) -> Shape:
    """The bytes from one picture to the next, and from a row or column to the `stride`th on."""
    return x.strides[0], stride * x.strides[1], stride * x.strides[2]


def add_products(
    source: Array, target: Array, rows: Array, right: Array, steps: Shape = (0, 0), gap: int = 0
) -> None:
    """Add to each row of `target` the product of its row of `source` with some `panels`.

    A row of `source` is read in runs that start `gap` bytes apart. Each matrix of `right` finds
    its rows `steps` bytes further into the source and the target than the one before.
    """
    columns = places(right.shape[:2], (steps[0], 0), (steps[1], PANEL * FLOAT32.itemsize))
    simd["add_products"](source, target, rows, columns, right, float(gap))


class Direct:
    """Any size and stride. Each row of a patch is one run of memory in the padded picture."""

    def __init__(self, weights: Array, stride: int, padding: int) -> None:
        self.size, self.stride, self.padding = len(weights), stride, padding
        self.runs = weights.reshape(self.size, -1, weights.shape[3])

    @cached_property
    def forward_panels(self) -> Array:
        return panels(self.runs[None])

    @cached_property
    def backward_panels(self) -> Array:
        return panels(self.runs.swapaxes(1, 2)[:, None])

    def forward(self, x: Array, bias: Array) -> Array:
        padded = framed(x, self.padding, *(side + 2 * self.padding for side in x.shape[1:3]))
        sides = ((side - self.size) // self.stride + 1 for side in padded.shape[1:3])
        out = np.empty((len(x), *sides, len(bias)), FLOAT32)
        out[...] = bias
        rows = places(out.shape[:3], every(self.stride, padded), every(1, out))
        add_products(padded, out, rows, self.forward_panels, gap=padded.strides[1])
        return out

    def backward(self, gradient: Array, shape: Shape) -> Array:
        (count, height, width, channels), pad = shape, self.padding
        # A run's last panel is filled out with zeros, which need somewhere to land.
        padded = np.zeros((count, height + 2 * pad, width + 2 * pad + PANEL, channels), FLOAT32)
        rows = places(gradient.shape[:3], every(1, gradient), every(self.stride, padded))
        add_products(gradient, padded, rows, self.backward_panels, (0, padded.strides[1]))
        return padded[:, pad : pad + height, pad : pad + width].copy()


class Winograd:
    """3 × 3 filters with stride 1 and padding 1, whose backward pass is another such filter."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights

    @cached_property
    def forward_panels(self) -> Array:
        return spread_filters(self.weights)

    @cached_property
    def backward_panels(self) -> Array:
        return spread_filters(self.weights[::-1, ::-1].swapaxes(2, 3))

    def forward(self, x: Array, bias: Array) -> Array:
        out: Array = by_tiles(x, self.forward_panels) + bias
        return out

    def backward(self, gradient: Array, shape: Shape) -> Array:
        return by_tiles(gradient, self.backward_panels).copy()


def spread_filters(weights: Array) -> Array:
    both_ways = np.kron(SPREAD_FILTER, SPREAD_FILTER).astype(FLOAT32)
    spread = matmul(both_ways, weights.reshape(9, -1))
    return panels(spread.reshape(SPAN**2, 1, *weights.shape[2:]))


def by_tiles(x: Array, filters: Array) -> Array:
    """Spread each tile over 25 points, mix the channels at each point, and collect the outputs."""
    (count, height, width, inputs), outputs = x.shape, filters.shape[1] * PANEL
    _, down, across = tiles = count, -(-height // TILE), -(-width // TILE)
    padded = framed(x, 1, down * TILE + 2, across * TILE + 2)
    spread = np.empty((SPAN, SPAN, *tiles, inputs), FLOAT32)
    mixed = np.zeros((SPAN, SPAN, *tiles, outputs), FLOAT32)
    out = np.empty((count, down * TILE, across * TILE, outputs), FLOAT32)
    before, after = spread.strides, mixed.strides
    # Each transform takes arrays whose first axes run down and across a tile.
    from_padded = places(tiles, every(TILE, padded), before[2:5])
    simd["winograd_spread"](padded[0], spread, from_padded, float(inputs))
    rows = places(tiles, before[2:5], after[2:5])
    add_products(spread, mixed, rows, filters, (before[1], after[1]))
    to_out = places(tiles, after[2:5], every(TILE, out))
    simd["winograd_collect"](mixed, out[0], to_out, float(outputs))
    return out[:, :height, :width]
