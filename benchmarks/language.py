"""SmolLM2 in the lesson's worker, beside ONNX Runtime Web: one browser, one thread each.

Scoring is one step of the search: a batch of candidates, after a question that was read before.
Everyone gets a warm-up, then the runners take turns. Times are medians.
"""

import argparse
import statistics
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from gibbon.arrays import Array
from gibbon.models.smollm import LanguageModel
from gibbon.nn.layers import Layer, Sequential
from gibbon.nn.quantised import Quantised
from gibbon_tools import supplies
from gibbon_tools.site import Files
from harness import heap_megabytes, lesson, lesson_worker, run_python, serving
from peers import language_jobs
from peers.graphs import exported
from peers.language_jobs import CANDIDATES, LENGTH, PREFIX, REPLY, LanguageJobs
from peers.peak import peak_gigaflops
from peers.work import hand_over, peer_files, stored, time_peer

FORMS = {"float32": False, "int8": True}


def scoring_flops(model: LanguageModel) -> int:
    """Only the products with weights count, and only at the positions that need them."""

    def weights(*layers: Layer) -> int:
        return sum(layer.whole.size for layer in layers if isinstance(layer, Quantised))

    products = weights(model.embedding)
    for block in model.learned:
        positions = 1 if block is model.learned[-1] else LENGTH
        products += LENGTH * weights(*block.before) + positions * weights(block.after, *block.alone)
    return 2 * CANDIDATES * products


def work_files(jobs: LanguageJobs, expected: Array) -> Files:
    model, x = jobs.model, jobs.model.embed(jobs.candidates)
    chain = Sequential([*model.blocks(jobs.past, last=1), model.head])
    graphs = {f"{form}.onnx": exported(chain, x, int8=int8) for form, int8 in FORMS.items()}
    return graphs | stored({"graphs": {form: {"input": x, "expected": expected} for form in FORMS}})


def ours(page: Page, job: str) -> float:
    return float(run_python(page, f"jobs.timed({job!r})"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = range(parser.parse_args().rounds)

    packed = supplies.read("smollm2")
    native = LanguageJobs(packed)
    expected, flops = native.score(), scoring_flops(native.model)
    files = peer_files() | work_files(native, expected)
    with lesson("?chapters=opening") as page, serving(files) as address:
        assert page.context.browser
        print(f"Chromium {page.context.browser.version}")
        hand_over(page, {"smollm2": packed, "expected": expected.tobytes()})
        run_python(page, Path(language_jobs.__file__).read_text())
        run_python(page, "jobs = LanguageJobs(given['smollm2'])")
        reference = "np.frombuffer(given['expected'], np.float32)"
        our_error = run_python(page, f"abs(jobs.score().ravel() - {reference}).max()")
        rivals = page.context.browser.new_page()
        rivals.goto(address)
        peak = peak_gigaflops(rivals)

        def our_lap() -> list[float] | None:
            return [ours(page, "score"), our_error]

        runners = {"ours": our_lap} | {
            f"ONNX Runtime Web, {form}": partial(time_peer, rivals, "onnx.js", form)
            for form in FORMS
        }
        _, *laps = [{name: run() or [] for name, run in runners.items()} for _ in (0, *rounds)]
        medians = {name: statistics.median(lap[name][0] for lap in laps) for name in runners}
        print(f"\nScoring {CANDIDATES} candidates of {LENGTH} tokens after {PREFIX} others")
        print(f"({flops / 1e9:.1f} GFLOP; this processor's float32 peak is {peak:.1f} GFLOP/s)")
        for name, median in medians.items():
            rate, ratio = flops / median / 1e6, median / medians["ours"]
            print(
                f"  {name:<26}{median:7.0f} ms {rate:5.1f} GFLOP/s {rate / peak:5.0%} of peak"
                f"{ratio:6.2f} × our time   worst logit's error {laps[-1][name][1]:.2g}"
            )

        shortlist, reply = (
            statistics.median(ours(page, job) for _ in rounds) for job in ("shortlist", "reply")
        )
        print(f"\nThe gradient on one candidate, and every swap's promise: {shortlist:.0f} ms")
        print(f"A reply: {1000 * REPLY / reply:.1f} tokens a second")
        print(f"The worker's memory at its peak: {heap_megabytes(lesson_worker(page)):.0f} MB")


if __name__ == "__main__":
    main()
