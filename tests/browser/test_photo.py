"""The photo chapter, driven as a reader would. The tests share one page, and run in order."""

import base64
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import photo_files
from browser.folds import reset
from browser.reader import new_reader
from gibbon.data import png
from gibbon_tools.photo_reading import read_photo
from harness import WAIT_MS, heap_megabytes, serving

LINK = "?chapters=opening,train,bench,photo"
SHOWN = """canvas => canvas.pixels && new Uint8Array(canvas.pixels.data).toBase64()"""
OFFER = """([how, name, content]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.fromBase64(content)], name));
  const options = { bubbles: true, dataTransfer: transfer, clipboardData: transfer };
  const event = how === "drop" ? new DragEvent(how, options) : new ClipboardEvent(how, options);
  document.querySelector("#photo .stage").dispatchEvent(event);
}"""
# A stand-in for the device and its permission prompt; what it gives is a real video stream.
CAMERA = """granted => {
  const colours = { back: "rgb(50 100 200)", front: "rgb(200 100 50)" };
  window.films = [];
  navigator.mediaDevices.enumerateDevices = async () =>
    Object.keys(colours).map(deviceId => ({ deviceId, kind: "videoinput" }));
  navigator.mediaDevices.getUserMedia = async ({ video }) => {
    if (!granted) throw new DOMException("", "NotAllowedError");
    const deviceId = video.deviceId?.exact ?? "back";
    const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
    const film = canvas.captureStream();
    film.getTracks()[0].getSettings = () => ({ deviceId });
    pen.fillStyle = colours[deviceId];
    pen.fillRect(0, 0, canvas.width, canvas.height);
    films.push(film);
    return film;
  };
}"""

# Spoils every way of reading a canvas, on the page and in the decoder's worker.
NO_CANVAS_READS = """() => {
  const spoil = () => {
    const kinds = [self.HTMLCanvasElement, self.CanvasRenderingContext2D, OffscreenCanvas,
                   OffscreenCanvasRenderingContext2D].filter(Boolean);
    for (const kind of kinds)
      for (const read of ["getImageData", "toBlob", "toDataURL", "convertToBlob"])
        kind.prototype[read] = () => { throw new Error(`${read} is not to be trusted`); };
  };
  spoil();
  window.Worker = class extends Worker {
    constructor(url, options) {
      const wrapped = new Blob([`(${spoil})(); importScripts("${url}")`]);
      super(options?.type === "module" ? url : URL.createObjectURL(wrapped), options);
    }
  };
}"""


@pytest.fixture(scope="module", autouse=True)
def private(module_reader):
    """Privacy modes add noise to canvas reads, so every test here must pass without any."""
    module_reader.page.evaluate(NO_CANVAS_READS)


def shown(reader, index=0):
    """The numbers behind the original (0) or the result (2)."""
    pixels = reader.page.locator("#photo .sum canvas").nth(index).evaluate(SHOWN)
    return np.frombuffer(base64.b64decode(pixels), np.uint8).reshape(224, 224, 4)[..., :3]


def notice(reader):
    """What the page says about a file, once it has stopped opening it."""
    line = reader.page.locator("#photo .photo-notice")
    expect(line).not_to_contain_text("Opening", timeout=WAIT_MS)
    return line.text_content()


def choose(reader, content, name="photo.jpg"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    reader.page.set_input_files("#photo [type=file]", file)
    return notice(reader)


def download(reader, label):
    with reader.page.expect_download() as saving:
        reader.page.get_by_role("button", name=label).click()
    return Path(saving.value.path()).read_bytes()


@pytest.fixture
def idle(reader):
    """The chapter with no attack to make, for tests of opening files."""
    reader.show("photo")
    reader.set("photo", "epsilon", 0)
    return reader


def test_the_cat_becomes_a_gibbon_unprompted_and_no_sooner_than_it_is_seen(reader):
    reader.show("opening")
    assert not [url for url in reader.requests if "files-" in url]
    section = reader.show("photo")
    outputs = reader.outputs("photo")
    assert "cat" in outputs["before"]
    assert (outputs["after"], outputs["largest_change"]) == ("gibbon", 2)
    assert outputs["confidence"] > 0.99
    assert np.abs(shown(reader, 2).astype(int) - shown(reader)).max() == 2
    expect(section.locator("datalist option")).to_have_count(1000)


def test_the_magnifier_gives_the_pixels_own_numbers(reader):
    section = reader.show("photo")
    section.locator(".lens-map").click(position={"x": 3, "y": 3})
    reader.page.keyboard.press("ArrowRight")
    numbers = [int(text) for text in section.locator(".colours b").all_text_contents()]
    assert numbers == [*shown(reader)[9, 13], *shown(reader, 2)[9, 13]]


def test_an_unknown_target_is_named_and_the_last_one_stays(reader):
    section = reader.show("photo")
    reader.set("photo", "target", "<i>gibon", wait=False)
    expect(section.get_by_role("alert")).to_contain_text("“<i>gibon”", timeout=WAIT_MS)
    reader.wait("photo")
    assert reader.outputs("photo")["after"] == "gibbon"
    expect(section.locator("[name=target]")).to_have_value("gibbon")


def test_a_word_for_several_classes_offers_them_until_one_is_picked(reader):
    section = reader.show("photo")
    offered = section.locator(".candidates button")
    reader.set("photo", "target", "dog", wait=False)
    expect(offered).to_have_count(118, timeout=WAIT_MS)
    reader.set("photo", "target", "panda", wait=False)
    expect(offered).to_have_text(["giant panda", "lesser panda"], timeout=WAIT_MS)
    offered.first.click()
    expect(section.locator(".candidates")).to_be_empty()
    expect(section.locator("[name=target]")).to_have_value("giant panda")
    reader.set("photo", "target", "gibbon")


def test_the_download_is_the_array_that_was_scored_and_opens_as_a_gibbon(reader):
    reader.show("photo")
    attacked, file = shown(reader, 2), download(reader, "Download the result")
    np.testing.assert_array_equal(Image.open(io.BytesIO(file)), attacked)
    reader.set("photo", "epsilon", 0)
    assert choose(reader, file) == ""
    reader.wait("photo")
    np.testing.assert_array_equal(shown(reader), attacked)
    assert reader.outputs("photo")["before"] == "gibbon"


def test_eot_survives_what_the_plain_nudge_does_not_and_can_be_stopped(reader):
    section = reader.show("photo")
    section.get_by_role("radio", name="Cat").click()
    reader.set("photo", "sturdy", True, wait=False)
    expect(section.locator(".rebuilding")).to_contain_text("Rebuilding", timeout=WAIT_MS)
    section.get_by_role("button", name="Stop").last.click()
    expect(section).to_have_attribute("data-state", "waiting")
    expect(section.locator(".stage").last).not_to_contain_text("Rebuilding")
    expect(section.locator(".sentence").last).to_contain_text("The nudge survived")
    plain = Image.open(io.BytesIO(download(reader, "Download the result")))
    np.testing.assert_array_equal(plain, shown(reader, 2))
    section.get_by_role("button", name="Run", exact=True).last.click()
    reader.wait("photo")

    assert reader.outputs("photo")["largest_change"] == 4
    assert section.locator("[data-row=worn_original].tone-fooled").count() == 0
    assert section.locator("[data-row=worn_attacked].tone-fooled").count() <= 2
    assert section.locator("[data-row=worn_sturdy].tone-fooled").count() == 4
    rebuilt = Image.open(io.BytesIO(download(reader, "Download the rebuilt one")))
    assert np.abs(np.asarray(rebuilt, int) - shown(reader)).max() == 4
    reader.set("photo", "sturdy", False, wait=False)
    reader.set("photo", "epsilon", 0)


def test_libheif_is_fetched_only_for_a_heic(reader):
    assert choose(reader, photo_files.PHOTOS["jpeg"]()[0]) == ""
    assert not [url for url in reader.requests if "heic" in url]
    assert choose(reader, photo_files.PHOTOS["heic"]()[0]) == ""
    assert [url for url in reader.requests if "heic" in url]


# Each format, and each way of turning or colouring it. test_photo_everywhere.py opens all the rest.
@pytest.mark.parametrize(
    "name",
    [
        *("cmyk jpeg", "jpeg with broken exif", "jpeg with a profile", "jpeg turned 5"),
        *("16-bit png", "transparent png", "png turned 6", "webp turned 5", "keyed gif", "bmp"),
        *("avif turned 7", "heif turned 6", "heif with a profile", "48 megapixels", "one pixel"),
    ],
)
def test_a_photo_opens_upright_and_as_the_command_line_opens_it(reader, name):
    file, wanted = photo_files.PHOTOS[name]()
    assert choose(reader, file) == ""
    assert photo_files.difference(shown(reader), wanted) < 1.5
    assert photo_files.difference(shown(reader), read_photo(file)) < 1


@pytest.mark.parametrize("name", photo_files.LOSSLESS)
def test_a_lossless_picture_opens_exactly(reader, name):
    file, wanted = photo_files.LOSSLESS[name]()
    assert choose(reader, file) == ""
    np.testing.assert_array_equal(shown(reader), wanted)


def test_the_square_moves_and_reset_keeps_the_readers_photo(idle):
    section, (file, _) = idle.page.locator("#photo"), photo_files.PHOTOS["portrait"]()
    dial, credit = section.get_by_label("Move the square"), section.get_by_text("Stefan")
    section.get_by_role("radio", name="Coffee").click()
    expect(dial).to_be_hidden()
    expect(credit).to_be_visible()
    assert choose(idle, file) == ""
    expect(credit).to_be_hidden()
    dial.press("Home")
    idle.wait("photo")
    assert photo_files.difference(shown(idle), read_photo(file, 0)) < 1

    assert "TIFF" in choose(idle, photo_files.TIFFS["tiff"]()[0])
    reset(section)
    idle.set("photo", "epsilon", 0)
    assert photo_files.difference(shown(idle), read_photo(file)) < 1
    assert notice(idle) == ""
    expect(section.locator("[name=sample]:checked")).to_have_count(0)


def test_without_webcodecs_a_saved_picture_still_opens_and_others_are_explained(idle):
    picture = np.asarray(photo_files.static())[::-1]
    idle.page.evaluate("window.kept = VideoFrame; delete window.VideoFrame")
    assert "privacy setting" in choose(idle, photo_files.saved(photo_files.scene(), "JPEG"))
    assert choose(idle, png.encode(picture)) == ""
    np.testing.assert_array_equal(shown(idle), picture)
    idle.page.evaluate("void (window.VideoFrame = kept)")


@pytest.mark.parametrize("name", photo_files.REFUSED)
def test_a_bad_file_is_named_and_the_picture_stays(idle, name, tmp_path):
    make, cause = photo_files.REFUSED[name]
    before, path = shown(idle), tmp_path / "<img src=x> é.JPG"
    path.write_bytes(make())
    idle.page.set_input_files("#photo [type=file]", path)
    message = notice(idle)
    assert message.startswith("<img src=x> é.JPG: ")
    assert cause in message
    np.testing.assert_array_equal(shown(idle), before)


@pytest.mark.parametrize(("how", "colour"), [("drop", (9, 99, 199)), ("paste", (199, 99, 9))])
def test_a_photo_can_be_dropped_or_pasted_and_goes_nowhere(idle, how, colour):
    address, requests = idle.page.url, len(idle.requests)
    file = photo_files.saved(Image.new("RGB", (50, 40), colour), "PNG")
    idle.page.evaluate(OFFER, [how, "image.png", base64.b64encode(file).decode()])
    assert notice(idle) == ""
    assert (shown(idle) == colour).all()
    idle.wait("photo")
    assert len(idle.requests) == requests
    assert idle.page.url.split("#")[0] == address.split("#")[0]
    assert idle.page.evaluate("JSON.stringify([localStorage, sessionStorage]).length") < 200


def test_the_camera_is_off_unless_in_use_and_a_refusal_is_named(idle):
    section, is_on = idle.page.locator("#photo"), "films.some(film => film.active)"
    idle.page.evaluate(CAMERA, False)
    section.get_by_role("button", name="Camera", exact=True).click()
    expect(section.locator(".photo-notice")).to_contain_text("denied")

    idle.page.evaluate(CAMERA, True)
    for leave in ("Cancel", "Take the photo"):
        section.get_by_role("button", name="Camera", exact=True).click()
        section.get_by_role("button", name="Switch camera").click()
        idle.page.wait_for_function("films.length % 2 == 0 && !films.at(-2).active")
        idle.page.wait_for_function("document.querySelector('#photo video').readyState >= 2")
        assert idle.page.evaluate(is_on)
        section.get_by_role("button", name=leave).click()
        idle.page.wait_for_function(f"!{is_on}")
    expect(section.locator(".photo-notice")).to_be_empty(timeout=WAIT_MS)
    assert photo_files.difference(shown(idle), np.array([200, 100, 50])) < 3


def test_after_all_that_the_workers_hold_under_500_megabytes(idle):
    assert sum(heap_megabytes(worker) for worker in idle.page.workers) < 500


def test_a_lesson_built_without_the_network_says_so_and_still_runs(browser, site):
    files = {name: content for name, content in site.files.items() if "files-" not in name}
    with serving(files) as address, new_reader(browser, address) as reader:
        section = reader.go("?chapters=opening,photo").show("photo", "error")
        expect(section).to_contain_text("The real network could not be loaded")
        assert reader.show("opening").locator(".sentence").first.text_content()
