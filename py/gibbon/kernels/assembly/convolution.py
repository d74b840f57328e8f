"""Depthwise 3 × 3 convolution, and the walk over patches that its backward pass and pools share."""

from itertools import product

from gibbon.kernels.assembly.calling import Argument, Builtin
from gibbon.kernels.assembly.wat import (
    FLOAT,
    VECTOR,
    Function,
    Int,
    Vector,
    multiply_add,
    operation,
)
from gibbon.kernels.primitives import SLIDING_STRIDES

RUN = 16  # columns that stay in the nearest cache until every channel is done


def slide(stride: int, *, relaxed: bool) -> Function:
    """The outputs that are centred on columns `first` to `last` of three rows.

    Four channels' weights stay in registers, and each input is read once for all its outputs.
    """
    f = Function(f"slide_{stride}", 12)
    *rows, output, weights, bias, pixel, first, last, width, low, high = f.parameters
    floor, ceiling = (f.let(Argument(bound).as_vector()) for bound in (low, high))
    end = f.let(last.at_most(width - 1) * pixel)  # of the centres with a column to their right

    def clipped(x: Vector) -> Vector:
        return f.let(operation("f32x4.pmin", operation("f32x4.pmax", x, floor), ceiling))

    with f.count(0, pixel, VECTOR) as channel:
        factors = [f.let((weights + channel + pixel * tap).vector()) for tap in range(9)]
        start, target = f.let((bias + channel).vector()), f.let(output + channel)
        this, following, centre = f.let(start), f.let(start), f.let(first * pixel + channel)

        def add_column(offset: Int, sums: dict[int, Vector]) -> None:
            """Add one column of inputs to some sums, each through its own column of the filter."""
            for down, row in enumerate(rows):
                x = clipped((row + offset).vector())
                for across, total in sums.items():
                    weight = factors[3 * down + across]
                    f.set(total, multiply_add(x, weight, total, relaxed=relaxed))

        with f.when(first):
            add_column(centre - pixel, {0: this})
        add_column(centre, {1: this} | ({0: following} if stride == 1 else {}))
        with f.repeat_while(centre < end):
            done = f.let(this)
            f.set(this, following)
            f.set(following, start)
            f.set(centre, centre + pixel)
            add_column(centre, {2: done} | ({1: this, 0: following} if stride == 1 else {0: this}))
            f.store(target, clipped(done))
            f.set(target, target + pixel)
            if stride == 2:
                f.set(centre, centre + pixel)
                with f.when(centre < last * pixel):
                    add_column(centre, {1: this})
        with f.when(centre < last * pixel):
            f.store(target, clipped(this))
    return f


def depthwise(*, relaxed: bool) -> list[Function]:
    """A row that falls off the picture is a spare one, of zeros."""
    f = Builtin("depthwise", 8)
    slides = {stride: slide(stride, relaxed=relaxed) for stride in SLIDING_STRIDES}
    inputs, outputs, weights, spare, stride_argument, bias, low, high = f.arguments
    height, width = f.let(inputs.shape(1)), f.let(inputs.shape(2))
    pixel, output = f.let(inputs.shape(3) * FLOAT), f.let(outputs.data)
    for stride, run in slides.items():
        with (
            f.when(stride_argument.as_integer().equals(stride)),
            f.count(0, inputs.shape(0)) as picture,
            f.count(0, height, stride) as row,
            f.count(0, width, RUN) as first,
        ):
            last = f.let((first + RUN).at_most(width))
            rows = [
                (row + down < height).choose(
                    inputs.data + (picture * height + row + down) * width * pixel, spare.data
                )
                for down in (-1, 0, 1)
            ]
            span = pixel, first, last, width
            f.call(run, *rows, output, weights.data, bias.data, *span, low.pointer, high.pointer)
            f.set(output, output + (last - first + (stride - 1)).apply("div_u", stride) * pixel)
    return [f, *slides.values()]


def scatter(*, relaxed: bool) -> Function:
    """Hand one output pixel's gradient back, given the addresses of its nine inputs."""
    f = Function("scatter_pixel", 12)
    *taps, output, weights, pixel_bytes = f.parameters
    with f.count(0, pixel_bytes, VECTOR) as channel:
        value, weight = f.let((output + channel).vector()), f.let(weights + channel)
        for tap in taps:
            place = f.let(tap + channel)
            f.store(place, multiply_add(value, weight.vector(), place.vector(), relaxed=relaxed))
            f.set(weight, weight + pixel_bytes)
    return f


def walk(name: str, pixel: Function, *, shared_weights: bool = True) -> Function:
    """Visit every output pixel. Taps that fall off the picture point at a spare pixel.

    Weights that are not shared are laid out as the outputs are, and each pixel gets its own.
    """
    f = Builtin(name, 5)
    inputs, outputs, weights, spare, stride_argument = f.arguments
    height, width = f.let(inputs.shape(1)), f.let(inputs.shape(2))
    pixel_bytes = f.let(inputs.shape(3) * FLOAT)
    stride = f.let(stride_argument.as_integer())
    output, outside = f.let(outputs.data), f.let(spare.data)
    with (
        f.count(0, inputs.shape(0)) as picture,
        f.count(0, height, stride) as row,
        f.count(0, width, stride) as column,
    ):
        centre = f.let(inputs.data + ((picture * height + row) * width + column) * pixel_bytes)
        taps = [
            ((row + down < height) & (column + across < width)).choose(
                centre + (width * down + across) * pixel_bytes, outside
            )
            for down, across in product((-1, 0, 1), repeat=2)
        ]
        own = weights.data if shared_weights else weights.data + (output - outputs.data)
        f.call(pixel, *taps, output, own, pixel_bytes)
        f.set(output, output + pixel_bytes)
    return f


def depthwise_functions(*, relaxed: bool) -> list[Function]:
    backward = scatter(relaxed=relaxed)
    return [*depthwise(relaxed=relaxed), backward, walk("depthwise_backward", backward)]
