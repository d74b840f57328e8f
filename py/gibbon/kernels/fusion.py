"""`@elementwise`: one plain numpy function, which the browser runs as a single SIMD loop."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from gibbon.kernels.linking import simd
from gibbon.kernels.primitives import FLOAT32

F = TypeVar("F", bound=Callable[..., Any])

# Kernel name → numpy definition, for the build to trace.
DEFINITIONS: dict[str, Callable[..., Any]] = {}


def kernel_name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}".replace(".", "_")


def parameter_kinds(function: Callable[..., Any]) -> list[bool]:
    """For each parameter: is it an array, rather than a single number?"""
    return [
        kind is not float for name, kind in function.__annotations__.items() if name != "return"
    ]


def elementwise(function: F) -> F:
    """Mark a function in which each output element depends only on its own input elements.

    Annotate every parameter as `Array` or `float`, an array first. Return one new array, or
    None after changing arrays in place (`x -= ...`, `x[...] = ...`). `tracing.py` lists the
    numpy operations allowed. The SIMD loop runs when all arguments are given by position and
    all arrays are float32, contiguous and of one shape; otherwise the function runs as written.
    """
    name = kernel_name(function)
    DEFINITIONS[name] = function
    is_array = parameter_kinds(function)
    returns_array = function.__annotations__["return"] is not None

    @wraps(function)
    def fused(*arguments: Any, **named: Any) -> Any:
        if not simd.active or len(arguments) != len(is_array) or named:
            return function(*arguments, **named)
        shape = arguments[0].shape
        operands: list[object] = []
        for value, array_expected in zip(arguments, is_array):  # noqa: B905 (lengths are checked)
            if not array_expected:
                operands.append(float(value))
            elif (
                type(value) is np.ndarray
                and value.dtype == FLOAT32
                and value.shape == shape
                and (value.flags.c_contiguous if returns_array else value.flags.carray)
            ):
                operands.append(value)
            else:
                return function(*arguments)
        out = np.empty(shape, FLOAT32) if returns_array else None
        simd[name](*operands, out)
        return out

    return cast("F", fused)
