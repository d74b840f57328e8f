"""Work that is put off or skipped to keep the page quick must still end in the right page."""

import pytest
from playwright.sync_api import expect

from browser.reader import new_reader

TAP = """section => {
  const dial = section.querySelector("input[name=epsilon]");
  dial.value = 5;
  dial.dispatchEvent(new Event("input", { bubbles: true }));
  const [original, , attacked] = [...section.querySelectorAll(".sum canvas")];
  const verdicts = [...section.querySelectorAll(".sum .verdict")].map(one => one.textContent);
  return [original.pixels.data.join() === attacked.pixels.data.join(), ...verdicts];
}"""
# Moves a dial faster than any job can end, for long enough that what is outdated dims.
HOLD = """async dial => {
  const section = dial.closest(".chapter"), dimmed = new Set();
  for (let move = 0; move < 40 || !dimmed.size && move < 400; move++) {
    dial.value = 40 + (move % 50);
    dial.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(go => setTimeout(go, 10));
    for (const piece of section.querySelectorAll("[data-stale]"))
      dimmed.add(piece.closest(".widget").dataset.panel);
  }
  return [[...dimmed], dial.closest(".widget").dataset.panel];
}"""
# Twenty moves in one go are a drag on any machine.
DRAG = """dial => {
  for (let move = 11; move <= 30; move++) {
    dial.value = move;
    dial.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return document.querySelector("#photo .wear .label span").textContent;
}"""


@pytest.fixture(scope="module")
def module_reader(browser, address):
    with new_reader(browser, address, reduced_motion="reduce") as reader:
        yield reader.go("?chapters=opening,photo,quiz&photo.steps=2")


def test_a_photo_dial_shows_step_zero_without_waiting_for_the_worker(reader):
    untouched, before, after = reader.show("photo").evaluate(TAP)
    assert untouched
    assert after == before
    reader.wait("photo")
    assert reader.outputs("photo")["largest_change"] == 5


def test_a_wear_dial_dims_only_the_wear(reader):
    dimmed, own = reader.show("photo").locator("input[name=jpeg]").evaluate(HOLD)
    assert dimmed == [own]
    assert reader.wait("photo").locator("[data-stale]").count() == 0


def test_a_panel_out_of_sight_skips_a_drag_and_has_caught_up_when_it_is_done(reader):
    section = reader.show("photo")
    heading = section.locator(".wear .label").first
    expect(section.locator("[data-out-of-sight] .wear")).to_have_count(1)
    assert section.locator("input[name=jpeg]").evaluate(DRAG) == "11"
    reader.wait("photo")
    assert heading.inner_text().endswith(" 30")
    assert reader.page.locator("[data-dragging]").count() == 0


def test_leaving_presenter_mode_keeps_the_place_while_the_page_comes_back(reader):
    page = reader.page
    page.locator("#quiz").evaluate("section => section.scrollIntoView()")
    page.dispatch_event("#present", "click")
    expect(page.locator(".chapter.current")).to_have_id("quiz")
    page.add_style_tag(content="* { overflow-anchor: none }")  # as in Safari
    page.keyboard.press("Escape")
    page.wait_for_selector("html:not([data-folded], [data-present], [data-fitting])")
    assert 0 <= page.locator("#quiz").bounding_box()["y"] < 100
    assert page.is_visible("#opening")
