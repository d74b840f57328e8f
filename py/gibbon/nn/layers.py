"""Layers, each with its backward pass beside its forward pass.

A gradient says how fast the loss would change with each number in an array. `backward` turns the
gradient on a layer's output into the gradient on its input: one link of the chain rule.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gibbon.arrays import Array, Shape
from gibbon.kernels import elementwise, matmul


class Layer:
    def forward(self, x: Array, /) -> tuple[Array, Any]:
        """The output, and a cache of whatever the backward pass will need."""
        raise NotImplementedError

    def backward(self, cache: Any, gradient: Array, /) -> Array:
        """The gradient on the input, given that on the output: what an attacker wants."""
        raise NotImplementedError

    def parameters(self) -> list[Array]:
        """The arrays that training changes."""
        return []

    def parameter_gradients(self, cache: Any, gradient: Array, /) -> list[Array]:
        """The gradient on each of `parameters()`, summed over the batch: what a learner wants."""
        return []

    def __call__(self, x: Array) -> Array:
        return self.forward(x)[0]


@dataclass(eq=False)
class Dense(Layer):
    """Each output is a weighted sum along the input's last axis, plus a bias."""

    weights: Array  # [input, output]
    bias: Array

    def forward(self, x: Array) -> tuple[Array, Array]:
        return matmul(x, self.weights, self.bias), x

    def backward(self, x: Array, gradient: Array) -> Array:
        return matmul(gradient, self.weights.T)

    def parameters(self) -> list[Array]:
        return [self.weights, self.bias]

    def parameter_gradients(self, x: Array, gradient: Array) -> list[Array]:
        x, gradient = x.reshape(-1, len(self.weights)), gradient.reshape(-1, len(self.bias))
        return [matmul(x.T, gradient), np.add.reduce(gradient)]


@elementwise
def relu(x: Array) -> Array:
    return np.maximum(x, 0)


@elementwise
def relu_backward(gradient: Array, x: Array) -> Array:
    return gradient * (x > 0)


class ReLU(Layer):
    def forward(self, x: Array) -> tuple[Array, Array]:
        return relu(x), x

    def backward(self, x: Array, gradient: Array) -> Array:
        return relu_backward(gradient, x)


@elementwise
def clamp(x: Array) -> None:
    x[...] = np.clip(x, 0, 6)


@elementwise
def clamp_backward(gradient: Array, out: Array) -> None:
    gradient *= (out > 0) & (out < 6)


@dataclass(eq=False)
class ReLU6(Layer):
    """A ReLU with a ceiling of 6."""

    inplace: bool = False  # overwrite what it is handed, which saves 25 MB a photo

    def forward(self, x: Array) -> tuple[Array, Array]:
        clamp(out := x if self.inplace else x.copy())
        return out, out

    def backward(self, out: Array, gradient: Array) -> Array:
        clamp_backward(passed := gradient if self.inplace else gradient.copy(), out)
        return passed


@dataclass(eq=False)
class Normalise(Layer):
    """As a layer, this leaves an attack to work on real pixels, where ε means what it says."""

    mean: Array
    std: Array

    def forward(self, x: Array) -> tuple[Array, None]:
        return (x - self.mean) / self.std, None

    def backward(self, cache: None, gradient: Array) -> Array:
        return gradient / self.std


@dataclass(eq=False)
class Reshape(Layer):
    """Gives each picture a new shape, then puts its axes in a new order. `(-1,)` flattens it."""

    shape: Shape
    axes: Shape | None = None

    def forward(self, x: Array) -> tuple[Array, Shape]:
        return x.reshape(len(x), *self.shape).transpose(self.order()), x.shape

    def backward(self, shape: Shape, gradient: Array) -> Array:
        return gradient.transpose(np.argsort(self.order())).reshape(shape)

    def order(self) -> list[int]:
        return [0, *(1 + axis for axis in self.axes or range(len(self.shape)))]


class Sequential(Layer):
    """A chain of layers. It is itself a layer, so chains nest."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.layers = list(layers)

    @cached_property
    def first_learner(self) -> int:
        """How many layers come before any that has parameters."""
        learners = (place for place, layer in enumerate(self.layers) if layer.parameters())
        return next(learners, len(self.layers))

    def forward(self, x: Array) -> tuple[Array, list[Any]]:
        caches = []
        for layer in self.layers:
            x, cache = layer.forward(x)
            caches.append(cache)
        return x, caches

    def backward(self, caches: list[Any], gradient: Array) -> Array:
        for layer, cache in zip(reversed(self.layers), reversed(caches), strict=True):
            gradient = layer.backward(cache, gradient)
        return gradient

    def parameters(self) -> list[Array]:
        return [array for layer in self.layers for array in layer.parameters()]

    def parameter_gradients(self, caches: list[Any], gradient: Array) -> list[Array]:
        gradients: list[Array] = []
        for place in reversed(range(self.first_learner, len(self.layers))):
            layer, cache = self.layers[place], caches[place]
            gradients = layer.parameter_gradients(cache, gradient) + gradients
            if place > self.first_learner:
                gradient = layer.backward(cache, gradient)
        return gradients

    def __call__(self, x: Array) -> Array:
        for layer in self.layers:  # keeps no caches, so each layer's input is freed
            x = layer(x)
        return x


@elementwise
def add(a: Array, b: Array) -> Array:
    total: Array = a + b
    return total


class Residual(Layer):
    """branch(x) + shortcut(x), so the gradient comes back by both roads (He and others, 2015)."""

    def __init__(self, branch: Iterable[Layer], shortcut: Iterable[Layer] = ()) -> None:
        self.branch, self.shortcut = Sequential(branch), Sequential(shortcut)

    def forward(self, x: Array) -> tuple[Array, tuple[Any, Any]]:
        (long, long_cache), (short, short_cache) = self.branch.forward(x), self.shortcut.forward(x)
        return add(long, short), (long_cache, short_cache)

    def backward(self, caches: tuple[Any, Any], gradient: Array) -> Array:
        long = self.branch.backward(caches[0], gradient)
        return add(long, self.shortcut.backward(caches[1], gradient))

    def parameters(self) -> list[Array]:
        return self.branch.parameters() + self.shortcut.parameters()

    def parameter_gradients(self, caches: tuple[Any, Any], gradient: Array) -> list[Array]:
        long = self.branch.parameter_gradients(caches[0], gradient)
        return long + self.shortcut.parameter_gradients(caches[1], gradient)
