"""Copies a product's right matrix into panels of a few columns, so its strides stop mattering."""

from collections.abc import Iterator
from contextlib import contextmanager

from gibbon.kernels.assembly.calling import Argument, Builtin
from gibbon.kernels.assembly.wat import FLOAT, VECTOR, Function, Int, constant, integer, transposed
from gibbon.kernels.primitives import LANES

BAND = 8  # rows copied at a time: few enough that the processor sees each one's next bytes coming


def packer(width: int) -> Function:
    """Copy rows of up to `width` strided floats, padding each with zeros."""
    f = Function(f"pack_{width}", 6)
    target, source, rows, columns, row_stride, column_stride = f.parameters
    whole = f.let(integer(width - 1) < columns)
    end = f.let(target + rows * (width * FLOAT))
    vectors = range(0, width * FLOAT, VECTOR)

    @contextmanager
    def each_row(condition: Int) -> Iterator[Int]:
        with f.when(condition), f.count(target, end, width * FLOAT) as row:
            yield row
            f.set(source, source + row_stride)

    with (
        f.when(whole & row_stride.equals(FLOAT)),
        f.repeat_while(target + (LANES - 1) * width * FLOAT < end),
    ):
        with f.count(0, width, LANES) as first:
            block = transposed(f, f.let(source + column_stride * first), column_stride)
            for line, vector in enumerate(block):
                f.store(target + first * FLOAT, vector, line * width * FLOAT)
        f.set(source, source + VECTOR)
        f.set(target, target + width * VECTOR)
    with each_row(whole & column_stride.equals(FLOAT)) as row:
        for offset in vectors:
            f.store(row, source.vector(offset), offset)
    with each_row(whole & column_stride.apply("ne", FLOAT)) as row:
        place = f.let(source)
        for column in range(width):
            f.store(row, place.word(), column * FLOAT)
            f.set(place, place + column_stride)
    with each_row(whole.equals(0)) as row:
        for offset in vectors:
            f.store(row, constant(0), offset)
        with f.count(0, columns) as index:
            f.store(row + index * FLOAT, (source + column_stride * index).word())
    return f


def pack_panels(f: Builtin, width: int, b: Argument, bias: Argument, panels: Int) -> Function:
    """Each panel is one row of bias, then `depth` rows of b. Gives the function that it calls."""
    pack, depth, columns = packer(width), f.let(b.shape(0)), f.let(b.shape(1))
    has_bias = f.let(bias.pointer.apply("ne", f.none))
    panel_bytes = f.let((depth + 1) * (width * FLOAT))
    with f.count(0, columns, width) as column:
        panel, left = panels + panel_bytes * column.apply("div_u", width), columns - column
        f.call(pack, panel, bias.data + column * FLOAT, 1, left * has_bias, 0, FLOAT)
    # Follow b's own order in memory: a band of rows at a time, unless it is transposed.
    band = f.let(b.stride(1).equals(FLOAT).choose(BAND, depth))
    with f.count(0, depth, band) as row:
        target = f.let(panels + (row + 1) * (width * FLOAT))
        rows = f.let((depth - row).at_most(band))
        with f.count(0, columns, width) as column:
            source = b.data + row * b.stride(0) + column * b.stride(1)
            f.call(pack, target, source, rows, columns - column, b.stride(0), b.stride(1))
            f.set(target, target + panel_bytes)
    return pack
