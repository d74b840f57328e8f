"""`@rowwise`: like `@elementwise`, for a function that also sums along each row."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np

from gibbon.kernels.fusion import F, kernel_name, parameter_kinds
from gibbon.kernels.linking import simd
from gibbon.kernels.primitives import FLOAT32

# Kernel name → numpy definition, for the build to trace.
ROW_DEFINITIONS: dict[str, Callable[..., Any]] = {}


def rowwise(function: F) -> F:
    """Mark a function in which each row of the output depends only on its own input rows.

    Annotate it as for `@elementwise`, and return one new array. It may also call an array's
    `sum`, `mean` or `max` with `axis=-1, keepdims=True`. The SIMD loop runs when all arguments
    are given by position, and all arrays are float32 and have the first one's shape, or the end
    of that shape. There may be gaps between their rows.
    """
    name, is_array = kernel_name(function), parameter_kinds(function)
    ROW_DEFINITIONS[name] = function

    @wraps(function)
    def fused(*arguments: Any, **named: Any) -> Any:
        if not simd.active or len(arguments) != len(is_array) or named:
            return function(*arguments, **named)
        shape = arguments[0].shape
        operands: list[object] = []
        for value, array_expected in zip(arguments, is_array, strict=True):
            if not array_expected:
                operands.append(float(value))
            elif (
                type(value) is np.ndarray
                and value.dtype == FLOAT32
                and value.size > 0
                and value.shape == shape[-value.ndim :]
                and value.strides[-1:] == (FLOAT32.itemsize,)
            ):
                operands.append(value.reshape(-1, shape[-1]))
            else:
                return function(*arguments)
        out = np.empty(shape, FLOAT32)
        simd[name](*operands, out)
        return out

    return cast("F", fused)
