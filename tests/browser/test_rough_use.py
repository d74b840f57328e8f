"""However a reader treats the page, the results are those of a calm read from top to bottom."""

import pytest

from browser.reader import new_reader
from browser.tour import tour, widgets

# These hand over to the browser (a file, the clipboard, the camera) and have tests of their own.
HAND_OVER = ("save", "download", "copy", "choose", "camera", "snap", "print", "fill_screen")
NOT_PRESSED = ", ".join(f"[data-action^={action}]" for action in (*HAND_OVER, "reset"))
CLICK_EVERYTHING = """skipped => {
  const targets = ".widget :is(button, [type=radio], [type=checkbox], summary)";
  for (const target of document.querySelectorAll(targets))
    if (!target.matches(skipped) && target.checkVisibility({ visibilityProperty: true }))
      target.click();
}"""
TURN_DIALS = """(section, end) => {
  for (const dial of section.querySelectorAll("[type=range]")) {
    dial.value = dial[end];
    dial.dispatchEvent(new Event("input", { bubbles: true }));
  }
}"""
# Found and pressed in one task: a job that finishes in between would turn its Stop into Run.
STOP_ALL = """() => {
  const stops = [...document.querySelectorAll("[data-state=running] .status [data-action=stop]")];
  return stops.length && [...new Set(stops.map(one => one.closest(".chapter")))]
    .map(chapter => (chapter.querySelector(".status .button").click(), chapter.id));
}"""
PRESS_ALL = (
    "action => document.querySelectorAll(`[data-action=${action}]`).forEach(one => one.click())"
)


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("?chapters=opening,train,bench,features,sketch", id="some"),
        pytest.param("all.html", id="all", marks=pytest.mark.soak),
    ],
)
def chapters(request):
    return request.param


@pytest.fixture(scope="module")
def calm(browser, address, chapters):
    with new_reader(browser, address, reduced_motion="reduce") as reader:
        results = tour(reader.go(chapters))
        reader.assert_no_problems()
    return results


@pytest.fixture(scope="module")
def module_reader(browser, address, chapters):
    with new_reader(browser, address, reduced_motion="reduce") as reader:
        yield reader.go(f"{chapters}#features")


def test_opening_on_a_late_chapter(reader, calm):
    reader.wait("features")
    assert reader.outputs("features") == calm["features"][0]


def test_rushing_to_the_end_then_stopping_and_restarting_everything(reader, calm):
    page = reader.page
    for name in widgets(page):
        page.locator(f"#{name} .widget").first.evaluate("figure => figure.scrollIntoView()")
        page.evaluate("new Promise(requestAnimationFrame)")
    page.keyboard.press("End")
    page.locator("#features .status .button").first.dispatch_event(
        "click"
    )  # so that something is running
    stopped = page.wait_for_function(STOP_ALL).json_value()
    for name in stopped:
        assert page.inner_text(f"#{name} .status .message") == "Stopped.", name
        page.locator(f"#{name} .status .button").first.dispatch_event("click")
    assert tour(reader, backwards=True) == calm


def test_dials_at_their_extremes_and_everything_clicked_at_once(reader, calm):
    for name in calm:
        if reader.page.locator(f"#{name} [type=range]").count():
            for end in ("min", "max"):
                reader.show(name).evaluate(TURN_DIALS, end)
                words = reader.wait(name).inner_text().lower().split()
                assert not {"nan", "nan%", "inf", "inf%", "none%"} & set(words), (name, end)
    reader.page.evaluate(CLICK_EVERYTHING, NOT_PRESSED)
    reader.page.evaluate(PRESS_ALL, "reset")
    assert tour(reader) == calm
