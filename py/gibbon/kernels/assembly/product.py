"""The matrix product `out = a @ b + bias`.

`b` is first copied into panels of PANEL columns. Then each tile of TILE_ROWS × PANEL results is
summed in registers and written once. An `a` that is largely zeros goes to `sparse.py` instead,
and one with fewer rows than a tile to `thin.py`.
"""

from gibbon.kernels.assembly.calling import Argument, Builtin
from gibbon.kernels.assembly.panels import pack_panels
from gibbon.kernels.assembly.sparse import (
    lister,
    sparse_product,
    sparse_width,
    summer,
    turned_product,
)
from gibbon.kernels.assembly.thin import thin_product
from gibbon.kernels.assembly.wat import FLOAT, VECTOR, Function, Int, Vector, integer, multiply_add
from gibbon.kernels.primitives import LIST_FLOATS, PANEL, WIDTHS

TILE_ROWS = 5  # ten sums, two vectors of b and one of a fill x86's sixteen registers
UNROLL = 8
PANEL_ROW = PANEL * FLOAT  # bytes
HALVES = range(0, PANEL_ROW, VECTOR)

Strips = dict[tuple[int, bool], Function]  # by height, and whether `a` is transposed


def strip(rows: int, *, transposed: bool, relaxed: bool) -> Function:
    """Work out `rows` whole rows of the product.

    Neighbours in memory run along a row of `a`, or down a column if it is `transposed`.
    `stride` is the distance the other way.
    """
    f = Function(f"strip_{rows}_{'transposed' if transposed else 'plain'}", 7)
    a, stride, depth, panel, out, out_row, spill = f.parameters

    def accumulate(sums: list[list[Vector]], sources: list[Int], steps: int) -> None:
        for step in range(steps):
            right = [f.let(panel.vector(step * PANEL_ROW + half)) for half in HALVES]
            for row, row_sums in enumerate(sums):
                left = f.let(
                    sources[0].splat(row * FLOAT)
                    if transposed
                    else sources[row].splat(step * FLOAT)
                )
                for total, factor in zip(row_sums, right, strict=True):
                    f.set(total, multiply_add(left, factor, total, relaxed=relaxed))
            if transposed:
                f.set(sources[0], sources[0] + stride)
        if not transposed:
            for source in sources:
                f.set(source, source + steps * FLOAT)
        f.set(panel, panel + steps * PANEL_ROW)

    with f.count(0, out_row, PANEL_ROW) as column:
        sums = [[f.let(panel.vector(half)) for half in HALVES] for _ in range(rows)]  # the bias
        f.set(panel, panel + PANEL_ROW)
        sources = [f.let(a + stride * row) for row in range(1 if transposed else rows)]
        unrolled_end = f.let(panel + (depth & -UNROLL) * PANEL_ROW)
        end = f.let(panel + depth * PANEL_ROW)
        with f.repeat_while(panel < unrolled_end):
            accumulate(sums, sources, UNROLL)
        with f.repeat_while(panel < end):
            accumulate(sums, sources, 1)

        room = f.let(out_row - column)
        with f.when(integer(PANEL_ROW - 1) < room):
            for row, row_sums in enumerate(sums):
                target = f.let(out + column + out_row * row)
                for half, total in zip(HALVES, row_sums, strict=True):
                    f.store(target, total, half)
        with f.when(room < PANEL_ROW):  # the ragged right edge
            for row, row_sums in enumerate(sums):
                for half, total in zip(HALVES, row_sums, strict=True):
                    f.store(spill, total, half)
                with f.count(0, room, FLOAT) as offset:
                    f.store(out + column + out_row * row + offset, (spill + offset).word())
    return f


def matmul_functions(*, relaxed: bool) -> list[Function]:
    f = Builtin("matmul", 5)
    functions: list[Function] = [f]
    a, b, bias, out, scratch = f.arguments
    rows, depth, out_row = f.let(a.shape(0)), f.let(a.shape(1)), f.let(b.shape(1) * FLOAT)
    lists = f.let((scratch.data + (PANEL_ROW - 1)) & -PANEL_ROW)  # so no row spans two cache lines
    spill = f.let(lists + LIST_FLOATS * FLOAT)
    panels = f.let(spill + PANEL_ROW)

    with f.when(rows < TILE_ROWS):
        functions += thin_product(f, a, b, bias, out, relaxed=relaxed)

    listing, summers = lister(), {width: summer(width, relaxed=relaxed) for width in WIDTHS}
    functions += [listing, *summers.values()]
    turned_product(f, listing, summers, lists, panels)
    with f.when(a.stride(1).equals(FLOAT)):
        chosen_width = sparse_width(f, a, f.let(b.shape(1)))
        for width, summing in summers.items():
            with f.when(chosen_width.equals(width)):
                sparse = sparse_product(width, listing, summing)
                functions += [pack_panels(f, width, b, bias, panels), sparse]
                f.call(sparse, a.data, a.stride(0), rows, depth, panels, out.data, out_row, lists)
                f.finish()

    functions.append(pack_panels(f, PANEL, b, bias, panels))
    strips = {
        (height, transposed): strip(height, transposed=transposed, relaxed=relaxed)
        for transposed in (False, True)
        for height in (TILE_ROWS, 1)
    }
    every_strip(f, strips, a, panels, out.data, out_row, spill)
    return [*functions, *strips.values(), prepared(strips)]


def prepared(strips: Strips) -> Function:
    """The product with panels that were made beforehand. None is ragged, so nothing is spilled."""
    f = Builtin("matmul_prepared", 3)
    a, panels, out = f.arguments
    every_strip(f, strips, a, panels.data, out.data, f.let(panels.shape(0) * PANEL_ROW), integer(0))
    return f


def every_strip(
    f: Function, strips: Strips, a: Argument, panels: Int, out: Int, out_row: Int, spill: Int
) -> None:
    rows, depth = f.let(a.shape(0)), f.let(a.shape(1))
    for (height, transposed), one_strip in strips.items():
        chosen = a.stride(1).apply("ne", FLOAT).equals(int(transposed))
        with (
            f.when(chosen & (rows < TILE_ROWS).equals(int(height == 1))),
            f.count(0, rows, height) as next_row,
        ):
            # The last strip steps back to fit, and works out a few rows twice.
            row = f.let(next_row.at_most(rows - height))
            source, target = a.data + row * a.stride(0), out + row * out_row
            stride = a.stride(int(transposed))
            f.call(one_strip, source, stride, depth, panels, target, out_row, spill)
