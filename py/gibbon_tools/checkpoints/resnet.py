"""timm's ResNet-18, in the order and layout that `resnet18` takes."""

from collections.abc import Iterator, Mapping

import safetensors.numpy

from gibbon.arrays import Array
from gibbon.models.resnet import STRIDES
from gibbon.models.weights import pack
from gibbon_tools.checkpoints.batch_norm import fold


def convert(files: Mapping[str, bytes]) -> bytes:
    # With the usual ten bits in its four largest layers, a logit can be out by 0.08.
    return pack(learned(safetensors.numpy.load(files["model.safetensors"])), fewest_bits=12)


def learned(state: Mapping[str, Array]) -> Iterator[tuple[Array, Array]]:
    yield fold(state, "conv1", "bn1")
    for index, stride in enumerate(STRIDES):
        block = f"layer{index // 2 + 1}.{index % 2}"
        yield fold(state, f"{block}.conv1", f"{block}.bn1")
        yield fold(state, f"{block}.conv2", f"{block}.bn2")
        if stride > 1:
            yield fold(state, f"{block}.downsample.0", f"{block}.downsample.1")
    yield state["fc.weight"].T.copy(), state["fc.bias"]
