"""Long jobs on one core and on all of them, with each worker's memory.

Each job runs in a new profile, from the press of its button to its last figure. The browser is told
that it has one core, or left alone. The results must be the same.
"""

import argparse
import os
import time
from typing import Any, NamedTuple

from playwright.sync_api import Browser

from gibbon_tools.site.assembly import assemble
from harness import chromium, heap_megabytes, serving

JOBS = {
    "patch": "",
    "surrogate": "",
    "surrogate, aimed": "&surrogate.aim=on&surrogate.aim_steps=40",
    "language": "&language.question=What is the capital of Spain?&language.answer=Berlin",
}
RESULT = """section => [...section.querySelectorAll("output[data-value], .sentence")]
  .map(each => each.dataset.value ?? each.textContent)"""
START = "[data-action=fetch]:visible, .stage [data-action=run]:visible"
LONGEST_MS = 600_000


class Lap(NamedTuple):
    seconds: float
    heaps: list[int]
    result: Any


def lap(browser: Browser, address: str, job: str, cores: int, lose_one: bool) -> Lap:
    chapter = job.partition(",")[0]
    with browser.new_context(service_workers="block") as context:
        context.set_default_timeout(LONGEST_MS)
        context.add_init_script(
            f"Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: {cores} }})"
        )
        page = context.new_page()
        page.goto(f"{address}part-two.html?chapters={chapter}{JOBS[job]}#{chapter}")
        page.wait_for_selector("html[data-engine=ready]", state="attached")
        section = page.locator(f"#{chapter}")
        section.locator(START).first.click()
        started = time.perf_counter()
        page.wait_for_selector(f"#{chapter}[data-state=running]", state="attached")
        if lose_one:
            page.wait_for_timeout(9000)
            page.workers[-1].evaluate("setTimeout(close)")
        page.wait_for_selector(f"#{chapter}[data-state=done]", state="attached")
        seconds = time.perf_counter() - started
        heaps = [round(heap_megabytes(worker)) for worker in page.workers[1:]]
        return Lap(seconds, heaps, section.evaluate(RESULT))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--cores", type=int, default=os.cpu_count(), help="to tell the browser")
    parser.add_argument("--lose-one", action="store_true", help="kill an extra worker partway")
    options = parser.parse_args()
    print("| Job | One core, s | All, s | Gain | Workers' heaps, MB |\n|---|--:|--:|--:|---|")
    with serving(assemble().files) as address, chromium() as browser:
        for job in options.jobs:
            alone = lap(browser, address, job, 1, lose_one=False)
            shared = lap(browser, address, job, options.cores, options.lose_one)
            assert shared.result == alone.result, (alone.result, shared.result)
            times = f"{alone.seconds:.1f} | {shared.seconds:.1f}"
            gain = alone.seconds / shared.seconds
            print(f"| {job} | {times} | {gain:.2f} × | {shared.heaps} |", flush=True)


if __name__ == "__main__":
    main()
