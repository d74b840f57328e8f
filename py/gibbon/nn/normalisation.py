"""Layers that bring each position's features to a standard size, then rescale each feature."""

from dataclasses import dataclass

import numpy as np

from gibbon.arrays import Array
from gibbon.kernels.rows import rowwise
from gibbon.nn.layers import Layer


def mean(x: Array) -> Array:
    means: Array = x.mean(axis=-1, keepdims=True)
    return means


def shrinkage(x: Array, epsilon: float) -> Array:
    """What to multiply each row by, to give it a mean square of 1."""
    return 1 / np.sqrt(mean(x * x) + epsilon)


@rowwise
def rms_norm(x: Array, gain: Array, epsilon: float) -> Array:
    out: Array = x * shrinkage(x, epsilon) * gain
    return out


@rowwise
def rms_norm_backward(gradient: Array, x: Array, gain: Array, epsilon: float) -> Array:
    """Lengthening a row changes nothing, so the gradient loses its part along the row."""
    factor = shrinkage(x, epsilon)
    unit, on_unit = x * factor, gradient * gain
    on_x: Array = factor * (on_unit - unit * mean(on_unit * unit))
    return on_x


@rowwise
def layer_norm(x: Array, gain: Array, bias: Array, epsilon: float) -> Array:
    return rms_norm(x - mean(x), gain, epsilon) + bias


@rowwise
def layer_norm_backward(gradient: Array, x: Array, gain: Array, epsilon: float) -> Array:
    on_centred = rms_norm_backward(gradient, x - mean(x), gain, epsilon)
    return on_centred - mean(on_centred)


def total(x: Array) -> Array:
    """Each feature's sum over the whole batch."""
    sums: Array = x.reshape(-1, x.shape[-1]).sum(axis=0)
    return sums


@dataclass(eq=False)
class RMSNorm(Layer):
    """Zhang and Sennrich, 2019, arXiv:1910.07467."""

    gain: Array
    epsilon: float = 1e-5

    def forward(self, x: Array) -> tuple[Array, Array]:
        return rms_norm(x, self.gain, self.epsilon), x

    def backward(self, x: Array, gradient: Array) -> Array:
        return rms_norm_backward(gradient, x, self.gain, self.epsilon)

    def parameters(self) -> list[Array]:
        return [self.gain]

    def parameter_gradients(self, x: Array, gradient: Array) -> list[Array]:
        return [total(rms_norm(x, gradient, self.epsilon))]


@dataclass(eq=False)
class LayerNorm(Layer):
    """It also centres each row (Ba and others, 2016, arXiv:1607.06450)."""

    gain: Array
    bias: Array
    epsilon: float = 1e-6

    def forward(self, x: Array) -> tuple[Array, Array]:
        return layer_norm(x, self.gain, self.bias, self.epsilon), x

    def backward(self, x: Array, gradient: Array) -> Array:
        return layer_norm_backward(gradient, x, self.gain, self.epsilon)

    def parameters(self) -> list[Array]:
        return [self.gain, self.bias]

    def parameter_gradients(self, x: Array, gradient: Array) -> list[Array]:
        return [total(rms_norm(x - mean(x), gradient, self.epsilon)), total(gradient)]
