"""The sticker chapter, with a sticker grown for only a few steps."""

import numpy as np
import pytest
from PIL import Image

from browser.reader import new_reader
from filming import frames
from gibbon_tools import supplies
from harness import chromium

ROOM = Image.frombytes("RGBA", (224, 224), supplies.read("rocket"))
BRIEF = "patch.steps=120&patch.placings=1&patch.size=20&patch.sample=rocket"
LIVE = "#patch .watching .verdict .name"
KEEP_TRACKS = """() => {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async wanted => {
    const stream = await ask(wanted);
    window.track = stream.getTracks()[0];
    return stream;
  };
}"""
ANSWERS = """name => new Promise(done => {
  const seen = [];
  const look = setInterval(() => {
    if (seen.push(name.textContent) === 20) done(seen, clearInterval(look));
  }, 50);
})"""
HIDE = """() => {
  document.dispatchEvent(new Event("visibilitychange"));
  return track.readyState;
}"""


def film(sticker):
    return b"".join(frames(ROOM, sticker, 12, np.random.default_rng(0)))


@pytest.fixture(scope="module")
def reel(tmp_path_factory):
    """What the fake camera plays. Chromium opens it afresh each time that it is switched on."""
    path = tmp_path_factory.mktemp("camera") / "film.mjpeg"
    path.write_bytes(film(None))
    return path


@pytest.fixture(scope="module")
def module_reader(address, reel):
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={reel}"]
    with (
        chromium(*flags) as browser,
        new_reader(browser, address, permissions=["camera"], has_touch=True) as reader,
    ):
        reader.go(f"?chapters=patch&{BRIEF}#patch")
        reader.page.evaluate(KEEP_TRACKS)
        reader.page.get_by_text("only a grey disc").wait_for()
        reader.page.get_by_role("button", name="Grow the sticker").click()
        reader.page.wait_for_selector("#patch[data-state=running] [data-action=print]:enabled")
        reader.wait("patch")
        yield reader


def press(reader, name):
    reader.page.locator("#patch").get_by_role("button", name=name, exact=True).click()


def camera_on(reader):
    press(reader, "Start the camera")
    reader.page.wait_for_selector(f"{LIVE}:not(:empty)")


def camera_goes_off(reader):
    reader.page.wait_for_function("track.readyState === 'ended'")
    reader.page.wait_for_selector(f"{LIVE}:empty", state="attached")


def placing(reader):
    ring = reader.page.locator("#patch .ring").evaluate("ring => ({ ...ring.style })")
    size = reader.page.input_value("#patch [name=size]")
    return ring["left"], ring["top"], int(size), ring["rotate"]


def test_it_beats_noise_on_unseen_photos_and_owns_up_to_a_missing_control(reader):
    marks = reader.outputs("patch")
    assert (marks["at_fifth"] > 0.5, marks["noise"]) == (True, 0)
    assert "no free photograph of “gibbon”" in reader.page.inner_text("#patch .findings")


def test_the_verdict_follows_pointer_finger_and_keys(reader):
    page, board = reader.page, reader.page.locator("#patch .board")
    page.get_by_text("into “gibbon”").wait_for(timeout=20_000)
    board.scroll_into_view_if_needed()
    box = board.bounding_box()

    def at(across, down):
        return box["x"] + box["width"] * across / 100, box["y"] + box["height"] * down / 100

    def drag(start, end):
        page.mouse.move(*at(*start))
        page.mouse.down()
        page.mouse.move(*at(*end), steps=3)
        page.mouse.up()

    drag((24, 68), (46, 46))
    assert placing(reader) == ("50%", "50%", 20, "0deg")
    drag((50, 25), (58, 50))
    assert placing(reader) == ("50%", "50%", 2, "90deg")
    page.touchscreen.tap(*at(10, 90))
    for key in "ArrowUp", "-", "[":
        board.press(key)
    assert placing(reader) == ("10%", "87%", 1, "85deg")
    page.get_by_text("Here the sticker").wait_for()
    assert reader.page.get_attribute("#patch", "data-state") == "done"


def test_a_printed_sticker_fools_the_camera_and_the_bare_room_does_not(reader, reel):
    with reader.page.expect_download() as download:
        press(reader, "Save")
    before, shares = len(reader.requests), []
    with Image.open(download.value.path()) as sticker:
        for shown in None, sticker:
            reel.write_bytes(film(shown))
            camera_on(reader)
            answers = reader.page.locator(LIVE).evaluate(ANSWERS)
            shares.append(np.mean([answer == "“gibbon”" for answer in answers]))
            press(reader, "Stop the camera")
            camera_goes_off(reader)
    assert (shares[0], shares[1] >= 0.75) == (0, True)
    assert reader.requests[before:] == []


def test_the_camera_is_off_when_the_tab_is_hidden_or_the_view_is_scrolled_away(reader):
    camera_on(reader)
    assert reader.page.evaluate(HIDE) == "ended"  # at once: a hidden tab has no next frame
    camera_goes_off(reader)
    camera_on(reader)
    reader.show("patch")
    camera_goes_off(reader)


def test_it_prints_alone_at_the_stated_size_and_fills_a_screen(reader):
    page = reader.page
    page.evaluate("() => { window.print = () => {} }")
    reader.set("patch", "width", 12)
    press(reader, "Print")
    page.wait_for_selector("#patch-sheet", state="attached")
    page.emulate_media(media="print")
    assert page.locator("#patch-sheet img").bounding_box()["width"] == pytest.approx(453.5, abs=1)
    assert page.inner_text("body") == page.inner_text("#patch-sheet")
    assert "12 cm across" in page.inner_text("body")
    page.emulate_media(media="screen")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("#patch-sheet").count() == 0

    press(reader, "Full screen")
    page.wait_for_function("document.fullscreenElement")
    assert page.locator(".second-screen canvas").bounding_box()["height"] > 500
    press(reader, "Close")
    page.wait_for_function("!document.fullscreenElement")


def test_it_regrows_on_the_room_and_a_stopped_sticker_is_still_usable(reader):
    camera_on(reader)
    press(reader, "Learn my room")
    reader.page.get_by_text("8 frames of your room").wait_for()
    reader.page.wait_for_selector("#patch .status .message:text('Step')")
    reader.page.locator("#patch [data-action=stop]").last.click()
    press(reader, "Stop the camera")
    assert reader.page.is_enabled("#patch [data-action=print]")
    assert "at_fifth" not in reader.outputs("patch")
