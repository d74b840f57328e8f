"""A depthwise filter between two ReLU6s, done in one pass over memory instead of three."""

from dataclasses import dataclass

from gibbon.arrays import Array
from gibbon.kernels import depthwise
from gibbon.nn.convolution import Depthwise
from gibbon.nn.layers import Layer, ReLU6, Sequential, clamp_backward


@dataclass(eq=False)
class BetweenReLU6s(Layer):
    """It means what `definition()` does, but has no parameters, and overwrites its gradient."""

    inner: Depthwise

    def definition(self) -> Sequential:
        return Sequential([ReLU6(), self.inner, ReLU6()])

    def forward(self, x: Array) -> tuple[Array, tuple[Array, Array]]:
        out = depthwise(x, self.inner.weights, self.inner.bias, self.inner.stride, limits=(0, 6))
        return out, (x, out)

    def backward(self, cache: tuple[Array, Array], gradient: Array) -> Array:
        x, out = cache
        clamp_backward(gradient, out)
        on_x = self.inner.backward(x, gradient)
        clamp_backward(on_x, x)
        return on_x
