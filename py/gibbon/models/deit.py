"""DeiT-tiny (Touvron and others, 2020, arXiv:2012.12877): a transformer that reads patches."""

from collections.abc import Iterable

import numpy as np

from gibbon.arrays import Array
from gibbon.models.mobilenet import MEAN, STD
from gibbon.models.weights import unpack
from gibbon.nn.attention import EVERY, Attention
from gibbon.nn.frozen_dense import FrozenDense
from gibbon.nn.gates import GELU
from gibbon.nn.layers import Layer, Normalise, Reshape, Sequential
from gibbon.nn.normalisation import LayerNorm
from gibbon.nn.transformer import Block, Pick, Positions

PATCH, ACROSS = 16, 14  # pixels along a patch, and patches along the picture
BLOCKS, HEADS = 12, 3


def deit_tiny(learned: Iterable[tuple[Array, Array]]) -> Sequential:
    """The model, given each layer's weights and bias in order, with outputs on the last axis."""
    supply = iter(learned)

    def dense() -> Layer:
        return FrozenDense(*next(supply))

    def block(wanted: slice) -> Block:
        return Block(
            [LayerNorm(*next(supply)), dense()],
            Attention(HEADS, HEADS, wanted),
            dense(),
            [LayerNorm(*next(supply)), dense(), GELU(), dense()],
        )

    layers: list[Layer] = [
        Reshape((ACROSS, PATCH, ACROSS, PATCH * 3), (0, 2, 1, 3)),
        Reshape((ACROSS**2, -1)),
        Normalise(np.tile(MEAN, PATCH**2), np.tile(STD, PATCH**2)),
        dense(),
        Positions(*next(supply)),
    ]
    layers += [block(EVERY) for _ in range(BLOCKS - 1)]
    layers += [block(slice(1)), Pick(0)]  # the answer is read from the first token alone
    return Sequential([*layers, LayerNorm(*next(supply)), dense()])


def load(packed: bytes) -> Sequential:
    return deit_tiny(unpack(packed))
