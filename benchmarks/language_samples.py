"""How long each sample question takes to fall in the page, from the start of its worker."""

import statistics
import time

from gibbon.chapters.language.settings import QUESTIONS
from gibbon_tools.site.assembly import assemble
from harness import WAIT_MS, chromium, serving

OUTCOME = """#language .sentence[data-spec*='["sentence"]']:not(:empty)"""


def main() -> None:
    times: list[float] = []
    with serving(assemble().files) as address, chromium() as browser:
        page = browser.new_page(service_workers="block")
        page.set_default_timeout(WAIT_MS)
        for _, question, answer in QUESTIONS:
            settings = f"language.question={question}&language.answer={answer}"
            page.goto(f"{address}part-two.html?chapters=language&{settings}#language")
            if not times:
                page.locator("[data-action=fetch]:visible").first.click()
            page.wait_for_selector("#language[data-state=running]", state="attached")
            started = time.perf_counter()
            outcome = page.wait_for_selector(OUTCOME, state="attached")
            times.append(time.perf_counter() - started)
            print(f"{times[-1]:5.1f} s  {outcome and outcome.text_content()}", flush=True)
    print(f"Median: {statistics.median(times):.1f} s")


if __name__ == "__main__":
    main()
