"""Turns an `@elementwise` function into a SIMD loop by calling it on stand-ins for arrays."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from gibbon.kernels.assembly.calling import CONTIGUOUS, WRITEABLE, Argument, Builtin
from gibbon.kernels.assembly.wat import (
    FLOAT,
    VECTOR,
    Function,
    Int,
    Vector,
    constant,
    integer,
    multiply_add,
    operation,
)
from gibbon.kernels.fusion import parameter_kinds

# With np.exp, np.sign, np.square, np.clip and np.where, these are all that a definition may use.
ARITHMETIC = {
    "add": "f32x4.add",
    "subtract": "f32x4.sub",
    "multiply": "f32x4.mul",
    "divide": "f32x4.div",
    "negative": "f32x4.neg",
    "absolute": "f32x4.abs",
    "sqrt": "f32x4.sqrt",
    "rint": "f32x4.nearest",
    "floor": "f32x4.floor",
    "maximum": "f32x4.pmax",  # like numpy's, except that a NaN in second place is ignored
    "minimum": "f32x4.pmin",
}
COMPARISONS = {
    "less": "f32x4.lt",
    "less_equal": "f32x4.le",
    "greater": "f32x4.gt",
    "greater_equal": "f32x4.ge",
    "equal": "f32x4.eq",
    "not_equal": "f32x4.ne",
}
LOGIC = {"bitwise_and": "v128.and", "bitwise_or": "v128.or", "invert": "v128.not"}
ROUNDER = 1.5 * 2**23 + 127  # adding it leaves a whole number, as an exponent, in the lowest bits
LN_2 = (0.693359375, -2.12194440e-4)  # in two parts, so that a multiple of the first is exact
EXP_TERMS = (0.008290314, 0.04189793, 0.16667636, 0.4999915, 0.9999997, 1)  # of eʳ, highest first
# One long chain of steps leaves the processor waiting, so several vectors go through it together.
LONG, ABREAST = 30, 4
BLOCK = 16384  # bytes of each array to a call: browsers optimise a function only between calls


class Loop(Function):
    """A function in which whatever is the same for every element is worked out once, first."""

    def __init__(self, name: str, parameter_count: int, *, relaxed: bool) -> None:
        super().__init__(name, parameter_count)
        self.relaxed = relaxed
        self.steady: dict[Vector, Vector] = {}  # an expression → the variable that holds it
        self.preamble = self.statements  # where those variables are set

    @contextmanager
    def writing_to(self, statements: list[str]) -> Iterator[list[str]]:
        self.statements, before = statements, self.statements
        yield statements
        self.statements = before

    @contextmanager
    def repeat_while(self, condition: Int) -> Iterator[None]:
        """The loop joins the function only when it is complete, after all that it hoists."""
        with self.writing_to([]) as loop, super().repeat_while(condition):
            yield None
        self.statements += loop

    def once(self, value: Vector) -> Vector:
        if value not in self.steady:
            with self.writing_to(self.preamble):
                self.steady[value] = self.let(value)
        return self.steady[value]

    def apply(self, instruction: str, *operands: Vector) -> Vector:
        value = operation(instruction, *operands)
        return self.once(value) if set(operands) <= set(self.steady.values()) else self.let(value)

    def number(self, operand: "Traced | float") -> Vector:
        if not isinstance(operand, Traced):
            return self.once(constant(operand))
        if operand.is_mask:
            return self.apply("v128.and", operand.value, self.number(1))
        return operand.value


class Traced(NDArrayOperatorsMixin):
    """Stands in for an array, and writes down each operation that numpy is asked to do on it."""

    def __init__(self, f: Loop, value: Vector, *, is_mask: bool = False) -> None:
        self.f, self.value = f, value
        self.is_mask = is_mask  # the result of a comparison: all ones or all zeros in each lane
        self.changed = False

    def emit(self, instruction: str, *operands: Vector, is_mask: bool = False) -> "Traced":
        return type(self)(self.f, self.f.apply(instruction, *operands), is_mask=is_mask)

    def __setitem__(self, key: object, value: "Traced | float") -> None:
        if key is not Ellipsis:
            raise TypeError("an elementwise function can only assign to a whole array: x[...] = ")
        self.value, self.changed = self.f.number(value), True

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        name, x, number = ufunc.__name__, inputs[0], self.f.number
        if method != "__call__" or set(options) - {"out"}:
            return NotImplemented
        if name in ARITHMETIC:
            result = self.emit(ARITHMETIC[name], *map(number, inputs))
        elif name in COMPARISONS:
            result = self.emit(COMPARISONS[name], *map(number, inputs), is_mask=True)
        elif name in LOGIC:
            result = self.emit(LOGIC[name], *map(mask, inputs), is_mask=True)
        elif name == "sign":
            result = self.emit("f32x4.sub", number(x > 0), number(x < 0))
        elif name == "exp":
            result = exponential(x)
        elif name == "square":
            result = x * x
        else:
            return NotImplemented
        for target in options.get("out", ()):
            target[...] = result
            return target
        return result

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.clip and not options:
            x, low, high = arguments
            return np.minimum(np.maximum(x, low), high)
        if function is np.where:
            condition, if_true, if_false = arguments
            choices = self.f.number(if_true), self.f.number(if_false)
            return self.emit("v128.bitselect", *choices, mask(condition))
        return NotImplemented


def exponential(power: Any) -> Any:
    """eˣ = 2ⁿ eʳ, for a whole n and a small r. Below about e⁻⁸⁷ it gives 0."""
    f: Loop = power.f

    def times_plus(*operands: Any) -> Traced:
        return Traced(f, f.let(multiply_add(*map(f.number, operands), relaxed=f.relaxed)))

    x = np.clip(power, -88, 89)
    shifted = times_plus(x, 1 / np.log(2), ROUNDER)
    n = shifted - ROUNDER
    r = times_plus(n, -LN_2[1], times_plus(n, -LN_2[0], x))
    series: Traced | float = EXP_TERMS[0]
    for term in EXP_TERMS[1:]:
        series = times_plus(series, r, term)
    two_to_the_n = f.let(operation("i32x4.shl", shifted.value, integer(23)))
    return power.emit("f32x4.mul", f.number(series), two_to_the_n)


def mask(operand: Traced) -> Vector:
    if not operand.is_mask:
        raise TypeError("an elementwise function needs a comparison here")
    return operand.value


def block_function(name: str, definition: Callable[..., Any], *, relaxed: bool) -> Function:
    """The loop from byte `offset` to `end`: four elements at a time, then the last few singly."""
    is_array = parameter_kinds(definition)
    f = Loop(f"{name}_block", len(is_array) + 3, relaxed=relaxed)
    *operands, out, offset, end = f.parameters
    numbers = {
        index: f.once(Argument(operand).as_vector())
        for index, operand in enumerate(operands)
        if not is_array[index]
    }

    def body(load: Callable[[Int], Vector], width: int, place: Int) -> list[str]:
        with f.writing_to([]) as statements:
            inputs = [
                Traced(f, f.let(load(operand + place)) if is_array[index] else numbers[index])
                for index, operand in enumerate(operands)
            ]
            result = definition(*inputs)
            writes = [(operands[i], x) for i, x in enumerate(inputs) if x.changed and is_array[i]]
            if result is not None and writes:
                raise TypeError(f"{name} may return an array or change its inputs, but not both")
            for target, x in writes if result is None else [(out, result)]:
                value = f.number(x)
                f.store(target + place, value if width == VECTOR else value.first_lane())
        return statements

    loops = [(Int.vector, VECTOR, 1), (Int.splat, FLOAT, 1)]
    if len(body(Int.vector, VECTOR, offset)) > LONG:
        loops.insert(0, (Int.vector, VECTOR, ABREAST))
    for load, width, count in loops:
        with f.repeat_while(offset + (count * width - 1) < end):
            bodies = [body(load, width, offset + index * width) for index in range(count)]
            f.statements += chain.from_iterable(zip(*bodies, strict=True))
            f.set(offset, offset + count * width)
    return f


def traced(name: str, definition: Callable[..., Any], *, relaxed: bool) -> list[Function]:
    """After the definition's arguments come the output, the type `ndarray`, and True.

    The loop returns that True if an array does not suit it. Python takes longer to find that
    out than a small array takes to work through.
    """
    is_array = parameter_kinds(definition)
    f, block = Builtin(name, len(is_array) + 3), block_function(name, definition, relaxed=relaxed)
    *inputs, out, ndarray, refusal = f.arguments
    flags = CONTIGUOUS | (WRITEABLE if definition.__annotations__["return"] is None else 0)
    first, size = inputs[0], f.let(integer(FLOAT))

    def require(condition: Int) -> None:
        with f.when(condition.equals(0)):
            f.finish(refusal.pointer)

    for x in compress(inputs, is_array):
        require(x.type().equals(ndarray.pointer))
        require(x.is_float32() & x.has_flags(flags) & x.ndim.equals(first.ndim))
        with f.count(0, x.ndim) as axis:
            require(x.shape(axis).equals(first.shape(axis)))
    with f.count(0, first.ndim) as axis:
        f.set(size, size * first.shape(axis))
    operands = [x.data if array else x.pointer for x, array in zip(inputs, is_array, strict=True)]
    with f.count(0, size, BLOCK) as start:
        f.call(block, *operands, out.data, start, (start + BLOCK).at_most(size))
    return [f, block]
