"""Browser plumbing shared by the benchmarks and the tests."""

import atexit
import functools
import json
import os
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, Playwright, Worker, sync_playwright

from gibbon_tools.serve import SiteHandler, SiteServer
from gibbon_tools.site.assembly import assemble

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
WAIT_MS = 120_000
# The address bar's pop-ups cost a second for each new profile. The rest are those that Playwright
# switches off itself, and Chromium heeds only the last such list.
FEATURES_OFF = """WebUIOmniboxPopup WebUIOmniboxAimPopup
AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin ThirdPartyStoragePartitioning"""


@contextmanager
def serving(files: Mapping[str, bytes], handler: type[SiteHandler] = SiteHandler) -> Iterator[str]:
    """Serve files on a free loopback port, and give the address."""
    with SiteServer(("127.0.0.1", 0), handler) as server:
        server.files = files
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@functools.cache
def playwright() -> Playwright:
    """A thread can have only one, however many browsers it opens."""
    driver = sync_playwright().start()
    atexit.register(driver.stop)
    return driver


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """Headless Chromium: $GIBBON_CHROMIUM, else the one on PATH, else Playwright's own."""
    found = (shutil.which(name) for name in CHROMIUM_NAMES)
    executable = os.environ.get("GIBBON_CHROMIUM") or next(filter(None, found), None)
    flags += (f"--disable-features={','.join(FEATURES_OFF.split())}",)
    with playwright().chromium.launch(executable_path=executable, args=flags) as browser:
        yield browser


@contextmanager
def lesson(query: str = "") -> Iterator[Page]:
    """The lesson, freshly built and open in Chromium, with its opening attack finished."""
    with serving(assemble().files) as address, chromium() as browser:
        page = browser.new_page(service_workers="block")
        page.set_default_timeout(WAIT_MS)
        page.goto(address + query)
        page.wait_for_selector("#opening[data-state=done]", state="attached")
        yield page


def lesson_worker(page: Page) -> Worker:
    """The worker that the chapters share: the oldest one alive."""
    page.wait_for_selector("html[data-engine=ready]", state="attached")
    return page.workers[0]


def run_python(page: Page, code: str) -> Any:
    """Run code in the lesson's real worker, all of Python present. Gives its last expression.

    The value must suit JSON. Names that the code defines stay for the next call.
    """
    worker = lesson_worker(page)
    if not worker.evaluate("globalThis.complete"):
        for stage in ("lesson", "code", "library"):
            page.evaluate("stage => gibbon.first.install(stage)", stage)
        worker.evaluate("globalThis.complete = true")
    wrapped = (
        "import json as _json, pyodide.code as _code\n"
        f"_json.dumps(_code.eval_code({code!r}, globals()), default=lambda value: value.tolist())"
    )
    return json.loads(worker.evaluate("code => python.runPython(code)", wrapped))


def heap_megabytes(worker: Worker) -> float:
    """The size of a worker's WebAssembly memory, which never shrinks: so also its peak."""
    return float(worker.evaluate("python._module.HEAPU8.length")) / 1e6
