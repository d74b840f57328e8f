"""The loops of `kernels/filtering.py`: a product whose rows lie anywhere, and Winograd's sums."""

from collections.abc import Sequence

from gibbon.kernels.assembly.calling import POINTER, Builtin
from gibbon.kernels.assembly.wat import (
    FLOAT,
    VECTOR,
    Function,
    Int,
    Vector,
    constant,
    multiply_add,
)
from gibbon.kernels.filtering import COLLECT, SPREAD
from gibbon.kernels.primitives import PANEL

HEIGHTS = (5, 4, 1)  # rows summed in registers at a time: the most that fit, then what is left
UNROLL = 4
PLACE = 2 * POINTER  # bytes in a table's entry: an offset into the source, and one into the target
BAND = 200 * PLACE  # rows that meet every panel before the next are read, so they stay in cache
PANEL_ROW = PANEL * FLOAT  # bytes
HALVES = range(0, PANEL_ROW, VECTOR)


def add_tile(height: int, *, relaxed: bool) -> Function:
    """The products of `height` rows with one panel."""
    f = Function(f"add_tile_{height}", 7)
    source, target, rows, panel, panel_end, depth, skip = f.parameters
    sums = [[f.let(constant(0)) for _ in HALVES] for _ in range(height)]
    lefts = [f.let(source + rows.word(row * PLACE)) for row in range(height)]

    def accumulate(steps: int) -> None:
        for step in range(steps):
            right = [f.let(panel.vector(step * PANEL_ROW + half)) for half in HALVES]
            for left, row_sums in zip(lefts, sums, strict=True):
                number = f.let(left.splat(step * FLOAT))
                for total, factor in zip(row_sums, right, strict=True):
                    f.set(total, multiply_add(number, factor, total, relaxed=relaxed))
        advance(steps * FLOAT)
        f.set(panel, panel + steps * PANEL_ROW)

    def advance(distance: Int | int) -> None:
        for left in lefts:
            f.set(left, left + distance)

    with f.repeat_while(panel < panel_end):
        run_end = f.let(panel + depth * PANEL_ROW)
        with f.repeat_while(panel < f.let(panel + (depth & -UNROLL) * PANEL_ROW)):
            accumulate(UNROLL)
        with f.repeat_while(panel < run_end):
            accumulate(1)
        advance(skip)
    for row, row_sums in enumerate(sums):  # one after another, since their targets may overlap
        place = f.let(target + rows.word(row * PLACE + POINTER))
        for half, total in zip(HALVES, row_sums, strict=True):
            f.store(place, Vector(f"(f32x4.add {place.vector(half)} {total})"), half)
    return f


def add_products(*, relaxed: bool) -> list[Function]:
    f, tiles = Builtin("add_products", 6), [add_tile(each, relaxed=relaxed) for each in HEIGHTS]
    source, target, rows, columns, panels, gap = f.arguments
    depth, rows_end = f.let(panels.shape(3)), f.let(rows.data + rows.shape(0) * PLACE)
    skip, panel_bytes = f.let(gap.as_integer() - depth * FLOAT), panels.shape(2) * depth * PANEL_ROW
    with f.count(rows.data, rows_end, BAND) as band:
        band_end, panel = f.let((band + BAND).at_most(rows_end)), f.let(panels.data)
        with f.count(columns.data, columns.data + columns.shape(0) * PLACE, PLACE) as column:
            starts = f.let(source.data + column.word()), f.let(target.data + column.word(POINTER))
            row, panel_end = f.let(band), f.let(panel + panel_bytes)
            for height, tile in zip(HEIGHTS, tiles, strict=True):
                with f.repeat_while(row + (height - 1) * PLACE < band_end):
                    f.call(tile, *starts, row, panel, panel_end, depth, skip)
                    f.set(row, row + height * PLACE)
            f.set(panel, panel_end)
    return [f, *tiles]


def transform(name: str, matrix: Sequence[Sequence[int]], *, relaxed: bool) -> list[Function]:
    """`matrix @ tile @ matrix.T`, for every channel of every tile."""
    f = Function(f"{name}_tile", 7)
    source, source_down, source_across, target, target_down, target_across, size = f.parameters

    def mixed(values: Sequence[Vector], factors: Sequence[int]) -> Vector:
        terms = sorted(zip(factors, values, strict=True), key=lambda term: term[0] != 1)
        total = terms[0][1]  # every row of both matrices has a 1
        for factor, value in terms[1:]:
            if abs(factor) == 1:
                total = Vector(f"(f32x4.{'add' if factor > 0 else 'sub'} {total} {value})")
            elif factor:
                total = multiply_add(value, constants[factor], total, relaxed=relaxed)
        return f.let(total)

    constants = {n: f.let(constant(n)) for n in sorted({n for row in matrix for n in row})}
    with f.count(0, size, VECTOR) as channel:
        place, half_done = f.let(source + channel), []
        for _ in matrix[0]:
            row = [f.let((place + source_across * j).vector()) for j in range(len(matrix[0]))]
            half_done.append([mixed(row, factors) for factors in matrix])
            f.set(place, place + source_down)
        f.set(place, target + channel)
        for column in zip(*half_done, strict=True):
            for i, factors in enumerate(matrix):
                f.store(place + target_down * i, mixed(column, factors))
            f.set(place, place + target_across)

    walk = Builtin(name, 4)
    inputs, outputs, tiles, channels = walk.arguments
    with walk.count(tiles.data, tiles.data + tiles.shape(0) * PLACE, PLACE) as tile:
        reading = inputs.data + tile.word(), inputs.stride(0), inputs.stride(1)
        writing = outputs.data + tile.word(POINTER), outputs.stride(0), outputs.stride(1)
        walk.call(f, *reading, *writing, channels.as_integer() * FLOAT)
    return [f, walk]


def filtering_functions(*, relaxed: bool) -> list[Function]:
    return [
        *add_products(relaxed=relaxed),
        *transform("winograd_spread", SPREAD, relaxed=relaxed),
        *transform("winograd_collect", COLLECT, relaxed=relaxed),
    ]
