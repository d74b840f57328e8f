"""Every experiment at its defaults, through each interface: a Markdown table of milliseconds.

Columns run the lesson in order, so later chapters find the networks that earlier ones trained.
The exception is the command line, where each run starts Python and trains for itself.
The chapters that wait for a download take minutes, so they run only with --large.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gibbon import chapters
from gibbon_tools.run import ELSEWHERE
from gibbon_tools.site.assembly import assemble
from harness import lesson, run_python, serving
from other_browsers import BROWSERS, Tab, tab
from widgets import LARGE, percentile_95, saved_copy

OUTLINE = Path(__file__).parents[1] / "index.html"
IN_ORDER = re.findall(r"(\w+)/prose\.html", OUTLINE.read_text("utf-8"))
NAMES = sorted(set(chapters.experiments()) - {*ELSEWHERE, *LARGE}, key=IN_ORDER.index)
STOPWATCH = Path(__file__).with_name("widgets.js").read_text()
DIAL = "bench's ε dial, 95th percentile"
EMBED = "`bench` embedded, from a cold start"
UNTIL_DONE = """(async () => {
  while (!document.querySelector("#bench[data-state=done]"))
    await new Promise(go => setTimeout(go, 20));
  return performance.now();
})()"""
DRAG_EPSILON = "window.stopwatch.drag(document.querySelector('#bench [name=epsilon]'), 100, 'drag')"
TIMED = f"""
import time, gibbon
gibbon.lab.shared.lab_for.cache_clear()
times = {{}}
for name in {NAMES}:
    start = time.perf_counter()
    gibbon.run(name)
    times[name] = (time.perf_counter() - start) * 1000
"""

Times = dict[str, float]


def by_import() -> Times:
    names: dict[str, Times] = {}
    exec(TIMED, names)
    return names["times"]


def by_command(large: list[str]) -> Times:
    times = {}
    for name in NAMES + large:
        start = time.perf_counter()
        command = [sys.executable, "-m", "gibbon_tools", "run", name, "--json"]
        subprocess.run(command, check=True, capture_output=True)
        times[name] = (time.perf_counter() - start) * 1000
    return times


def in_worker(simd: bool) -> Times:
    with lesson("?chapters=opening") as page:
        switch = f"import gibbon.kernels; gibbon.kernels.use_simd({simd})"
        times: Times = run_python(page, f"{switch}{TIMED}times")
        return times


def embedded(browser: str, address: str) -> float:
    with tab(browser) as page:
        page.goto(f"{address}?embed=bench")
        return float(page.evaluate(UNTIL_DONE))


def time_large(page: Tab, name: str) -> Times:
    """This includes the download. It can outlast the time that a browser allows one script."""
    page.evaluate(
        f"void window.stopwatch.start('{name}', true).then(t => (window.{name}Times = t))"
    )
    while not (times := page.evaluate(f"window.{name}Times")):
        time.sleep(1)
    return dict(times)


def on_page(browser: str, address: str, large: list[str]) -> Times:
    """From each widget's start to its finished figure. The opening is timed from a new seed."""
    with tab(browser) as page:
        page.goto(address)
        while not page.evaluate("!!document.querySelector('#opening[data-state=done]')"):
            time.sleep(0.2)
        page.evaluate(f"window.eval({STOPWATCH!r})")
        page.evaluate("window.stopwatch.reseed(2)")
        timed = {
            name: page.evaluate(f"window.stopwatch.start('{name}')") for name in [*NAMES, "photo"]
        }
        drag = page.evaluate(DRAG_EPSILON)
        timed |= {name: time_large(page, name) for name in large}
    done = {name: times["done"] for name, times in timed.items() if times}
    return done | {DIAL: percentile_95(drag["delays"]), EMBED: embedded(browser, address)}


def main() -> None:
    parser = argparse.ArgumentParser(description=f"{__doc__} WebKit needs xvfb-run.")
    others = ["import", "command", "worker", "plain-numpy"]
    parser.add_argument("--only", choices=[*others, *BROWSERS, "saved-copy"], action="append")
    parser.add_argument("--large", action="store_true", help=f"also {', '.join(LARGE)}")
    options = parser.parse_args()
    site, large = assemble(), LARGE if options.large else []
    with serving(site.files) as address, tempfile.TemporaryDirectory() as folder:
        columns: dict[str, Callable[[], Times]] = {
            "import": by_import,
            "command": partial(by_command, large),
            "worker": partial(in_worker, True),
            "plain-numpy": partial(in_worker, False),
            **{name: partial(on_page, name, f"{address}all.html", large) for name in BROWSERS},
            "saved-copy": lambda: on_page("chromium", saved_copy(site, folder, bool(large)), large),
        }
        table = {name: columns[name]() for name in options.only or columns}

    for times in table.values():
        times["all the above"] = sum(times.get(name, 0) for name in NAMES)
    print(f"| | {' | '.join(table)} |\n|---{'|--:' * len(table)}|")
    for name in [*NAMES, "all the above", "photo", *large, DIAL, EMBED]:
        cells = (f"{times[name]:,.0f}" if name in times else "" for times in table.values())
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
