"""The most that the browser can get from this processor: multiply-adds that never touch memory."""

from playwright.sync_api import Page
from wasmtime import wat2wasm

from gibbon.kernels.assembly.wat import Function, Vector, multiply_add

CHAINS = 12  # independent sums, enough to keep every arithmetic unit busy
ROUNDS = 5_000_000
TIMER = """async ([bytes, rounds]) => {
  const { spin } = (await WebAssembly.instantiate(new Uint8Array(bytes))).instance.exports;
  const times = [];
  for (let run = 0; run < 150; run++) {
    await new Promise((resume) => setTimeout(resume, 20));
    const start = performance.now();
    spin(rounds);
    times.push(performance.now() - start);
  }
  return Math.min(...times);
}"""


def peak_gigaflops(page: Page) -> float:
    f = Function("spin", 1)
    (rounds,) = f.parameters
    factor, *sums = (
        f.let(Vector(f"(f32x4.splat (f32.convert_i32_s {rounds + chain}))"))
        for chain in range(CHAINS + 1)
    )
    with f.count(0, rounds):
        for total in sums:
            f.set(total, multiply_add(factor, factor, total, relaxed=True))
    for total in sums:  # use every sum, or the compiler drops it
        f.set(factor, multiply_add(total, total, factor, relaxed=True))
    text = f.text('(export "spin")', factor.first_lane().text)
    milliseconds = page.evaluate(TIMER, [list(wat2wasm(f"(module {text})")), ROUNDS])
    return float(ROUNDS * CHAINS * 8 / milliseconds / 1e6)
