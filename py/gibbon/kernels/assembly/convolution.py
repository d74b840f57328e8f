"""Depthwise 3 × 3 convolution, and its backward pass: the same walk, with the flow reversed."""

from itertools import product

from gibbon.kernels.assembly.calling import Builtin
from gibbon.kernels.assembly.wat import FLOAT, VECTOR, Function, multiply_add


def pixel_function(*, backward: bool, relaxed: bool) -> Function:
    """All the channels of one output pixel, given the addresses of its nine inputs."""
    f = Function(f"pixel_{'backward' if backward else 'forward'}", 13)
    *taps, output, weights, bias, pixel_bytes = f.parameters
    with f.count(0, pixel_bytes, VECTOR) as channel:
        value = f.let(((output if backward else bias) + channel).vector())
        weight = f.let(weights + channel)
        for tap in taps:
            place = f.let(tap + channel)
            if backward:
                f.store(
                    place, multiply_add(value, weight.vector(), place.vector(), relaxed=relaxed)
                )
            else:
                f.set(value, multiply_add(place.vector(), weight.vector(), value, relaxed=relaxed))
            f.set(weight, weight + pixel_bytes)
        if not backward:
            f.store(output + channel, value)
    return f


def walk(
    name: str, pixel: Function, *, has_bias: bool = False, shared_weights: bool = True
) -> Function:
    """Visit every output pixel. Taps that fall off the picture point at a spare pixel.

    Weights that are not shared are laid out as the outputs are, and each pixel gets its own.
    """
    f = Builtin(name, 5 + has_bias)
    inputs, outputs, weights, spare, stride_argument = f.arguments[:5]
    bias = f.let(f.arguments[-1].data) if has_bias else 0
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
        f.call(pixel, *taps, output, own, bias, pixel_bytes)
        f.set(output, output + pixel_bytes)
    return f


def depthwise_functions(*, relaxed: bool) -> list[Function]:
    forward = pixel_function(backward=False, relaxed=relaxed)
    backward = pixel_function(backward=True, relaxed=relaxed)
    return [
        forward,
        backward,
        walk("depthwise", forward, has_bias=True),
        walk("depthwise_backward", backward),
    ]
