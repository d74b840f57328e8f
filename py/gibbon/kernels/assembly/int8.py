"""The products with 8-bit weights, which are read where they lie.

Each row of `x` is rounded to 16 bits. One instruction then multiplies eight pairs of whole
numbers, where floats manage four. The sums are exact, so a row's result never depends on its batch.
"""

from gibbon.kernels.assembly.calling import Builtin
from gibbon.kernels.assembly.product import TILE_ROWS
from gibbon.kernels.assembly.wat import (
    FLOAT,
    VECTOR,
    Function,
    Int,
    Vector,
    across,
    constant,
    integer,
    operation,
    shuffle,
)
from gibbon.kernels.int8 import SHORTS

SHORT = 2  # bytes
LARGEST = 32767
LARGEST_SUM = 16e6  # of a rounded row's sizes: 128 times this still fits in 32 bits
BAND = 64  # columns of the product whose weights stay in the cache while every row meets them
UNROLL = 4


def rounder() -> Function:
    """Round a row to whole numbers of a unit, which is as small as cannot overflow."""
    f = Function("round_row", 4)
    row, row_bytes, rounded, unit_place = f.parameters
    largest, total = f.let(constant(0)), f.let(constant(0))
    with f.count(row, row + row_bytes, VECTOR) as place:
        size = f.let(operation("f32x4.abs", place.vector()))
        f.set(largest, operation("f32x4.pmax", largest, size))
        f.set(total, operation("f32x4.add", total, size))
    units = (
        operation("f32x4.div", across(f, "f32x4.add", total), constant(LARGEST_SUM)),  # keeps a NaN
        operation("f32x4.div", across(f, "f32x4.pmax", largest), constant(LARGEST)),
    )
    unit = f.let(operation("f32x4.pmax", *units))
    f.store(unit_place, unit.first_lane())
    with f.count(row, row + row_bytes, 2 * VECTOR) as place:
        halves = [
            operation("f32x4.nearest", operation("f32x4.div", place.vector(half), unit))
            for half in (0, VECTOR)
        ]
        whole = [operation("i32x4.trunc_sat_f32x4_s", half) for half in halves]
        f.store(rounded, operation("i16x8.narrow_i32x4_s", *whole))
        f.set(rounded, rounded + VECTOR)
    return f


def accumulate(f: Function, sums: list[Vector], left: Vector, weights: list[Vector]) -> None:
    left = f.let(left)
    for total, right in zip(sums, weights, strict=True):
        f.set(total, operation("i32x4.add", total, operation("i32x4.dot_i16x8_s", left, right)))


def as_floats(sums: Vector, unit: Int) -> Vector:
    return operation("f32x4.mul", operation("f32x4.convert_i32x4_s", sums), unit.splat())


def forward_strip(rows: int) -> Function:
    """Columns `first` to `last` of some rows, two at a time: each is a row of the weights."""
    f = Function(f"int8_forward_{rows}", 9)
    x, units, depth, whole, scales, out, columns, first, last = f.parameters
    with f.count(first, last, 2) as column:
        sums = [[f.let(constant(0)), f.let(constant(0))] for _ in range(rows)]
        lefts = [f.let(x + depth * (row * SHORT)) for row in range(rows)]
        rights = [f.let(whole + (column + each) * depth) for each in range(2)]
        for steps in (UNROLL, 1):
            end = f.let(whole + column * depth + (depth & -(steps * SHORTS)))
            with f.repeat_while(rights[0] < end):
                for step in range(steps):
                    weights = [f.let(right.load("8x8_s", step * SHORTS)) for right in rights]
                    for left, row_sums in zip(lefts, sums, strict=True):
                        accumulate(f, row_sums, left.vector(step * VECTOR), weights)
                for place in lefts:
                    f.set(place, place + steps * VECTOR)
                for place in rights:
                    f.set(place, place + steps * SHORTS)
        scale = f.let((scales + column * FLOAT).load("64_zero"))
        for row, (one, other) in enumerate(sums):
            halves = shuffle(one, other, (0, 4, 1, 5)), shuffle(one, other, (2, 6, 3, 7))
            both = f.let(operation("i32x4.add", *halves))
            f.set(both, operation("i32x4.add", both, shuffle(both, both, (2, 3, 0, 1))))
            result = operation("f32x4.mul", as_floats(both, units + row * FLOAT), scale)
            f.store_pair(out + (columns * row + column) * FLOAT, result)
    return f


def backward_strip(rows: int) -> Function:
    """The same with the weights transposed: eight columns at a time, two rows of weights a step."""
    f = Function(f"int8_backward_{rows}", 9)
    x, units, depth, whole, _, out, columns, first, last = f.parameters
    in_turn = [byte + side for byte in range(SHORTS) for side in (0, VECTOR)]
    with f.count(first, last, SHORTS) as column:
        sums = [[f.let(constant(0)), f.let(constant(0))] for _ in range(rows)]
        lefts, right = (
            [f.let(x + depth * (row * SHORT)) for row in range(rows)],
            f.let(whole + column),
        )
        with f.count(0, depth * SHORT, 2 * SHORT) as offset:
            pairs = f.let(
                shuffle(right.load("64_zero"), (right + columns).load("64_zero"), in_turn)
            )
            weights = [
                f.let(operation(f"i16x8.extend_{half}_i8x16_s", pairs)) for half in ("low", "high")
            ]
            for left, row_sums in zip(lefts, sums, strict=True):
                accumulate(f, row_sums, (left + offset).splat(), weights)
            f.set(right, right + columns * 2)
        for row, row_sums in enumerate(sums):
            for half, total in zip((0, VECTOR), row_sums, strict=True):
                place = out + (columns * row + column) * FLOAT
                f.store(place, as_floats(total, units + row * FLOAT), half)
    return f


def walk(name: str, round_row: Function, strips: dict[int, Function]) -> Function:
    f = Builtin(name, 6)
    x, whole, scales, out, rounded, units = f.arguments
    rows, depth, columns = f.let(x.shape(0)), f.let(x.shape(1)), f.let(out.shape(1))

    def rounded_row(row: Int) -> tuple[Int, Int]:
        return rounded.data + row * depth * SHORT, units.data + row * FLOAT

    with f.count(0, rows) as row:
        f.call(round_row, x.data + row * depth * FLOAT, depth * FLOAT, *rounded_row(row))
    with f.count(0, columns, BAND) as first:
        row, last = f.let(integer(0)), f.let((first + BAND).at_most(columns))
        for height, strip in strips.items():
            with f.repeat_while(row + (height - 1) < rows):
                target = out.data + row * columns * FLOAT
                weights = whole.data, scales.data
                f.call(strip, *rounded_row(row), depth, *weights, target, columns, first, last)
                f.set(row, row + height)
    return f


def int8_functions(*, relaxed: bool) -> list[Function]:
    round_row = rounder()
    functions = [round_row]
    for name, strip in ("matmul_int8", forward_strip), ("matmul_int8_backward", backward_strip):
        strips = {height: strip(height) for height in (TILE_ROWS, 1)}
        functions += [walk(name, round_row, strips), *strips.values()]
    return functions
