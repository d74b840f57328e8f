"""timm's DeiT-tiny, in the order and layout that `deit_tiny` takes."""

from collections.abc import Iterator, Mapping

import safetensors.numpy

from gibbon.arrays import Array
from gibbon.models.deit import BLOCKS
from gibbon.models.weights import pack

BLOCK = ("norm1", "attn.qkv", "attn.proj", "norm2", "mlp.fc1", "mlp.fc2")


def convert(files: Mapping[str, bytes]) -> bytes:
    return pack(learned(safetensors.numpy.load(files["model.safetensors"])))


def learned(state: Mapping[str, Array]) -> Iterator[tuple[Array, Array]]:
    filters, bias = state["patch_embed.proj.weight"], state["patch_embed.proj.bias"]
    yield filters.transpose(2, 3, 1, 0).reshape(-1, len(bias)), bias
    yield state["pos_embed"][0], state["cls_token"][0, 0]
    names = [f"blocks.{block}.{part}" for block in range(BLOCKS) for part in BLOCK]
    for name in [*names, "norm", "head"]:
        yield state[f"{name}.weight"].T.copy(), state[f"{name}.bias"]
