"""The sketch's two pads, by mouse and keyboard."""

import numpy as np
import pytest

import gibbon
from browser.folds import reset
from browser.surfaces import drag, middle_of, picture_on, press, wait_for_link
from gibbon.lab.strokes import packed

LINK = "workshop.html?chapters=sketch"


def test_a_drawing_by_mouse_and_keyboard_is_judged_linked_and_undone(reader):
    page, section = reader.page, reader.show("sketch")
    pad = section.locator("[data-pad=drawing]")
    press(section, "Clear")
    reader.set("sketch", "brush", 1)
    drag(page, pad, (3, 5), (20, 5))
    reader.set("sketch", "ink", "light")
    for key in "ArrowDown", "Space", "Shift+ArrowDown":
        pad.press(key)
    reader.wait("sketch")

    expected = np.zeros((24, 24), int)
    expected[5, 3:21], expected[6:8, 20] = -1, 1
    strokes = wait_for_link(page, "sketch.drawing", expected)
    result = gibbon.run("sketch", drawing=strokes)
    assert np.abs(picture_on(pad.locator("canvas")) - result["before"]["picture"]).max() <= 1
    assert reader.outputs("sketch")["gradient_way"] == pytest.approx(result["gradient_way"], 0.1)

    for _ in range(4):
        press(section, "Undo")
    wait_for_link(page, "sketch.drawing", None)
    reset(section)


def test_the_best_nudge_by_hand_is_kept_and_can_be_had_back(reader):
    page, section = reader.page, reader.show("sketch")
    pad, ways = section.locator("[data-pad=nudge]"), []
    for push in "light", "dark":
        reader.set("sketch", "push", push)
        page.mouse.click(*middle_of(pad, 8, 10))
        reader.wait("sketch")
        ways.append(reader.outputs("sketch")["hand_way"])
    assert min(ways) < 0 < max(ways) == reader.outputs("sketch")["best_way"]
    press(section.locator(".contest"), "Clear")
    press(section, "Back to my best")
    reader.wait("sketch")
    outputs = reader.outputs("sketch")
    assert max(ways) == outputs["hand_way"] < outputs["matched_way"]

    press(section.locator(".contest"), "Clear")
    bests = []
    for epsilon in (0, 16, 8):
        reader.set("sketch", "epsilon", epsilon)
        bests.append(reader.outputs("sketch")["best_way"])
    assert bests[0] == 0 < bests[2] == max(ways) < bests[1]
    reset(section)
    reader.wait("sketch")
    assert reader.outputs("sketch")["best_way"] == 0


def test_with_no_best_there_is_nothing_to_go_back_to(reader):
    section = reader.show("sketch")
    result = gibbon.run("sketch")
    pushes = np.sign(result["before"]["picture"].astype(int) - result["after"]["picture"])
    strokes = packed(pushes.ravel().tolist())
    reader.go(f"{LINK}&sketch.nudge={strokes}").show("sketch")
    before = reader.outputs("sketch")
    assert before["hand_way"] < 0 == before["best_way"]
    section.get_by_role("button", name="Back to my best").press("Enter")
    reader.wait("sketch")
    assert reader.outputs("sketch") == before

    reader.set("sketch", "epsilon", 64)
    assert section.locator("output[name=hand_way]").inner_text() == "wrong way"
    assert section.locator("output[name=gradient_way]").inner_text() == "far past"
