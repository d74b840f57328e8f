"""A transformer's block, and the layers that add and pick out positions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gibbon.arrays import Array, Shape
from gibbon.nn.attention import Attention, Memory
from gibbon.nn.layers import Layer, Residual, Sequential


class Block(Sequential):
    """Positions consult each other, then each is worked on alone. Both only add to what came in."""

    def __init__(
        self, before: Iterable[Layer], attention: Attention, after: Layer, alone: Iterable[Layer]
    ) -> None:
        consult = Residual([Sequential(before), attention, after], [Pick(attention.wanted)])
        super().__init__([consult, Residual(alone)])

    @staticmethod
    def memory(caches: list[Any]) -> Memory:
        """The keys and values in what `forward` cached."""
        ((_, attended, _), _), _ = caches
        memory: Memory = attended.memory
        return memory


@dataclass(eq=False)
class Pick(Layer):
    """Keeps some positions, or just one."""

    wanted: slice | int

    def forward(self, x: Array) -> tuple[Array, Shape]:
        return x[:, self.wanted], x.shape

    def backward(self, shape: Shape, gradient: Array) -> Array:
        whole = np.zeros(shape, gradient.dtype)
        whole[:, self.wanted] = gradient
        return whole


@dataclass(eq=False)
class Positions(Layer):
    """Puts a token in front, where the answer will gather, and marks each token with its place."""

    marks: Array  # [position, feature]
    first: Array

    def forward(self, x: Array) -> tuple[Array, None]:
        front = np.broadcast_to(self.first, (len(x), 1, len(self.first)))
        return np.concatenate([front, x], axis=1) + self.marks, None

    def backward(self, cache: None, gradient: Array) -> Array:
        return gradient[:, 1:]

    def parameters(self) -> list[Array]:
        return [self.marks, self.first]

    def parameter_gradients(self, cache: None, gradient: Array) -> list[Array]:
        return [gradient.sum(axis=0), gradient[:, 0].sum(axis=0)]
