"""The matrix product for a left matrix that is largely zeros, as one is after a ReLU.

Each row's other numbers are listed first. Only they are multiplied, and in the usual order, so
a finite right matrix gives the very sums of the dense product.
"""

from gibbon.kernels.assembly.calling import Argument
from gibbon.kernels.assembly.wat import FLOAT, VECTOR, Function, Int, integer, multiply_add
from gibbon.kernels.primitives import LIST_DEPTH, LIST_ROWS

WIDTHS = (32, 48)  # columns summed at once, in eight or twelve registers; the wider is quicker
ENTRY = 2 * FLOAT  # a number, and where in a panel the row lies that it multiplies
ALL_BUT_SIGN = 0x7FFFFFFF
SAMPLES, SAMPLE_STRIDE = 64, 37
# Measured: listing a number takes as long as 12 dense multiply-adds, and a listed one 4/3 of one.
LISTING_COST = 12


def is_nonzero(bits: Int) -> Int:
    return (bits & ALL_BUT_SIGN).apply("ne", 0)


def sparse_width(f: Function, a: Argument, columns: Int) -> Int:
    """The width of panel to use, or 0 if a sample of `a` says that the dense product is quicker."""
    width, rows, depth = f.let(integer(0)), f.let(a.shape(0)), f.let(a.shape(1))
    for candidate in WIDTHS:
        f.set(width, columns.apply("rem_u", candidate).choose(width, candidate))
    chosen, nonzero = f.let(integer(0)), f.let(integer(0))
    with f.when((integer(0) < width) & (integer(0) < rows * depth) & a.stride(1).equals(FLOAT)):
        with f.count(0, SAMPLES) as sample:
            row = (sample * rows).apply("div_u", SAMPLES)
            column = (sample * SAMPLE_STRIDE).apply("rem_u", depth)
            bits = (a.data + row * a.stride(0) + column * FLOAT).word()
            f.set(nonzero, nonzero + is_nonzero(bits))
        sparse_cost = nonzero * columns * 4 + 3 * SAMPLES * LISTING_COST
        f.set(chosen, (sparse_cost < columns * (3 * SAMPLES)).choose(width, 0))
    return chosen


def lister(width: int) -> Function:
    """List columns `first` to `last` of some rows, less the zeros. A list's head holds its end."""
    f, panel_row = Function(f"list_{width}", 6), width * FLOAT
    entry, a, stride, rows, first, last = f.parameters
    with f.count(0, rows) as row:
        head, source = f.let(entry), f.let(a + row * stride + first * FLOAT)
        f.set(entry, entry + ENTRY)
        with f.count((first + 1) * panel_row, (last + 1) * panel_row, panel_row) as place:
            bits = f.let(source.word())
            f.store(entry, bits)
            f.store(entry, place, FLOAT)
            f.set(entry, entry + is_nonzero(bits) * ENTRY)  # no branch: a zero is overwritten
            f.set(source, source + FLOAT)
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


def sparse_product(width: int, *, relaxed: bool) -> list[Function]:
    """A block of `a` at a time, so that its lists and a panel's rows stay in the nearest cache."""
    f = Function(f"sparse_{width}", 8)
    listing, summing = lister(width), summer(width, relaxed=relaxed)
    a, stride, rows, depth, panels, out, out_row, lists = f.parameters
    with f.count(0, rows, LIST_ROWS) as row, f.count(0, depth, LIST_DEPTH) as first:
        band, last = f.let((rows - row).at_most(LIST_ROWS)), (first + LIST_DEPTH).at_most(depth)
        f.call(listing, lists, a + row * stride, stride, band, first, last)
        with f.count(0, out_row, width * FLOAT) as column:
            panel, target = panels + column * (depth + 1), out + row * out_row + column
            f.call(summing, lists, panel, target, out_row, band, first)
    return [f, listing, summing]
