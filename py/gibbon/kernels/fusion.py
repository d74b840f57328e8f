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
    numbers = [index for index, array in enumerate(is_array) if not array]
    returns_array = function.__annotations__["return"] is not None

    @wraps(function)
    def fused(*arguments: Any, **named: Any) -> Any:
        if not simd.active or len(arguments) != len(is_array) or named:
            return function(*arguments, **named)
        operands = list(arguments)
        for index in numbers:
            operands[index] = float(operands[index])
        out = np.empty(arguments[0].shape, FLOAT32) if returns_array else None
        refused = simd[name](*operands, out, np.ndarray, True)
        return function(*arguments) if refused else out

    return cast("F", fused)
