"""Firefox and WebKit as they are installed. Playwright drives only its own builds of them."""

import glob
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

from harness import WAIT_MS, chromium

BROWSERS = ("chromium", "firefox", "webkit")
# The code lab's experiment runs any Python, which is the one way into a worker in every browser.
IN_CODE_LAB = """(async source => {
  while (!document.querySelector("#opening[data-state=done]"))
    await new Promise(go => setTimeout(go, 200));
  const worker = new window.gibbon.Laboratory(600, "lesson", "code", "library");
  await new Promise(go => (worker.onstatus = () => worker.status === "loading" || go()));
  const entry = "gibbon.chapters.code.handover";
  const job = { channel: "", ticket: 1, entry, experiment: "attempt" };
  const inputs = { source: new TextEncoder().encode(source) };
  worker.request(JSON.stringify({ ...job, settings: {}, downloads: false, rest: 0 }), inputs);
  const reply = await new Promise(go => (worker.onreply = text => {
    const [reply] = JSON.parse(text);
    if (!reply.progress) go(reply);
  }));
  worker.stop();
  return reply.result?.output || JSON.stringify(reply.result?.fault ?? reply);
})"""


class Tab(NamedTuple):
    """What all three browsers can do. `evaluate` takes an expression, and awaits it."""

    goto: Callable[[str], object]
    evaluate: Callable[[str], Any]

    def printed_by(self, code: str) -> str:
        """What some Python prints, in a new worker of the lesson that is open in this tab."""
        return str(self.evaluate(f"{IN_CODE_LAB}({json.dumps(code)})"))


@contextmanager
def tab(browser: str) -> Iterator[Tab]:
    """A tab in a new profile. WebKit needs a display: run under `xvfb-run`."""
    if browser == "chromium":
        with chromium() as launched:
            page = launched.new_page(viewport={"width": 1280, "height": 800})
            yield Tab(page.goto, page.evaluate)
        return
    with firefox() if browser == "firefox" else webkit() as driver:
        driver.set_window_size(1280, 900)
        driver.set_script_timeout(WAIT_MS / 1000)
        yield Tab(driver.get, lambda expression: driver.execute_script(f"return {expression}"))


def firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = shutil.which("firefox") or shutil.which("firefox-esr") or ""
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit() -> WebDriver:
    options = webdriver.WebKitGTKOptions()
    options.binary_location = max(glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser"))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))
