"""Max pooling and its backward pass, on the walk over 3 × 3 patches."""

from gibbon.kernels.assembly.convolution import walk
from gibbon.kernels.assembly.wat import VECTOR, Function, Vector, constant


def keep_largest() -> Function:
    f = Function("pool_pixel_forward", 12)
    *taps, output, winners, pixel_bytes = f.parameters
    with f.count(0, pixel_bytes, VECTOR) as channel:
        best, winner = f.let((taps[0] + channel).vector()), f.let(constant(0))
        for place, tap in enumerate(taps[1:], start=1):
            rival = f.let((tap + channel).vector())
            wins = f"(f32x4.gt {rival} {best})"
            f.set(winner, Vector(f"(v128.bitselect {constant(place)} {winner} {wins})"))
            f.set(best, Vector(f"(f32x4.pmax {best} {rival})"))
        f.store(output + channel, best)
        f.store(winners + channel, winner)
    return f


def pay_winner() -> Function:
    f = Function("pool_pixel_backward", 12)
    *taps, output, winners, pixel_bytes = f.parameters
    with f.count(0, pixel_bytes, VECTOR) as channel:
        gradient, winner = f.let((output + channel).vector()), f.let((winners + channel).vector())
        for place, tap in enumerate(taps):
            share = f"(v128.and {gradient} (f32x4.eq {winner} {constant(place)}))"
            f.store(tap + channel, Vector(f"(f32x4.add {(tap + channel).vector()} {share})"))
    return f


def pooling_functions(*, relaxed: bool) -> list[Function]:
    pixels = {"max_pool": keep_largest(), "max_pool_backward": pay_winner()}
    walks = [walk(name, pixel, shared_weights=False) for name, pixel in pixels.items()]
    return [*pixels.values(), *walks]
