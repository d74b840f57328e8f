"""Our kernels beside plain Pyodide numpy, TensorFlow.js, jax-js and ONNX Runtime Web.

One browser, one thread each. Everyone gets the same arrays and a warm-up, then the runners
take turns. Times are medians.
"""

import argparse
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from gibbon_tools import supplies
from harness import lesson, run_python, serving
from peers import jobs
from peers.peak import peak_gigaflops
from peers.work import PEERS, hand_over, peer_files, time_peer, work_files

WORK = {
    "train": "Train 576-64-4 (check: accuracy on the studied pictures)",
    "pgd": "PGD, 400 pictures × 40 steps (check: accuracy afterwards)",
    "photo_forward": "MobileNetV2, forward alone (check: top class)",
    "photo_step": "MobileNetV2, one attack step (check: share of pixels moved as ours were)",
    "resnet_forward": "ResNet-18, forward alone (check: top class)",
    "deit_forward": "DeiT-tiny, forward alone (check: top class)",
}

Runner = Callable[[str], list[float] | None]


def in_worker(page: Page, simd: bool, expression: str) -> list[float]:
    answer: list[float] = run_python(page, f"gibbon.kernels.use_simd({simd})\n{expression}")
    return answer


def race(runners: dict[str, Runner], job: str, rounds: int) -> None:
    entrants = {name: run for name, run in runners.items() if run(job) and run(job)}  # warm-up
    laps = [{name: run(job) or [] for name, run in entrants.items()} for _ in range(rounds)]
    medians = {name: statistics.median(lap[name][0] for lap in laps) for name in entrants}
    print(f"\n{WORK[job]}")
    for name, median in medians.items():
        ratio, check = median / medians["ours"], laps[-1][name][1]
        print(f"  {name:<18}{median:9.1f} ms {ratio:7.2f} × our time   check {check:.4g}")


def products(page: Page, peak: float) -> None:
    print(f"\nMatrix product, GFLOP/s (this processor's peak in WebAssembly: {peak:.1f})")
    for shape in jobs.SHAPES + jobs.UNTUNED_SHAPES:
        ours, plain = (
            statistics.median(in_worker(page, simd, f"[gigaflops{shape} for _ in range(3)]"))
            for simd in (True, False)
        )
        sides = " × ".join(map(str, shape))
        print(f"  {sides:<20}{ours:6.1f} {ours / peak:5.0%} of peak {ours / plain:6.1f} × numpy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", choices=[*WORK, "products"], action="append")
    options = parser.parse_args()

    files = peer_files() | work_files(jobs.Jobs(supplies.downloads()))
    with lesson("?chapters=opening") as page, serving(files) as address:
        assert page.context.browser
        print(f"Chromium {page.context.browser.version}")
        hand_over(page, {name: supplies.read(name) for name in ("cat", *jobs.FORWARD.values())})
        run_python(page, Path(jobs.__file__).read_text() + "\nimport gibbon.kernels")
        run_python(page, "jobs = Jobs(Downloads(given.get))")
        rivals = page.context.browser.new_page()
        rivals.goto(address)

        def ours(simd: bool, job: str) -> list[float]:
            return in_worker(page, simd, f"jobs.timed({job!r})")

        runners: dict[str, Runner] = {
            "ours": partial(ours, True),
            "plain numpy": partial(ours, False),
        }
        runners |= {name: partial(time_peer, rivals, script) for name, script in PEERS.items()}
        for job in options.only or ["products", *WORK]:
            if job == "products":
                products(page, peak_gigaflops(rivals))
            else:
                race(runners, job, options.rounds)


if __name__ == "__main__":
    main()
