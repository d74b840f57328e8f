"""A convolution that has finished learning, which lets the browser prepare its weights once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gibbon.arrays import Array, Shape
from gibbon.kernels.filtering import Direct, Winograd
from gibbon.kernels.linking import simd
from gibbon.kernels.primitives import FLOAT32, PANEL
from gibbon.nn.convolution import Convolution

# A layer with more weights is prepared only once, not for both directions or for Winograd's
# method. That spares 160 MB in ResNet-18, whose largest layers see too few pixels to gain much.
LARGE = 1_000_000


@dataclass(eq=False)
class FrozenConvolution(Convolution):
    """It means what `Convolution` does, but has no parameters: its weights must never change."""

    def __post_init__(self) -> None:
        size, _, inputs, outputs = self.weights.shape
        self.suits_simd = self.weights.dtype == FLOAT32 and outputs % PANEL == 0
        self.is_large = self.weights.size > LARGE
        tiles_fit = (size, self.stride, self.padding, inputs % PANEL) == (3, 1, 1, 0)
        self.loops: Direct | Winograd = Direct(self.weights, self.stride, self.padding)
        if tiles_fit and not self.is_large:
            self.loops = Winograd(self.weights)

    def forward(self, x: Array) -> tuple[Array, tuple[Any, Shape]]:
        if self.takes(x, (*x.shape[:3], self.weights.shape[2])) and min(self.sides(x.shape)) > 0:
            return self.loops.forward(x, self.bias), (None, x.shape)
        return super().forward(x)[0], (None, x.shape)  # only learning needs the patches

    def backward(self, cache: tuple[Any, Shape], gradient: Array) -> Array:
        shape, gradient = cache[1], np.ascontiguousarray(gradient)
        wanted = (shape[0], *self.sides(shape), len(self.bias))
        if self.takes(gradient, wanted) and not self.is_large:
            return self.loops.backward(gradient, shape)
        return super().backward(cache, gradient)

    def parameters(self) -> list[Array]:
        return []

    def parameter_gradients(self, cache: tuple[Any, Shape], gradient: Array) -> list[Array]:
        return []

    def sides(self, shape: Shape) -> list[int]:
        """The output's height and width."""
        reach = 2 * self.padding - len(self.weights)
        return [(side + reach) // self.stride + 1 for side in shape[1:3]]

    def takes(self, x: Array, shape: Shape) -> bool:
        return (
            simd.active
            and self.suits_simd
            and (x.dtype, x.shape) == (FLOAT32, shape)
            and x.size > 0
        )
