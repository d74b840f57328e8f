"""Every widget is accessible, fit for phone, projector and paper, and exportable."""

import csv
import re
from pathlib import Path

import pytest
from PIL import Image

from browser.reader import as_number, new_reader
from browser.tour import WAITS_FOR_THE_READER, tour, widgets
from gibbon_tools.downloads import npm_packages

AXE = """async context => {
  const { violations } = await axe.run(context, { resultTypes: ["violations"] });
  return violations.flatMap(rule => rule.nodes.map(
    node => `${rule.id}: ${node.target} ${node.failureSummary}`));
}"""
SPILL = """() => [...document.querySelectorAll(".stage *, .chapter > *")]
  .filter(one => one.checkVisibility() && !one.closest("pre, math, .cm-scroller"))
  .filter(one => one.getBoundingClientRect().right > innerWidth + 1)
  .map(one => `${one.closest(".chapter").id}: ${one.tagName}.${one.className}`)"""
ON_SCREEN = """section => [...section.querySelectorAll("[data-piece]:not(.plot, .guess)")]
  .map(piece => [JSON.parse(piece.dataset.spec).keys[0], piece.innerText])"""
NUMBER = re.compile(r"[<>−]?\d+(?:,\d{3})*(?:\.\d+)?%?")
MARK = """([selector, name, on]) =>
  document.querySelectorAll(selector).forEach(one => one.classList.toggle(name, on))"""
UNFOLD = """open => document.querySelectorAll(".more, .fold details, #bench .tools")
  .forEach(one => (one.open = open))"""
PANELS = """all => all.map(one => ({
  name: one.getAttribute("aria-labelledby"),
  height: one.offsetHeight,
  settings: new Set([...one.querySelectorAll(":is(input, select)[name]:not([name=blink])")]
    .filter(control => control.checkVisibility()).map(control => control.name)).size,
}))"""
SLIDE = """async () => {
  const root = document.documentElement;
  while ("fitting" in root.dataset) await new Promise(go => setTimeout(go, 5));
  const number = document.getElementById("slide-number").textContent;
  return {
    name: `${document.querySelector(".current").id} ${number}`,
    scrolls: root.scrollHeight > innerHeight || root.scrollWidth > innerWidth,
    veiled: document.getElementById("next-slide").textContent === "Reveal",
    shown: [...document.querySelectorAll(".stage :is(canvas, output, .sentence, .question)")]
      .filter(one => one.checkVisibility()).map(one => one.className),
    font: parseFloat(root.style.fontSize),
  };
}"""


@pytest.fixture(scope="module")
def module_reader(browser, address):
    with new_reader(browser, address, reduced_motion="reduce") as reader:
        tour(reader.go("all.html"))
        axe = npm_packages(Path(__file__).with_name("axe")) / "axe-core" / "axe.min.js"
        reader.page.evaluate(axe.read_text(encoding="utf-8"))
        yield reader


@pytest.fixture(autouse=True)
def laptop(reader):
    yield
    if reader.page.is_visible("#leave-presenter"):
        reader.page.click("#leave-presenter")
        reader.page.wait_for_selector("html:not([data-folded])")
    reader.page.set_viewport_size({"width": 1280, "height": 800})


def slides(page):
    """Go through presenter mode with a clicker, pausing at each question and each result."""
    page.click("#present")
    page.keyboard.press("Home")
    while True:
        yield page.evaluate(SLIDE)
        number, count = page.inner_text("#slide-number").split(" / ")
        if number == count and page.inner_text("#next-slide") != "Reveal":
            return
        page.keyboard.press("PageDown")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_in_the_lesson_or_its_dialog(reader, theme):
    page = reader.page
    page.emulate_media(color_scheme=theme)
    page.evaluate(UNFOLD, True)
    assert page.evaluate(AXE, "html") == []
    page.evaluate(UNFOLD, False)
    page.click("#open-classroom")
    assert page.evaluate(AXE, "dialog") == []
    page.keyboard.press("Escape")


def test_axe_finds_nothing_in_presenter_mode(reader):
    """All slides at once, since axe reads the whole page each time: the questions, the results."""
    page = reader.page
    page.click("#present")
    page.evaluate(MARK, [".chapter, .slide", "current", True])
    for veiled in (True, False):
        page.evaluate(MARK, [".chapter:has(.guess)", "veiled", veiled])
        assert page.evaluate(AXE, "html") == []
    page.evaluate(MARK, [".chapter, .slide", "current", False])


@pytest.mark.parametrize(
    ("width", "height"), [(1024, 768), pytest.param(1920, 1080, marks=pytest.mark.everywhere)]
)
def test_every_slide_fits_in_large_type_and_a_question_hides_its_answer(reader, width, height):
    reader.page.set_viewport_size({"width": width, "height": height})
    seen = list(slides(reader.page))
    assert {slide["name"].split()[0] for slide in seen} >= set(widgets(reader.page))
    assert [slide for slide in seen if slide["scrolls"] or slide["font"] < height / 50] == []
    assert [slide for slide in seen if slide["veiled"] and slide["shown"] != ["question"]] == []


@pytest.mark.parametrize("width", [320, 640, 3840], ids=["phone", "zoomed to 200%", "4K"])
def test_nothing_spills_sideways(reader, width):
    reader.page.set_viewport_size({"width": width, "height": 600})
    reader.page.evaluate(UNFOLD, True)
    assert reader.page.evaluate(SPILL) == []
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= width
    reader.page.evaluate(UNFOLD, False)


def test_a_panel_fits_a_laptop_and_has_one_or_two_controls(reader):
    reader.page.set_viewport_size({"width": 1280, "height": 720})
    panels = reader.page.locator(".chapter:not(#quiz, #code) .widget").evaluate_all(PANELS)
    assert [panel for panel in panels if panel["height"] > 660 or panel["settings"] > 2] == []


def test_only_the_sentence_is_read_out(reader):
    assert reader.page.locator(".widget output:not([aria-live=off])").count() == 0


def saved(reader, name, action, panel=0):
    reader.page.wait_for_timeout(120)  # Chromium drops a page's eleventh download in a second
    with reader.page.expect_download() as download:
        reader.page.locator(f"#{name} [data-action={action}]").nth(panel).dispatch_event("click")
    return download.value.path()


@pytest.mark.parametrize(
    "names", [["opening", "train", "pencil"], pytest.param(None, marks=pytest.mark.everywhere)]
)
def test_figures_save_as_png(reader, names):
    for name in names or set(widgets(reader.page)) - WAITS_FOR_THE_READER:
        for panel in range(reader.page.locator(f"#{name} .widget").count()):
            with Image.open(saved(reader, name, "save_png", panel)) as picture:
                darkest, lightest = picture.convert("L").getextrema()
                assert (picture.width >= 2000, lightest - darkest > 150) == (True, True), name


def is_among(printed, cells):
    """Is this number, as the screen rounds it, one of the cells or quoted in one?"""
    digits = printed.strip("<>%").replace(",", "").replace("−", "-")
    scale, slack = (100 if "%" in printed else 1), 1.001 * 10.0 ** -len(digits.partition(".")[2])
    return any(
        abs(scale * number - float(digits)) <= slack
        if isinstance(number := as_number(cell), float)
        else printed in cell
        for cell in cells
    )


def test_each_number_on_the_screen_is_in_its_csv_with_a_label(reader):
    for name in set(widgets(reader.page)) - WAITS_FOR_THE_READER:
        with open(saved(reader, name, "save_csv"), encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        assert [row for row in rows if row["value"].startswith("'")] == [], name
        for key, words in reader.page.locator(f"#{name}").evaluate(ON_SCREEN):
            own = [row for row in rows if row["quantity"] == key]
            cells = [row[column] for row in own for column in ("label", "x", "value")]
            for printed in NUMBER.findall(words):
                assert is_among(printed, cells), (name, key, printed)
                assert key.endswith("sentence") or all(row["label"] for row in own), (name, key)


def test_the_code_and_the_wear_headings_are_in_the_saved_picture(reader):
    keep = """() => {
      const serialise = XMLSerializer.prototype.serializeToString;
      XMLSerializer.prototype.serializeToString = function (sheet) {
        globalThis.drawn = sheet;
        return serialise.call(this, sheet);
      };
    }"""
    reader.page.evaluate(keep)
    for name, selector, words in ("code", "pre.answer", "def attack"), ("photo", ".wear", "Blur"):
        panels = reader.page.locator(f"#{name} .widget")
        holds = panels.evaluate_all("all => all.map(one => !!one.querySelector('.wear, .editor'))")
        saved(reader, name, "save_png", holds.index(True))
        assert words in reader.page.evaluate(f"drawn.querySelector('{selector}').textContent")


def test_a_figure_with_no_result_is_neither_saved_nor_printed_blank(visit):
    reader = visit("?chapters=game", worker=False)
    game = reader.show("game", "waiting")
    game.locator(".tools summary").click()
    game.get_by_role("button", name="Save PNG").click()
    reader.page.get_by_text("no finished result").wait_for()
    reader.page.emulate_media(media="print")
    assert "This figure had no result" in game.locator("figure").inner_text()
    assert game.locator("canvas:visible").count() == 0


def test_the_lesson_prints_with_its_results_and_without_its_buttons(reader):
    reader.page.emulate_media(media="print", color_scheme="dark")
    words = reader.page.inner_text("body")
    papers = reader.page.locator("body, .masthead, .widget").evaluate_all(
        "all => all.map(one => getComputedStyle(one).backgroundColor)"
    )
    buttons = reader.page.locator(".button:visible, .topbar:visible").all_inner_texts()
    reader.page.emulate_media(media="screen")
    assert reader.page.locator("#train .sentence").first.text_content() in words
    assert (set(papers), buttons) == ({"rgb(255, 255, 255)"}, [])
