"""Products with 8-bit weights, which have a row and a scale for each output.

The SIMD loops first round each row of the other matrix to 16 bits, and then sum whole numbers.
That errs far less than the rounding of the weights did.
"""

import numpy as np

from gibbon.arrays import Array
from gibbon.kernels.linking import simd
from gibbon.kernels.primitives import FLOAT32, is_packed

INT8 = np.dtype(np.int8)
SHORTS = 8  # 16-bit numbers in one SIMD register
BAND = 512  # numpy multiplies floats, so it is given only so many rows of weights at a time


def matmul_int8(x: Array, whole: Array, scales: Array) -> Array:
    """`x @ whole.T * scales`"""
    if suits(x, whole, scales, axis=1):
        return by_simd("matmul_int8", x, whole, scales, len(whole))
    parts = [flat(x) @ whole[band].astype(x.dtype).T for band in bands(whole)]
    out: Array = np.concatenate(parts, axis=1) * scales
    return out.reshape(*x.shape[:-1], len(whole))


def matmul_int8_backward(gradient: Array, whole: Array, scales: Array) -> Array:
    """`gradient * scales @ whole`"""
    scaled = gradient * scales
    if suits(scaled, whole, scales, axis=0):
        return by_simd("matmul_int8_backward", scaled, whole, scales, whole.shape[1])
    out: Array = np.add.reduce(
        [flat(scaled)[:, band] @ whole[band].astype(scaled.dtype) for band in bands(whole)]
    )
    return out.reshape(*gradient.shape[:-1], whole.shape[1])


def bands(whole: Array) -> list[slice]:
    return [slice(start, start + BAND) for start in range(0, len(whole), BAND)]


def flat(x: Array) -> Array:
    return x.reshape(-1, x.shape[-1])


def suits(x: Array, whole: Array, scales: Array, axis: int) -> bool:
    outputs, inputs = whole.shape
    return (
        simd.active
        and x.dtype == FLOAT32
        and x.shape[-1] == whole.shape[axis]
        and outputs % SHORTS == inputs % SHORTS == 0
        and is_packed(whole, whole.shape, INT8)
        and is_packed(scales, (outputs,))
    )


def by_simd(kernel: str, x: Array, whole: Array, scales: Array, columns: int) -> Array:
    rows = np.ascontiguousarray(flat(x))
    out = np.empty((len(rows), columns), FLOAT32)
    rounded, units = np.empty(rows.shape, np.int16), np.empty(len(rows), FLOAT32)
    simd[kernel](rows, whole, scales, out, rounded, units)
    return out.reshape(*x.shape[:-1], columns)
