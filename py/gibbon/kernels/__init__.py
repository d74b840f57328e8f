"""The arithmetic that everything else stands on.

Each call means what its numpy definition says. In the browser, where numpy has neither BLAS
nor SIMD, `load` swaps in WebAssembly loops that the build writes from these same definitions.
Modules that only the real networks use are left out here, so the opening need not download them.
"""

from gibbon.kernels.fusion import elementwise
from gibbon.kernels.linking import load, use_simd
from gibbon.kernels.primitives import (
    blend,
    blend_backward,
    depthwise,
    depthwise_backward,
    matmul,
    matmul_each,
)

__all__ = [
    "blend",
    "blend_backward",
    "depthwise",
    "depthwise_backward",
    "elementwise",
    "load",
    "matmul",
    "matmul_each",
    "use_simd",
]
