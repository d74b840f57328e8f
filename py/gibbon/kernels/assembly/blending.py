"""The camera's blend of four pixels, and its backward pass: one walk, with the flow reversed."""

from gibbon.kernels.assembly.calling import Builtin
from gibbon.kernels.assembly.wat import FLOAT, Function, constant, multiply_add
from gibbon.kernels.primitives import CORNERS


def picture_function(*, backward: bool, relaxed: bool) -> Function:
    """Every blend of one picture. SIMD cannot gather, so this works a float at a time."""
    f = Function(f"blend_picture_{'backward' if backward else 'forward'}", 7)
    pixels, blends, places, shares, last_place, row_bytes, pixel_bytes = f.parameters
    with f.count(0, row_bytes, FLOAT) as offset:
        corners = []
        for corner in range(CORNERS):
            at = f.let(offset + row_bytes * corner)
            inside = f.let((places + at).word()).at_most(last_place)
            corners.append((f.let(pixels + inside * pixel_bytes), f.let((shares + at).splat())))
        with f.count(0, pixel_bytes, FLOAT) as channel:
            blend = f.let((blends + channel).splat() if backward else constant(0))
            for pixel, share in corners:
                address = pixel + channel
                if backward:
                    total = multiply_add(blend, share, address.splat(), relaxed=relaxed)
                    f.store(address, total.first_lane())
                else:
                    f.set(blend, multiply_add(address.splat(), share, blend, relaxed=relaxed))
            if not backward:
                f.store(blends + channel, blend.first_lane())
        f.set(blends, blends + pixel_bytes)
    return f


def walk(name: str, one_picture: Function) -> Function:
    f = Builtin(name, 4)
    pixels, blends, places, shares = f.arguments
    pixel_bytes = f.let(pixels.shape(2) * FLOAT)
    with f.count(0, pixels.shape(0)) as picture:
        starts = [each.data + picture * each.shape(1) * pixel_bytes for each in (pixels, blends)]
        sizes = pixels.shape(1) - 1, blends.shape(1) * FLOAT, pixel_bytes
        f.call(one_picture, *starts, places.data, shares.data, *sizes)
    return f


def blend_functions(*, relaxed: bool) -> list[Function]:
    forward = picture_function(backward=False, relaxed=relaxed)
    backward = picture_function(backward=True, relaxed=relaxed)
    return [forward, backward, walk("blend", forward), walk("blend_backward", backward)]
