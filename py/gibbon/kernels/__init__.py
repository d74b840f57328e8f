"""The arithmetic that everything else stands on.

Each call means what its numpy definition says. In the browser, where numpy has neither BLAS
nor SIMD, `load` swaps in WebAssembly loops that the build writes from these same definitions.
"""

from gibbon.kernels.fusion import elementwise
from gibbon.kernels.int8 import matmul_int8, matmul_int8_backward
from gibbon.kernels.linking import load, use_simd
from gibbon.kernels.primitives import (
    blend,
    blend_backward,
    depthwise,
    depthwise_backward,
    matmul,
    matmul_each,
)
from gibbon.kernels.rows import rowwise

__all__ = [
    "blend",
    "blend_backward",
    "depthwise",
    "depthwise_backward",
    "elementwise",
    "load",
    "matmul",
    "matmul_each",
    "matmul_int8",
    "matmul_int8_backward",
    "rowwise",
    "use_simd",
]
