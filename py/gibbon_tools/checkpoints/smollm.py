"""SmolLM2's tokenizer, then its weights at 8 bits, in the order that `LanguageModel` takes."""

from collections.abc import Iterator, Mapping

import numpy as np
import safetensors

from gibbon.arrays import Array
from gibbon.models.smollm import BLOCKS
from gibbon.models.weights import bundle, quantise

# Layers that read the same input are stacked into one.
BLOCK = (
    ["input_layernorm"],
    ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    ["self_attn.o_proj"],
    ["post_attention_layernorm"],
    ["mlp.gate_proj", "mlp.up_proj"],
    ["mlp.down_proj"],
)


def convert(files: Mapping[str, bytes]) -> bytes:
    arrays = [np.frombuffer(files["tokenizer.json"], np.uint8)]
    for weights in learned(files["model.safetensors"]):
        arrays += quantise(weights) if weights.ndim == 2 else [weights]
    return bundle(arrays)


def learned(checkpoint: bytes) -> Iterator[Array]:
    state = dict(safetensors.deserialize(checkpoint))  # type: ignore[no-untyped-call]

    def floats(name: str) -> Array:
        """numpy has no bfloat16, which is the upper half of a float32."""
        tensor = state[f"model.{name}.weight"]
        upper = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        return (upper.astype(np.uint32) << 16).view(np.float32)

    yield floats("embed_tokens")
    for block in range(BLOCKS):
        for names in BLOCK:
            yield np.concatenate([floats(f"layers.{block}.{name}") for name in names])
    yield floats("norm")
