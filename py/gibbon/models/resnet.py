"""ResNet-18 (He and others, 2015, arXiv:1512.03385), as a chain of ordinary layers."""

from collections.abc import Iterable

from gibbon.arrays import Array
from gibbon.models.mobilenet import MEAN, STD
from gibbon.models.weights import unpack
from gibbon.nn.convolution import GlobalAveragePool
from gibbon.nn.frozen import FrozenConvolution
from gibbon.nn.layers import Dense, Layer, Normalise, ReLU, Residual, Sequential
from gibbon.nn.pooling import MaxPool

STRIDES = (1, 1, 2, 1, 2, 1, 2, 1)  # of each block


def resnet18(learned: Iterable[tuple[Array, Array]]) -> Sequential:
    """The model, given each layer's weights and bias in order, with outputs on the last axis."""
    supply = iter(learned)

    def convolution(size: int, stride: int = 1) -> Layer:
        weights, bias = next(supply)
        filters = weights.reshape(size, size, -1, len(bias))
        return FrozenConvolution(filters, bias, stride, padding=size // 2)

    # The paper's ReLU comes before the pool. After it, the result is the same for less work.
    layers: list[Layer] = [Normalise(MEAN, STD), convolution(7, stride=2), MaxPool(), ReLU()]
    for stride in STRIDES:
        branch = [convolution(3, stride), ReLU(), convolution(3)]
        shortcut = [convolution(1, stride)] if stride > 1 else []
        layers += [Residual(branch, shortcut), ReLU()]
    return Sequential([*layers, GlobalAveragePool(), Dense(*next(supply))])


def load(packed: bytes) -> Sequential:
    return resnet18(unpack(packed))
