"""A dense layer whose weights take one byte each."""

from dataclasses import dataclass

from gibbon.arrays import Array
from gibbon.kernels.int8 import matmul_int8, matmul_int8_backward
from gibbon.nn.layers import Layer


@dataclass(eq=False)
class Quantised(Layer):
    """Each output's weights are whole numbers from −127 to 127, times a scale. It cannot learn."""

    whole: Array  # [output, input], int8
    scales: Array

    def forward(self, x: Array) -> tuple[Array, None]:
        return matmul_int8(x, self.whole, self.scales), None

    def backward(self, cache: None, gradient: Array) -> Array:
        return matmul_int8_backward(gradient, self.whole, self.scales)

    def rows(self, outputs: Array) -> Array:
        """The weights of these outputs."""
        weights: Array = self.whole[outputs] * self.scales[outputs, None]
        return weights
