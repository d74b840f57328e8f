"""DeiT-tiny (Touvron and others, 2020, arXiv:2012.12877): a transformer that reads a picture as
196 square patches."""

from collections.abc import Iterable

import numpy as np

from gibbon.arrays import Array
from gibbon.models.mobilenet import MEAN, STD
from gibbon.models.weights import unpack
from gibbon.nn.attention import EVERY, Attention
from gibbon.nn.gates import GELU
from gibbon.nn.layers import Dense, Layer, Normalise, Reshape, Sequential
from gibbon.nn.normalisation import LayerNorm
from gibbon.nn.transformer import Block, Pick, Positions

PATCH, ACROSS = 16, 14  # pixels along a patch, and patches along the picture
BLOCKS, HEADS = 12, 3


def deit_tiny(learned: Iterable[tuple[Array, Array]]) -> Sequential:
    """The model, given each layer's weights and bias in order, with outputs on the last axis."""
    supply = iter(learned)

    def block(wanted: slice) -> Block:
        return Block(
            [LayerNorm(*next(supply)), Dense(*next(supply))],
            Attention(HEADS, HEADS, wanted),
            Dense(*next(supply)),
            [LayerNorm(*next(supply)), Dense(*next(supply)), GELU(), Dense(*next(supply))],
        )

    layers: list[Layer] = [
        Reshape((ACROSS, PATCH, ACROSS, PATCH * 3), (0, 2, 1, 3)),
        Reshape((ACROSS**2, -1)),
        Normalise(np.tile(MEAN, PATCH**2), np.tile(STD, PATCH**2)),
        Dense(*next(supply)),
        Positions(*next(supply)),
    ]
    layers += [block(EVERY) for _ in range(BLOCKS - 1)]
    layers += [block(slice(1)), Pick(0)]  # the answer is read from the first token alone
    return Sequential([*layers, LayerNorm(*next(supply)), Dense(*next(supply))])


def load(packed: bytes) -> Sequential:
    return deit_tiny(unpack(packed))
