"""A matrix product whose right side never changes, and so is copied into panels only once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gibbon.arrays import Array
from gibbon.kernels.linking import simd
from gibbon.kernels.primitives import FLOAT32, PANEL, is_packed, matmul


@dataclass(eq=False)
class PreparedProduct:
    """Called with `a`, it gives `a @ b + bias`."""

    b: Array
    bias: Array

    def __call__(self, a: Array) -> Array:
        (depth, columns), stack = self.b.shape, a.shape[:-1]
        suits = self.b.dtype == self.bias.dtype == FLOAT32 and columns % PANEL == 0
        if not (simd.active and suits and is_packed(a, (*stack, depth)) and a.size):
            return matmul(a, self.b, self.bias)
        out = np.empty((*stack, columns), FLOAT32)
        simd["matmul_prepared"](a.reshape(-1, depth), self.panels, out)
        return out

    @cached_property
    def panels(self) -> Array:
        """[panel, row, column], with the bias as the first row. No row spans two cache lines."""
        panels = np.vstack([self.bias, self.b]).reshape(len(self.b) + 1, -1, PANEL).swapaxes(0, 1)
        room = np.empty(panels.size + PANEL, FLOAT32)
        start = -room.ctypes.data // FLOAT32.itemsize % PANEL
        aligned = room[start : start + panels.size].reshape(panels.shape)
        aligned[...] = panels
        return aligned
