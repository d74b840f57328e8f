"""timm's MobileNetV2, in the order and layout that `mobilenet_v2` takes."""

from collections.abc import Iterator, Mapping

import safetensors.numpy

from gibbon.arrays import Array
from gibbon.models.mobilenet import STAGES
from gibbon.models.weights import pack
from gibbon_tools.checkpoints.batch_norm import fold


def convert(files: Mapping[str, bytes]) -> bytes:
    return pack(learned(safetensors.numpy.load(files["model.safetensors"])))


def learned(state: Mapping[str, Array]) -> Iterator[tuple[Array, Array]]:
    for convolution, norm in convolutions():
        yield fold(state, convolution, norm)
    yield state["classifier.weight"].T.copy(), state["classifier.bias"]


def convolutions() -> Iterator[tuple[str, str]]:
    """timm's names for each convolution and its batch norm, from first to last."""
    yield "conv_stem", "bn1"
    yield "blocks.0.0.conv_dw", "blocks.0.0.bn1"
    yield "blocks.0.0.conv_pw", "blocks.0.0.bn2"
    for stage, (blocks, _) in enumerate(STAGES, start=1):
        for block in range(blocks):
            for number, kind in enumerate(("pw", "dw", "pwl"), start=1):
                yield f"blocks.{stage}.{block}.conv_{kind}", f"blocks.{stage}.{block}.bn{number}"
    yield "conv_head", "bn2"
