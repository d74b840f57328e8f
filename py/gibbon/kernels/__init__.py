"""The arithmetic that everything else stands on.

Each call means what its numpy definition says. In the browser, where numpy has neither BLAS
nor SIMD, `load` swaps in WebAssembly loops that the build writes from these same definitions.
"""

from gibbon.kernels.fusion import elementwise
from gibbon.kernels.linking import load, use_simd
from gibbon.kernels.primitives import blend, blend_backward, depthwise, depthwise_backward, matmul

__all__ = [
    "blend",
    "blend_backward",
    "depthwise",
    "depthwise_backward",
    "elementwise",
    "load",
    "matmul",
    "use_simd",
]
