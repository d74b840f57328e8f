"""Times every widget in Chromium: its start, its dials, the main thread and the workers' memory.

    python benchmarks/widgets.py [--copy] [--slow-cpu] [--slow-network] [--large] [CHAPTER ...]

Chapters run in the lesson's order, so later ones find the networks that earlier ones trained. A
delay runs from a dial's input event until the new pixels or numbers are in the page; the screen
shows them at its next refresh. The whole lesson is on the page, with the dial in view.

drag   a move in every frame that follows a paint
busy   the same, while the worker runs a long attack for another chapter
tap    a move every 100 to 200 ms, so each lands in the middle of the last one's work
done   from the end of a drag until the last figure is complete

The chapters that wait for a download take minutes, so they run only with --large or by name. Last
come the longest main-thread tasks of presenter mode. Browsers report only tasks of over 50 ms.
"""

import argparse
import json
import os
import signal
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

from gibbon import chapters
from gibbon.lab.settings import downloads_of, experiment_settings
from gibbon_tools.site import models
from gibbon_tools.site.assembly import Site, assemble
from harness import WAIT_MS, chromium, heap_megabytes, serving

STOPWATCH = Path(__file__).with_suffix(".js")
MANNERS = ("drag", "busy", "tap")
LARGE = [name for name in chapters.experiments() if downloads_of(name) and name != "photo"]
TEN_MEGABITS = {"downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8, "latency": 20}


@contextmanager
def quarter_speed(browser: Browser) -> Iterator[None]:
    """Freeze the page's processes three milliseconds in four: DevTools' throttle spares workers."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [process["id"] for process in processes if process["type"] == "renderer"]
    finished = threading.Event()

    def stutter() -> None:
        while not finished.is_set():
            for order, seconds in ((signal.SIGSTOP, 0.003), (signal.SIGCONT, 0.001)):
                for renderer in renderers:
                    os.kill(renderer, order)
                time.sleep(seconds)

    thread = threading.Thread(target=stutter)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def percentile_95(delays: list[float]) -> float:
    return statistics.quantiles(delays, n=20, method="inclusive")[-1]


def saved_copy(site: Site, folder: str, large: bool) -> str:
    """The single file's address."""
    held = [models.by_name(name) for name in models.EVERY] if large else []
    copy = Path(folder, "lesson.html")
    copy.write_bytes(site.single_file({name: one[name] for one in held for name in one}))
    return copy.as_uri()


def saving_png(page: Page, chapter: str) -> float:
    """The longest task while each of a finished chapter's panels is saved."""
    page.evaluate("stopwatch.longestTask()")
    for button in page.locator(f"#{chapter}[data-state=done] [data-action=save_png]").all():
        with page.expect_download():
            button.dispatch_event("click")
        page.wait_for_timeout(120)  # Chromium drops a page's eleventh download in a second
    return float(page.evaluate("stopwatch.longestTask()"))


def presenting(page: Page, steps: int) -> dict[str, float]:
    """The longest task of entering presenter mode, of any one step, and of leaving."""

    def after(key: str) -> float:
        page.keyboard.press(key)
        page.wait_for_selector("html:not([data-fitting], [data-folded])", state="attached")
        return float(page.evaluate("stopwatch.longestTask()"))

    page.evaluate("scrollTo(0, 0)")
    page.focus("#present")
    page.wait_for_timeout(500)
    page.evaluate("stopwatch.longestTask()")
    return {
        "enter": after("Enter"),
        "step": max(after("PageDown") for _ in range(steps)),
        "leave": after("Escape"),
    }


def task_text(milliseconds: float) -> str:
    return f"{milliseconds:.0f}" if milliseconds else "<50"


def measure(page: Page, chapter: str, moves: int) -> dict[str, Any]:
    large = chapter in LARGE
    times = page.evaluate("start => stopwatch.start(...start)", [chapter, large]) or {}
    state = page.get_attribute(f"#{chapter}", "data-state")
    if state == "error":
        raise SystemExit(f"{chapter}: {page.inner_text(f'#{chapter} .status .message')}")
    starting = page.evaluate("stopwatch.longestTask()")
    saving, dials = saving_png(page, chapter), {}
    page.locator(f"#{chapter} .more").evaluate_all("all => all.map(one => (one.open = true))")
    for dial in page.locator(f"#{chapter} input[type=range]:visible").all():
        name = dial.get_attribute("name") or "step"
        lengthy = large and name in experiment_settings(chapter)
        drag = "(dial, how) => stopwatch.drag(dial, ...how)"
        runs = {manner: dial.evaluate(drag, [moves, manner, lengthy]) for manner in MANNERS}
        figures = {manner: percentile_95(run["delays"]) for manner, run in runs.items()}
        dials[name] = {
            "median": statistics.median(runs["drag"]["delays"]),
            **figures,
            "done": runs["drag"]["finished"],
        }
    page.locator(f"#{chapter} [data-action=stop]").evaluate_all("all => all[0]?.click()")
    return {
        "chapter": chapter,
        **times,
        "longest_task": max(starting, page.evaluate("stopwatch.longestTask()")),
        "save_png": saving,
        "heaps": [heap_megabytes(worker) for worker in page.workers],
        "dials": dials,
    }


def line(row: dict[str, Any]) -> str:
    start = [f"{row[key]:,.0f}" if key in row else "-" for key in ("first_paint", "done")]
    tasks = f"{task_text(row['longest_task']):>14}{task_text(row['save_png']):>10}"
    heaps = "+".join(f"{heap:.0f}" for heap in row["heaps"])
    dials = "".join(
        f"\n  {name:<66}" + "".join(f"{figure:7.1f}" for figure in figures.values())
        for name, figures in row["dials"].items()
    )
    return f"{row['chapter']:<10}{start[0]:>12}{start[1]:>9}{tasks} {heaps:>12}{dials}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("chapters", nargs="*", help="only these chapters")
    parser.add_argument("--copy", action="store_true", help="the single file, opened from disk")
    parser.add_argument("--slow-cpu", action="store_true", help="at a quarter speed (POSIX only)")
    parser.add_argument("--slow-network", action="store_true", help="over a 10 Mbit/s link")
    parser.add_argument("--large", action="store_true", help=f"also {', '.join(LARGE)}")
    parser.add_argument("--slides", type=int, default=60, help="steps of presenter mode")
    parser.add_argument("--moves", type=int, default=40, help="moves of each dial (default 40)")
    parser.add_argument("--json", action="store_true", help="one JSON object a line")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    site = assemble()
    wanted = options.chapters or {*chapters.names()} - {*([] if options.large else LARGE)}
    with ExitStack() as stack:
        if options.copy:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            address = saved_copy(site, folder, any(name in wanted for name in LARGE))
        else:
            address = stack.enter_context(serving(site.files)) + "all.html"
        browser = stack.enter_context(chromium())
        page = browser.new_page(service_workers="block")
        page.set_default_timeout(WAIT_MS)
        page.add_init_script(path=STOPWATCH)
        if options.slow_network:
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", {"offline": False, **TEN_MEGABITS})
        page.goto(address, wait_until="commit")
        if options.slow_cpu:
            stack.enter_context(quarter_speed(browser))
        page.wait_for_selector("html[data-page=live]", state="attached")
        page.evaluate("stopwatch.longestTask()")  # Starting Python is the start-up benchmark's.

        names = page.eval_on_selector_all(".chapter[data-state]", "all => all.map(one => one.id)")
        if not options.json:
            print("Milliseconds and megabytes. The opening's times include waiting for numpy.")
            print("Dials give the median delay of a drag, then 95th percentiles.")
            dial_heads = "".join(f"{head:>7}" for head in ("median", *MANNERS, "done"))
            print(
                f"chapter    first paint     done  longest task  Save PNG worker heaps{dial_heads}"
            )
        for name in names:
            if name in wanted:
                row = measure(page, name, options.moves)
                print(json.dumps(row) if options.json else line(row), flush=True)
        tasks = presenting(page, options.slides)
        words = ", ".join(f"{name} {task_text(task)}" for name, task in tasks.items())
        print(json.dumps(tasks) if options.json else f"Presenter mode, longest task: {words}")


if __name__ == "__main__":
    main()
