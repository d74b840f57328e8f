"""What keeps a dial quick, held by counting work. benchmarks/widgets.py does the timing."""

import json

import pytest

LINK = "?chapters=bench,eot,defences"
# Moves at every chance, and so always faster than the worker answers. Counts the new pictures.
HURRY = """async ([dial, canvas, moves]) => {
  const [seen, { port1, port2 }] = [new Set(), new MessageChannel()];
  for (let move = 0; move < moves; move++) {
    dial.value = 1 + (move % 23);
    dial.dispatchEvent(new Event("input", { bubbles: true }));
    seen.add(canvas.pixels);
    await new Promise(go => ((port1.onmessage = go), port2.postMessage(0)));
  }
  return seen.size - 1;
}"""


@pytest.mark.parametrize("chapter", ["bench", "eot"])
def test_a_dial_restyles_nothing_outside_its_own_chapter(reader, browser, chapter):
    section = reader.show(chapter)
    reader.page.wait_for_function("!document.querySelector('[data-state=running]')")
    browser.start_tracing(page=reader.page, categories=["devtools.timeline"])
    reader.set(chapter, "epsilon", 3)
    reader.page.evaluate("new Promise(go => requestAnimationFrame(() => setTimeout(go)))")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [event["args"].get("elementCount", 0) for event in events]
    assert 0 < max(restyled) < section.locator(":visible").count()


@pytest.mark.parametrize("chapter", ["bench", pytest.param("defences", marks=pytest.mark.soak)])
def test_a_drag_that_outruns_the_worker_shows_pictures_and_ends_on_its_last_position(
    reader, chapter
):
    section = reader.show(chapter)
    dial, canvas = section.locator("input[name=epsilon]"), section.locator(".panel canvas").nth(1)
    canvas.scroll_into_view_if_needed()  # a drag paints only what is in view
    handles = [dial.first.element_handle(), canvas.element_handle()]
    assert reader.page.evaluate(HURRY, [*handles, 23 * 15]) > 3
    reader.wait(chapter)
    assert "ε = 23" in section.inner_text()
    assert section.locator("[data-stale]").count() == 0


def test_the_nudge_dial_leaves_the_drawn_network_alone(reader):
    drawing = reader.show("bench").locator(".network")
    drawing.evaluate("""drawing => {
      globalThis.writes = 0;
      new MutationObserver(changes => (writes += changes.length))
        .observe(drawing, { subtree: true, childList: true, attributeFilter: ["data-stale"] });
    }""")
    for epsilon in (7, 0):
        reader.set("bench", "epsilon", epsilon)
    assert reader.page.evaluate("writes") == 0
    reader.set("bench", "picture", 1)
    assert reader.page.evaluate("writes") > 0
