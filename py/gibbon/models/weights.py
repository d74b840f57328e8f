"""Learned weights, packed small enough to download."""

import io
import json
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from gibbon.arrays import Array

ALIGNMENT = 16  # bytes in one SIMD register


def pack(learned: Iterable[tuple[Array, Array]], fewest_bits: int = 10) -> bytes:
    """The weights as whole numbers on a scale for each output: 5 MB, where floats take 14."""
    file = io.BytesIO()
    for weights, bias in learned:
        # A small layer's rounding errors spread furthest, and cost least to avoid.
        bits = 16 if weights.size < 40_000 else 14 if weights.size < 1_000_000 else fewest_bits
        scale = abs(weights).reshape(-1, len(bias)).max(axis=0) / (2 ** (bits - 1) - 1)
        whole = np.rint(weights / scale).astype(np.int16)
        # The high bytes are much alike, so kept apart they compress well.
        for part in ((whole >> 8).astype(np.int8), whole.astype(np.uint8), scale, bias):
            np.save(file, np.ascontiguousarray(part))
    return file.getvalue()


def unpack(packed: bytes) -> Iterator[tuple[Array, Array]]:
    file = io.BytesIO(packed)
    while file.tell() < len(packed):
        high, low, scale, bias = (np.load(file) for _ in range(4))
        yield (high * np.float32(256) + low) * scale, bias


def quantise(weights: Array) -> tuple[Array, Array]:
    """weights[output, input] as 8-bit whole numbers, and a scale for each output."""
    scales = np.maximum(abs(weights).max(axis=1) / 127, np.finfo(weights.dtype).tiny)
    return np.rint(weights / scales[:, None]).astype(np.int8), scales


def bundle(arrays: Sequence[Array]) -> bytes:
    """The arrays just as they lie in memory, after a list of their kinds and shapes."""
    contents = json.dumps([(array.dtype.name, array.shape) for array in arrays]).encode()
    parts = [len(contents).to_bytes(ALIGNMENT, "little"), contents]
    parts += [array.tobytes() for array in arrays]
    return b"".join(part.ljust(aligned(len(part)), b"\0") for part in parts)


def views(bundled: bytes) -> Iterator[Array]:
    """The arrays of a bundle, none of them copied."""
    end = ALIGNMENT + int.from_bytes(bundled[:ALIGNMENT], "little")
    for kind, shape in json.loads(bytes(bundled[ALIGNMENT:end])):
        start = aligned(end)
        array = np.frombuffer(bundled, kind, math.prod(shape), start).reshape(shape)
        end = start + array.nbytes
        yield array


def aligned(size: int) -> int:
    return size + -size % ALIGNMENT
