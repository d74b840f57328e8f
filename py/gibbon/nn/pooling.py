"""Pooling by the largest value. The average over a whole picture is in `convolution.py`."""

from dataclasses import dataclass

from gibbon.arrays import Array, Shape
from gibbon.kernels.pooling import max_pool, max_pool_backward
from gibbon.nn.layers import Layer


@dataclass(eq=False)
class MaxPool(Layer):
    """Each channel's largest number in each 3 × 3 patch."""

    stride: int = 2

    def forward(self, x: Array) -> tuple[Array, tuple[Array, Shape]]:
        out, winners = max_pool(x, self.stride)
        return out, (winners, x.shape)

    def backward(self, cache: tuple[Array, Shape], gradient: Array) -> Array:
        winners, shape = cache
        return max_pool_backward(gradient, winners, self.stride, shape)
