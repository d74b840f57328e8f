"""Smooth relatives of the ReLU, in which a number decides how much of itself gets through."""

import numpy as np

from gibbon.arrays import Array
from gibbon.kernels import elementwise
from gibbon.kernels.rows import rowwise
from gibbon.nn.layers import Layer

# Abramowitz and Stegun's formula 26.2.17, good to 7.5e-8: numpy has no error function.
TAIL_RATE = 0.2316419
TAIL_TERMS = (1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.319381530)


def bell(x: Array) -> tuple[Array, Array]:
    """The standard normal curve's height at x, and its area to the left of x."""
    height = np.exp(-0.5 * x * x) * (2 * np.pi) ** -0.5
    t = 1 / (1 + TAIL_RATE * abs(x))
    series = TAIL_TERMS[0] * t
    for term in TAIL_TERMS[1:]:
        series = (series + term) * t
    tail = height * series
    return height, np.where(x < 0, tail, 1 - tail)


@elementwise
def gelu(x: Array) -> Array:
    _, area = bell(x)
    out: Array = x * area
    return out


@elementwise
def gelu_backward(gradient: Array, x: Array) -> Array:
    height, area = bell(x)
    on_x: Array = gradient * (area + x * height)
    return on_x


class GELU(Layer):
    """Hendrycks and Gimpel, 2016, arXiv:1606.08415."""

    def forward(self, x: Array) -> tuple[Array, Array]:
        return gelu(x), x

    def backward(self, x: Array, gradient: Array) -> Array:
        return gelu_backward(gradient, x)


def sigmoid(x: Array) -> Array:
    shares: Array = 1 / (1 + np.exp(np.minimum(-x, 80)))  # any more would overflow
    return shares


@rowwise
def gated(gate: Array, signal: Array) -> Array:
    out: Array = gate * sigmoid(gate) * signal
    return out


@rowwise
def gate_backward(gradient: Array, gate: Array, signal: Array) -> Array:
    share = sigmoid(gate)
    on_gate: Array = gradient * signal * share * (1 + gate * (1 - share))
    return on_gate


class SwiGLU(Layer):
    """The first half of the features gates the second (Shazeer, 2020, arXiv:2002.05202)."""

    def forward(self, x: Array) -> tuple[Array, tuple[Array, Array]]:
        half = x.shape[-1] // 2
        gate, signal = x[..., :half], x[..., half:]
        return gated(gate, signal), (gate, signal)

    def backward(self, cache: tuple[Array, Array], gradient: Array) -> Array:
        gate, signal = cache
        halves = gate_backward(gradient, gate, signal), gated(gate, gradient)
        return np.concatenate(halves, axis=-1)
