"""The sketch, the map, the three norms and the black box, used by mouse, finger and keyboard."""

import numpy as np
import pytest

import gibbon
from browser.folds import reset
from browser.surfaces import middle_of, picture_on, press, wait_for_link

LINK = "?chapters=map,norms,blackbox"


def test_the_map_follows_the_pointer_and_keeps_only_what_is_chosen(reader):
    page, section = reader.page, reader.show("map")
    land, there = section.locator(".land"), section.locator(".sights canvas").nth(1)

    def shows(across, up):
        reader.wait("map")
        expected = gibbon.run("map", across=across, up=up)["there"]["picture"]
        return np.mean(picture_on(there) == expected) > 0.98

    page.mouse.move(*middle_of(land, 48 - 30, 32 - 10, 97, 65))
    assert shows(-30, 10)
    page.mouse.move(0, 0)
    assert shows(8, 0)
    page.mouse.click(*middle_of(land, 48 + 20, 32 + 5, 97, 65))
    page.mouse.move(0, 0)
    land.press("ArrowRight")
    assert shows(21, -5)
    page.wait_for_function("location.search.includes('map.across=21&map.up=-5')")

    reader.set("map", "network", "hardened")
    sentence = section.locator(".sentence").first.inner_text()
    border = int(sentence.split("border is ")[1].split()[0])
    assert border > 3 * gibbon.run("map")["border"]
    assert "“panda”" in section.locator(".region:visible").all_inner_texts()
    reset(section)


def test_the_table_of_norms_measures_the_pictures_above_it(reader):
    section = reader.show("norms")
    press(section, "Another picture")
    reader.wait("norms")
    assert "This gibbon" in section.locator(".sentence").first.text_content()
    table = section.locator("table").first
    original, _, fewest = map(picture_on, section.locator(".sum canvas").all())
    count = section.locator(".sum .name").nth(1).text_content().split()[0]
    assert int(count) == np.count_nonzero(fewest - original)
    original, *others = table.locator("canvas").all()
    nudges = [(picture_on(canvas) - picture_on(original)).ravel() for canvas in others[::2]]
    measured = [np.linalg.norm(nudge, order) for order in (np.inf, 2, 0) for nudge in nudges]
    printed = [float(text.replace(",", "")) for text in table.locator(".size").all_text_contents()]
    assert printed == pytest.approx(measured, rel=0.01)
    assert reader.outputs("norms")["flipped"] == 1


def test_the_black_box_beats_rounding_and_keeps_to_its_questions(reader):
    section = reader.show("blackbox")
    outputs = reader.outputs("blackbox")
    assert outputs["rounded_gradient"] == 0
    assert outputs["rounded_dark"] >= 0.9
    assert "warning sign" in section.locator(".sentence").last.text_content()
    reader.set("blackbox", "questions", 2)
    outputs = reader.outputs("blackbox")
    assert outputs["asked"] == 2
    assert outputs["rounded_dark"] < 0.2


def test_a_finger_adds_to_a_linked_drawing_without_scrolling(visit):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
    reader = visit("workshop.html?chapters=sketch&sketch.drawing=TD&sketch.brush=1#sketch", **phone)
    page, pad = reader.page, reader.show("sketch").locator("[data-pad=drawing]")
    points = [dict(zip("xy", middle_of(pad, 4, row), strict=True)) for row in (20, 14, 8)]
    scrolled, screen = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, touches in zip(
        ("touchStart", "touchMove", "touchMove", "touchEnd"),
        (*([p] for p in points), []),
        strict=True,
    ):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    expected = np.zeros((24, 24), int)
    expected[0], expected[8:21, 4] = -1, -1
    wait_for_link(page, "sketch.drawing", expected)
    assert page.evaluate("scrollY") == scrolled
