"""The matrix product for too few rows to repay panels: the right matrix is read where it lies.

The terms are added in the usual order, so a row's sums are the same in a batch of any size.
"""

from gibbon.kernels.assembly.calling import Argument, Builtin
from gibbon.kernels.assembly.wat import FLOAT, VECTOR, Function, constant, multiply_add, transposed
from gibbon.kernels.primitives import LANES


def adder(*, is_transposed: bool, relaxed: bool) -> Function:
    """Add four rows of b to one of the product, each times its own number of a."""
    f = Function(f"add_rows_{'transposed' if is_transposed else 'plain'}", 6)
    a, b, row_stride, column_stride, out, out_end = f.parameters
    lefts = [f.let(a.splat(row * FLOAT)) for row in range(LANES)]
    with f.count(out, out_end, VECTOR) as target:
        total = f.let(target.vector())
        rights = (
            transposed(f, b, column_stride)
            if is_transposed
            else [(b + row_stride * row).vector() for row in range(LANES)]
        )
        for left, right in zip(lefts, rights, strict=True):
            f.set(total, multiply_add(left, right, total, relaxed=relaxed))
        f.store(target, total)
        f.set(b, b + column_stride * LANES)
    return f


def thin_product(
    f: Builtin, a: Argument, b: Argument, bias: Argument, out: Argument, *, relaxed: bool
) -> list[Function]:
    """Finish the product if its shapes and strides suit. Gives the functions that it calls."""
    adders = [adder(is_transposed=each, relaxed=relaxed) for each in (False, True)]
    depth, out_row = f.let(a.shape(1)), f.let(b.shape(1) * FLOAT)
    fits = (depth.apply("or", b.shape(1)) & (LANES - 1)).equals(0) & a.stride(1).equals(FLOAT)
    for add_rows, along in zip(adders, (1, 0), strict=True):
        with f.when(fits & b.stride(along).equals(FLOAT)):
            with f.count(0, a.shape(0)) as row:
                target = f.let(out.data + row * out_row)
                with f.count(0, out_row, VECTOR) as column:
                    f.store(target + column, constant(0))
                    with f.when(bias.pointer.apply("ne", f.none)):
                        f.store(target + column, (bias.data + column).vector())
                with f.count(0, depth, LANES) as step:
                    left = a.data + row * a.stride(0) + step * FLOAT
                    right = b.data + step * b.stride(0), b.stride(0), b.stride(1)
                    f.call(add_rows, left, *right, target, target + out_row)
            f.finish()
    return adders
