"""The lesson in each browser, hosted and from disk. CI takes the short pass, in Firefox."""

import json
import time

import pytest

from browser.hosts import host
from browser.reader import OUTPUTS
from browser.tour import WAITS_FOR_THE_READER
from gibbon_tools.site.assembly import assemble
from gibbon_tools.site.languages import language
from harness import WAIT_MS, serving
from lab.promises import ALL as PROMISES
from other_browsers import BROWSERS, tab

LISTEN = """(() => {
  window.problems = [];
  console.error = (...words) => problems.push(words.join(" "));
  addEventListener("error", (event) => problems.push(event.message));
  addEventListener("unhandledrejection", (event) => problems.push(`${event.reason}`));
})()"""


@pytest.fixture(scope="module")
def copy(site, tmp_path_factory):
    file = tmp_path_factory.mktemp("disk") / "lesson.html"
    file.write_bytes(site.single_file())
    return file.as_uri()


def wait_for(page, selector):
    deadline = time.monotonic() + WAIT_MS / 1000
    while not page.evaluate(f"!!document.querySelector({selector!r})"):
        assert time.monotonic() < deadline, selector
        time.sleep(0.25)


def read(page, address, chapters=None):
    """Scroll through the chapters: each widget must finish, and keep the lesson's promises."""
    page.goto(address)
    page.evaluate(LISTEN)
    wait_for(page, "html[data-page=live], #boot:not([hidden])")
    assert not page.evaluate("document.querySelector('#boot-message').textContent")
    every = page.evaluate("[...document.querySelectorAll('.chapter[data-state]')].map(c => c.id)")
    for name in chapters or [name for name in every if name not in WAITS_FOR_THE_READER]:
        figure = f"document.querySelector('#{name} figure')"
        page.evaluate(f"{figure}.scrollIntoView({{ behavior: 'instant' }})")
        wait_for(page, f"#{name}:is([data-state=done], [data-state=error])")
        section = f"document.getElementById('{name}')"
        assert page.evaluate(f"{section}.dataset.state") == "done", page.evaluate(
            f"{figure}.innerText"
        )
        shown = page.evaluate(f"({OUTPUTS})({section})")
        for key in shown.keys() & PROMISES.get(name, {}):
            lowest, highest = PROMISES[name][key]
            assert lowest <= json.loads(shown[key]) <= highest, (name, key)
    assert page.evaluate("problems") == []


def test_a_short_pass_in_firefox(address, copy):
    with tab("firefox") as page:
        read(page, address, ["opening", "bench"])
        read(page, copy, ["opening"])


@pytest.mark.everywhere
@pytest.mark.parametrize("name", BROWSERS)
def test_the_whole_lesson_hosted_and_then_offline(site, name):
    with host(site.files, under="a/b/") as server, tab(name) as page:
        read(page, server.address + "all.html")
        wait_for(page, "html[data-offline=ready]")
        server.down = True
        read(page, server.address + "?seed=7", ["opening", "bench"])


@pytest.mark.everywhere
@pytest.mark.parametrize("name", BROWSERS)
def test_the_whole_lesson_from_disk(copy, name):
    with tab(name) as page:
        read(page, copy)


@pytest.mark.everywhere
@pytest.mark.parametrize("name", BROWSERS)
def test_part_twos_real_networks_in_chinese(name):
    site = assemble(language=language("zh"))
    short = "surrogate.steps=2&patch.steps=4&patch.placings=1&language.steps=1"
    with serving(site.files) as address, tab(name) as page:
        for chapter in ("surrogate", "patch", "language"):
            page.goto(f"{address}zh/part-two.html?chapters={chapter}&{short}#{chapter}")
            wait_for(page, f"#{chapter}[data-gate]")
            start = f"#{chapter} [data-action={'run' if chapter == 'patch' else 'fetch'}]"
            page.evaluate(f"document.querySelector({start!r}).click()")
            wait_for(page, f"#{chapter}:is([data-state=done], [data-state=error])")
            section = f"document.getElementById('{chapter}')"
            assert page.evaluate(f"{section}.dataset.state") == "done", chapter
