"""MobileNetV2 (Sandler and others, 2018, arXiv:1801.04381), as a chain of ordinary layers."""

from collections.abc import Iterable

import numpy as np

from gibbon.arrays import Array
from gibbon.models.weights import unpack
from gibbon.nn.clamped import BetweenReLU6s
from gibbon.nn.convolution import Depthwise, GlobalAveragePool
from gibbon.nn.frozen import FrozenConvolution
from gibbon.nn.layers import Dense, Layer, Normalise, ReLU6, Residual, Sequential

MEAN = np.array([0.485, 0.456, 0.406], np.float32)
STD = np.array([0.229, 0.224, 0.225], np.float32)
STAGES = ((2, 2), (3, 2), (4, 2), (3, 1), (3, 2), (1, 1))  # (blocks, stride of the first)


def mobilenet_v2(learned: Iterable[tuple[Array, Array]]) -> Sequential:
    """The model, given each layer's weights and bias in order, with outputs on the last axis."""
    supply, relu6 = iter(learned), ReLU6(inplace=True)

    def filtering(stride: int) -> list[Layer]:
        return [BetweenReLU6s(Depthwise(*next(supply), stride)), Dense(*next(supply))]

    def block(stride: int) -> list[Layer]:
        """Widen to six times the channels, filter each, and narrow again."""
        return [Dense(*next(supply)), *filtering(stride)]

    stem = FrozenConvolution(*next(supply), stride=2, padding=1)
    layers: list[Layer] = [Normalise(MEAN, STD), stem, *filtering(1)]
    for blocks, stride in STAGES:
        layers += block(stride)
        layers += [Residual(block(1)) for _ in range(blocks - 1)]
    layers += [Dense(*next(supply)), relu6, GlobalAveragePool(), Dense(*next(supply))]
    return Sequential(layers)


def load(packed: bytes) -> Sequential:
    return mobilenet_v2(unpack(packed))
