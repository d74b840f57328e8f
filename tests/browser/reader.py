"""Drives the page in Chromium as a reader would, and keeps a list of whatever goes wrong."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from harness import WAIT_MS

NO_WORKER = "globalThis.Worker = class { postMessage() {} terminate() {} }"
SET_VALUE = """(control, value) => {
  control.value = value;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
}"""
OUTPUTS = """section => Object.fromEntries(
  [...section.querySelectorAll("output[name][data-value]")].map(o => [o.name, o.dataset.value]))"""


class Reader:
    """One browser tab. `page` is Playwright's; `problems` must be empty when a test ends."""

    def __init__(self, page, address):
        self.page, self.address, self.problems, self.requests = page, address, [], []
        page.set_default_timeout(WAIT_MS)
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.problems.append(f"uncaught: {error}"))
        page.context.on("request", self._on_request)

    def _on_console(self, message):
        if message.type == "error":
            self.problems.append(f"console: {message.text} {message.location['url'][:80]}")

    def _on_request(self, request):
        url = urlsplit(request.url)
        if url.scheme in ("blob", "data"):
            return
        self.requests.append(request.url)
        if url[:2] != urlsplit(self.address)[:2]:
            self.problems.append(f"request to another origin: {request.url}")

    def go(self, link=""):
        """Load the page afresh, e.g. `go("?seed=7#bench")`, and wait for its own Python."""
        self.page.goto("about:blank")
        self.page.goto(self.address + link)
        self.page.wait_for_selector("html[data-page=live], #boot:not([hidden])", state="attached")
        assert self.page.is_hidden("#boot"), (self.page.inner_text("#boot"), self.problems)
        return self

    def show(self, chapter, state="done"):
        """Scroll to a chapter's widget, wait for it to reach `state`, and give its section."""
        self.page.locator(f"#{chapter} figure").first.evaluate(
            "figure => figure.scrollIntoView({ behavior: 'instant' })"
        )
        return self.wait(chapter, state)

    def wait(self, chapter, state="done"):
        """Wait for a widget's state. An unexpected error fails at once, with its message."""
        ends = f"#{chapter}:is([data-state={state}], [data-state=error])"
        found = self.page.wait_for_selector(ends, state="attached")
        if state != "error" and found.get_attribute("data-state") == "error":
            shown = found.eval_on_selector("figure", "figure => figure.innerText")[:500]
            raise AssertionError(f"{chapter} failed: {self.problems}\n{shown}")
        return self.page.locator(f"#{chapter}")

    def outputs(self, chapter):
        """The chapter's headline values by name, as numbers where they are numbers."""
        values = self.page.locator(f"#{chapter}").evaluate(OUTPUTS)
        return {name: as_number(value) for name, value in values.items()}

    def set(self, chapter, name, value, wait=True):
        """Set a dial, field, menu, switch or radio group; then wait for the new result."""
        controls = self.page.locator(f"#{chapter} :is(input, select, textarea)[name='{name}']")
        kind = controls.first.evaluate("control => control.type")
        if kind == "radio":
            controls.and_(self.page.locator(f"[value='{value}']")).evaluate(
                "radio => radio.click()"
            )
        elif kind == "checkbox":
            controls.first.evaluate("(box, on) => box.checked === on || box.click()", value)
        else:
            controls.first.evaluate(SET_VALUE, str(value))
        if wait:
            self.wait(chapter)

    def assert_no_problems(self):
        problems, self.problems[:] = list(self.problems), []
        assert not problems, "\n".join(problems)


def as_number(text):
    try:
        return float(text)
    except ValueError:
        return text


@contextmanager
def new_reader(browser, address, worker=True, **options):
    """A reader with a new profile. `options` are those of Playwright's `new_context`.

    A test that runs no experiment is spared Python's start by `worker=False`.
    """
    defaults = {"viewport": {"width": 1280, "height": 800}, "service_workers": "block"}
    with browser.new_context(**defaults | options) as context:
        if not worker:
            context.add_init_script(NO_WORKER)
        yield Reader(context.new_page(), address)
