"""Turns a `@rowwise` function into SIMD loops: one along the row for each sum, and one to finish.

The definition is traced afresh for each loop. The sums of earlier loops are known by then, and
the first one that is not known ends the trace.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gibbon.kernels.assembly.calling import Argument, Builtin
from gibbon.kernels.assembly.tracing import ARITHMETIC, Loop, Traced
from gibbon.kernels.assembly.wat import (
    FLOAT,
    VECTOR,
    Function,
    Int,
    Vector,
    across,
    constant,
    integer,
)
from gibbon.kernels.fusion import parameter_kinds

ADD, MAXIMUM = ARITHMETIC["add"], ARITHMETIC["maximum"]


class UnknownTotalError(Exception):
    def __init__(self, instruction: str, term: Vector) -> None:
        self.instruction, self.term = instruction, term


class Row(Traced):
    """Stands in for an array that can also be summed along its rows."""

    f: "RowLoop"

    def sum(self, *, axis: int, keepdims: bool) -> Traced:
        return self.total(ADD, axis, keepdims)

    def max(self, *, axis: int, keepdims: bool) -> Traced:
        return self.total(MAXIMUM, axis, keepdims)

    def mean(self, *, axis: int, keepdims: bool) -> Any:
        return self.sum(axis=axis, keepdims=keepdims) / Row(self.f, self.f.width)

    def total(self, instruction: str, axis: int, keepdims: bool) -> Traced:
        if axis != -1 or not keepdims:
            raise TypeError("a rowwise function can only sum with axis=-1, keepdims=True")
        if known := next(self.f.unread, None):
            return Row(self.f, known)
        raise UnknownTotalError(instruction, self.f.number(self))


class RowLoop(Loop):
    """One row's work. It takes each operand, then the output and the row's length in bytes."""

    def __init__(self, name: str, definition: Callable[..., Any], *, relaxed: bool) -> None:
        self.definition, self.is_array = definition, parameter_kinds(definition)
        super().__init__(f"{name}_row", len(self.is_array) + 2, relaxed=relaxed)
        *self.operands, self.out, self.end = self.parameters
        count = self.end.apply("div_u", FLOAT)
        self.width = self.once(Vector(f"(f32x4.splat (f32.convert_i32_u {count}))"))
        self.totals: list[Vector] = []
        self.unread = iter(self.totals)
        while total := self.sweep():
            self.totals.append(total)

    def sweep(self) -> Vector | None:
        """Go along the row once. Gives the total that this finds, unless it wrote the output."""
        offset, vector_end = self.let(integer(0)), self.let(self.end & -VECTOR)
        running = {ADD: self.let(constant(0)), MAXIMUM: self.let(constant(-np.inf))}
        used = None
        for end, load, size in (vector_end, Int.vector, VECTOR), (self.end, Int.splat, FLOAT):
            with self.repeat_while(offset < end):
                try:
                    value = self.trace(load, offset)
                    self.store(self.out + offset, value if size == VECTOR else value.first_lane())
                except UnknownTotalError as unknown:
                    used, term = unknown.instruction, unknown.term
                    if used == ADD and size == FLOAT:  # the one number is in all four lanes
                        term = self.apply("f32x4.mul", term, self.number(1 / 4))
                    self.set(running[used], self.apply(used, running[used], term))
                self.set(offset, offset + size)
        return self.once(across(self, used, running[used])) if used else None

    def trace(self, load: Callable[[Int], Vector], offset: Int) -> Vector:
        self.unread = iter(self.totals)
        inputs = [
            self.let(load(operand + offset)) if array else self.once(Argument(operand).as_vector())
            for operand, array in zip(self.operands, self.is_array, strict=True)
        ]
        return self.number(self.definition(*(Row(self, value) for value in inputs)))


def traced_rows(name: str, definition: Callable[..., Any], *, relaxed: bool) -> list[Function]:
    """Arrays arrive as matrices. One with fewer rows is repeated, as broadcasting does."""
    one_row = RowLoop(name, definition, relaxed=relaxed)
    f = Builtin(name, len(one_row.operands) + 1)
    *inputs, out = f.arguments
    row_bytes = f.let(inputs[0].shape(1) * FLOAT)
    with f.count(0, inputs[0].shape(0)) as row:
        operands = [
            x.data + row.apply("rem_u", x.shape(0)) * x.stride(0) if array else x.pointer
            for x, array in zip(inputs, one_row.is_array, strict=True)
        ]
        f.call(one_row, *operands, out.data + row * row_bytes, row_bytes)
    return [f, one_row]
