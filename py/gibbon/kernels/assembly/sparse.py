"""The matrix product for a matrix that is largely zeros, as one is after a ReLU.

Each row's other numbers are listed first. Only they are multiplied, and in the usual order, so
if the other matrix is finite they give the very sums of the dense product.
"""

from gibbon.kernels.assembly.calling import Argument, Builtin, Transposed
from gibbon.kernels.assembly.wat import (
    FLOAT,
    VECTOR,
    Function,
    Int,
    constant,
    integer,
    multiply_add,
    transposed,
)
from gibbon.kernels.primitives import LANES, LIST_DEPTH, LIST_ROWS, WIDTHS

ENTRY = 2 * FLOAT  # a number, and where in a panel the row lies that it multiplies
ALL_BUT_SIGN = 0x7FFFFFFF
SAMPLES, SAMPLE_STRIDE = 64, 37
# Measured: listing a number takes as long as 20 dense multiply-adds, and a listed one 4/3 of one.
LISTING_COST = 20
LEAST_DEPTH = 16  # of a product that repays having its result turned round


def is_nonzero(bits: Int) -> Int:
    return (bits & ALL_BUT_SIGN).apply("ne", 0)


def sparse_width(f: Function, a: Argument, columns: Int) -> Int:
    """The width of panel to use, or 0 if a sample of `a` says that the dense product is quicker."""
    width, rows, depth = f.let(integer(0)), f.let(a.shape(0)), f.let(a.shape(1))
    for candidate in WIDTHS:
        f.set(width, columns.apply("rem_u", candidate).choose(width, candidate))
    chosen, nonzero = f.let(integer(0)), f.let(integer(0))
    with f.when((integer(0) < width) & (integer(0) < rows * depth)):
        with f.count(0, SAMPLES) as sample:
            row = (sample * rows).apply("div_u", SAMPLES)
            column = (sample * SAMPLE_STRIDE).apply("rem_u", depth)
            bits = (a.data + row * a.stride(0) + column * a.stride(1)).word()
            f.set(nonzero, nonzero + is_nonzero(bits))
        sparse_cost = nonzero * columns * 4 + 3 * SAMPLES * LISTING_COST
        f.set(chosen, (sparse_cost < columns * (3 * SAMPLES)).choose(width, 0))
    return chosen


def lister() -> Function:
    """List `count` columns of some rows, less the zeros. A list's head holds its end.

    The right matrix's rows that they multiply lie `right_row` bytes apart, from `first_place`.
    """
    f = Function("list_nonzero", 8)
    entry, a, row_stride, column_stride, rows, count, first_place, right_row = f.parameters
    with f.count(0, rows) as row:
        head, source, place = f.let(entry), f.let(a + row * row_stride), f.let(first_place)
        f.set(entry, entry + ENTRY)
        with f.count(0, count):
            bits = f.let(source.word())
            f.store(entry, bits)
            f.store(entry, place, FLOAT)
            f.set(entry, entry + is_nonzero(bits) * ENTRY)  # no branch: a zero is overwritten
            f.set(source, source + column_stride)
            f.set(place, place + right_row)
        f.store(head, entry)
    return f


def summer(width: int, *, relaxed: bool) -> Function:
    """Add the listed products to `width` columns of some rows. They begin as the panel's bias."""
    f, offsets = Function(f"sum_{width}", 6), range(0, width * FLOAT, VECTOR)
    entry, panel, out, out_row, rows, begun = f.parameters
    with f.count(out, out + rows * out_row, out_row) as target:
        so_far, end = f.let(begun.choose(target, panel)), f.let(entry.word())
        sums = {offset: f.let(so_far.vector(offset)) for offset in offsets}
        f.set(entry, entry + ENTRY)
        with f.repeat_while(entry < end):
            left, right = f.let(entry.splat()), f.let(panel + entry.word(FLOAT))
            for offset, total in sums.items():
                f.set(total, multiply_add(left, right.vector(offset), total, relaxed=relaxed))
            f.set(entry, entry + ENTRY)
        for offset, total in sums.items():
            f.store(target, total, offset)
    return f


def sparse_product(width: int, listing: Function, summing: Function) -> Function:
    """A block of `a` at a time, so that its lists and a panel's rows stay in the nearest cache."""
    f, panel_row = Function(f"sparse_{width}", 8), width * FLOAT
    a, stride, rows, depth, panels, out, out_row, lists = f.parameters
    with f.count(0, rows, LIST_ROWS) as row, f.count(0, depth, LIST_DEPTH) as first:
        band, count = f.let((rows - row).at_most(LIST_ROWS)), (depth - first).at_most(LIST_DEPTH)
        block = a + row * stride + first * FLOAT, stride, FLOAT, band, count
        f.call(listing, lists, *block, (first + 1) * panel_row, panel_row)
        with f.count(0, out_row, panel_row) as column:
            panel, target = panels + column * (depth + 1), out + row * out_row + column
            f.call(summing, lists, panel, target, out_row, band, first)
    return f


def turned_product(
    f: Builtin, listing: Function, summers: dict[int, Function], lists: Int, sums: Int
) -> None:
    """Finish `x.T @ gradient` as `(gradient.T @ x).T`, if the gradient is largely zeros.

    That is a weight gradient behind a ReLU. The rows of x are read where they lie.
    """
    a, b, bias, out, _ = f.arguments
    rows, depth, columns = f.let(a.shape(0)), f.let(a.shape(1)), f.let(b.shape(1))
    fits = (depth - LEAST_DEPTH < LIST_DEPTH - LEAST_DEPTH + 1) & (columns & (LANES - 1)).equals(0)
    with f.when(fits & a.stride(0).equals(FLOAT) & bias.pointer.equals(f.none)):
        width = sparse_width(f, Transposed(b.pointer), rows)
        sums_row = f.let(width * FLOAT)
        with f.when(width):
            with f.count(0, columns, LIST_ROWS) as first:
                band = f.let((columns - first).at_most(LIST_ROWS))
                block = b.data + first * b.stride(1), b.stride(1), b.stride(0), band, depth
                f.call(listing, lists, *block, 0, a.stride(1))
                with f.count(0, rows, width) as row:
                    with f.count(sums, sums + band * sums_row, VECTOR) as place:
                        f.store(place, constant(0))
                    for each, summing in summers.items():
                        with f.when(width.equals(each)):
                            f.call(summing, lists, a.data + row * FLOAT, sums, sums_row, band, 1)
                    corner = f.let(out.data + (row * columns + first) * FLOAT)
                    turn(f, sums, band, width, corner, f.let(columns * FLOAT))
            f.finish()


def turn(f: Function, source: Int, rows: Int, columns: Int, target: Int, target_row: Int) -> None:
    """Copy a packed matrix's transpose. Its sides are multiples of four."""
    source_row = f.let(columns * FLOAT)
    with f.count(0, columns, LANES) as column, f.count(0, rows, LANES) as row:
        block = transposed(f, f.let(source + row * source_row + column * FLOAT), source_row)
        place = f.let(target + column * target_row + row * FLOAT)
        for line, vector in enumerate(block):
            f.store(place + target_row * line, vector)
