"""The posters, the dial that works before Python, and the card of a pasted link."""

import io
from contextlib import ExitStack

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect

from browser.reader import new_reader
from gibbon.chapters.photo.case import Model
from gibbon.data.levels import from_bytes
from gibbon_tools import supplies
from gibbon_tools.build import folder_at
from gibbon_tools.errors import UserError
from gibbon_tools.site import assembly
from harness import serving

PHONE, LAPTOP = {"width": 390, "height": 720}, {"width": 1280, "height": 720}
ANSWERS = "#opening .cover .verdict[data-piece]:visible .name"
LABEL = "Computed when this page was built"
HEIGHT = "document.querySelector('#opening figure').offsetHeight"


@pytest.fixture
def held(browser, address):
    """Opens a link with its Python held back. `reader.release()` lets that through."""
    with ExitStack() as stack:

        def held(link="", hold="**/*.bin", at=address, **options):
            reader, waiting = stack.enter_context(new_reader(browser, at, **options)), []
            stack.callback(reader.assert_no_problems)
            context = reader.page.context

            def release():
                reader.released = True
                for request in waiting:
                    request.continue_()
                return reader.wait("opening")

            reader.release, reader.released = release, False
            context.route(
                hold, lambda it: it.continue_() if reader.released else waiting.append(it)
            )
            reader.page.goto(at + link)
            return reader

        yield held


def answers(page):
    return page.locator(ANSWERS).all_inner_texts()


def shows_the_poster(page):
    backgrounds = page.locator("#opening canvas").evaluate_all(
        "all => all.map(one => getComputedStyle(one).backgroundImage)"
    )
    signs = {
        any("url(" in each for each in backgrounds),
        "panda”" in page.text_content("#opening .sum"),
        LABEL in page.inner_text("#opening figure"),
    }
    assert len(signs) == 1
    return signs.pop()


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_with_no_python_the_first_screen_is_whole_and_its_dial_flips_the_answer(held, viewport):
    page = held(viewport=viewport).page
    page.evaluate("document.fonts.ready")
    for part in page.locator("h1, .cover :is(canvas, .verdict, .dial, .built):visible").all():
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator(".cover canvas:visible").count() == 3
    assert shows_the_poster(page)
    assert answers(page) == ["“panda”", "“gibbon”"]
    assert page.locator("#opening[data-state=done], output[data-value]").count() == 0
    for part in page.locator(".twins :is(img, .verdict, a)").all():
        box = part.bounding_box()
        assert box["y"] + box["height"] < 2 * viewport["height"]

    dial, heights = page.get_by_role("slider").first, set()
    dial.press("ArrowLeft")
    assert answers(page) == ["“panda”", "“panda”"]
    assert "panda" in dial.get_attribute("aria-valuetext")
    for stop, size in enumerate(page.locator(".cover .ticks span").all_inner_texts()):
        dial.fill(str(stop))
        assert page.inner_text(".cover .size") == f"±{size} of 255"
        heights.add(page.evaluate(HEIGHT))
    assert len(heights) == 1


def test_the_live_result_replaces_the_poster_unseen_and_the_dial_goes_into_the_link(held):
    reader = held()
    page, dial = reader.page, reader.page.locator("#opening-dial")
    smallest = dial.input_value()
    dial.fill("1")
    page.evaluate("document.fonts.ready")

    def look():
        picture = Image.open(io.BytesIO(page.locator(".cover .sum").screenshot()))
        words = page.locator(".cover [data-piece]:not([name=landed])").all_text_contents()
        return np.asarray(picture, int), words, page.evaluate(HEIGHT)

    poster = look()
    opening = reader.release()
    live = look()
    assert (np.abs(live[0] - poster[0]) > 0).mean() < 0.01  # scaling may round a row differently
    assert live[1:] == poster[1:]
    assert LABEL not in opening.locator("figure").inner_text()
    assert dial.input_value() == "1"
    page.wait_for_url("**/*opening.epsilon=1*")

    opening.locator("[data-action=reset]").dispatch_event("click")
    expect(dial).to_have_value(smallest)
    page.wait_for_url(lambda url: "epsilon" not in url)

    opening.get_by_role("link", name="Fool your own photo").click()
    expect(page.locator("#photo [data-action=choose]")).to_be_focused()
    expect(page.locator("#photo [data-action=choose]")).to_be_in_viewport()


def test_no_download_of_python_begins_before_the_poster_has_arrived(site, held):
    page = site.files["index.html"]
    with serving(site.files | {"index.html": page[: page.index(b'class="origin"')]}) as address:
        reader = held(at=address)
        assert reader.page.get_attribute("html", "data-engine") is None
        assert [url for url in reader.requests if url.endswith(".bin")] == []


def test_only_a_link_to_the_posters_own_settings_shows_it(held):
    reader = held("?seed=1&opening.epsilon=0&utm_source=mail", worker=False)
    assert shows_the_poster(reader.page)
    assert answers(reader.page) == ["“panda”", "“panda”"]
    others = "seed=7", "Seed=7", "seed=1&seed=7", "train.whitening=off", "opening.picture=1"
    for query in (*others, "present=1"):
        reader.page.goto(f"{reader.address}?{query}")
        assert not shows_the_poster(reader.page), query


def test_another_seed_or_panda_chosen_while_numpy_loads_takes_the_poster_away(held):
    reader = held("?chapters=opening", hold="**/python-opening-numpy*")
    for change in (
        lambda: reader.set("train", "seed", 7, wait=False),
        lambda: reader.page.get_by_role("button", name="Try another panda").click(),
    ):
        reader.go("?chapters=opening,train").wait("opening", "running")
        assert shows_the_poster(reader.page)
        change()
        assert not shows_the_poster(reader.page)


def test_the_dial_starts_at_the_smallest_nudge_that_lands_even_between_its_stops(visit):
    reader = visit("?chapters=opening&train.whitening=off")
    for _ in range(3):
        opening = reader.wait("opening")
        size = int(reader.outputs("opening")["epsilon"])
        assert answers(reader.page) == ["“panda”", "“gibbon”"]
        assert opening.locator(".size").inner_text() == f"±{size} of 255"
        assert opening.locator(".ticks .tone-fooled").first.inner_text() == str(size)
        opening.get_by_role("button", name="Try another panda").click()


def test_a_saved_copy_with_another_seed_never_shows_the_poster(site, held):
    watch = """new MutationObserver(() => {
      window.shown ||= !!document.querySelector(".cover[data-poster][data-dial]");
    }).observe(document, { subtree: true, attributes: true })"""
    copy = b"<!doctype html><script>%s</script>%s" % (watch.encode(), site.single_file())
    files = {"one.html": copy, "seven.html": copy + b'<meta id="saved-choices" content="seed=7">'}
    assert len(copy) < 25e6
    with serving(files) as address:
        for name, shown in ("one.html", True), ("seven.html", False):
            page = held(name, at=address, worker=False).page
            page.wait_for_selector(".cover[data-dial]")
            assert page.evaluate("shown") == shown
            page.close()


@pytest.mark.parametrize("scripts", [True, False])
def test_the_posters_are_labelled_on_paper_and_with_scripts_off(held, scripts):
    page = held(java_script_enabled=scripts).page
    for media in "screen", "print":
        page.emulate_media(media=media)
        assert answers(page) == ["“panda”", "“gibbon”"]
        assert page.inner_text("#opening").count(LABEL) == 2
        assert "had no result" not in page.inner_text("#opening")
        assert page.locator(".cover canvas:visible").first.bounding_box()["height"] > 100
        assert page.is_visible("#opening-dial") == (scripts and media == "screen")


def test_the_photograph_shown_is_the_very_one_that_fools_the_network(site):
    twins = BeautifulSoup(site.files["index.html"], "html.parser").select_one(".twins")
    files = [site.files[image["src"]] for image in twins.select("img")]
    pictures = [np.asarray(Image.open(io.BytesIO(file)), int) for file in files]
    downloads = supplies.downloads()
    model = Model(downloads.model("mobilenetv2"), downloads.classes)
    for picture, verdict in zip(pictures, twins.select(".verdict"), strict=True):
        name, sure = model.top_five(model.confidences(from_bytes(picture[None].astype(np.uint8))))[
            0
        ]
        assert verdict.select_one(".name").text == f"“{name}”"
        printed = float(verdict.select_one(".value").text.strip(">% sure"))
        assert printed == pytest.approx(100 * sure, abs=0.11)
    assert name == "gibbon"
    assert str(np.abs(pictures[1] - pictures[0]).max()) == twins.select_one(".largest").text


def card_of(files):
    head = BeautifulSoup(files["index.html"], "html.parser").head
    return {tag["property"]: tag["content"] for tag in head.select("meta[property]")}


def test_a_pasted_link_has_a_card(site):
    card = card_of(site.files)
    assert card["og:title"].startswith("Panda to Gibbon")
    assert "neural network" in card["og:description"]
    assert Image.open(io.BytesIO(site.files[card["og:image"]])).size == (1200, 630)


def test_a_build_with_an_address_and_no_weights_has_a_card_and_no_photograph(monkeypatch):
    monkeypatch.setattr(assembly, "small_downloads", lambda _: {})
    files = assembly.assemble(url=folder_at("https://example.org/a/index.html")).files
    assert card_of(files)["og:image"] == "https://example.org/a/card.png"
    page = BeautifulSoup(files["index.html"], "html.parser")
    assert page.select(".twins[hidden]")
    assert not page.select(".twins [src]")
    assert page.select(".cover[data-poster]")


def test_the_address_is_a_folder_or_is_refused():
    for url in "https://example.org", "https://example.org/", "https://example.org/all.html":
        assert folder_at(url) == "https://example.org/"
    for url in "", "example.org", "ftp://example.org", "https://", "https://example.org/?seed=7":
        with pytest.raises(UserError, match="--url must be like"):
            folder_at(url)
