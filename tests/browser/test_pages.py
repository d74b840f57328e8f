"""The lesson and the workshop are separate pages, and every link still lands."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

SHOWING = ".chapter:not([hidden])"


def showing(page):
    return page.locator(SHOWING).evaluate_all("all => all.map(one => one.id)")


def file_of(page):
    return urlsplit(page.url).path.lstrip("/")


def test_each_page_holds_only_its_own_chapters_and_gives_its_reading_time(site):
    lesson, workshop = (site.files[name].decode() for name in ("index.html", "workshop.html"))
    for name, own, other in ("bench", lesson, workshop), ("map", workshop, lesson):
        assert f'<section class="chapter" id="{name}"' in own
        assert f'<section class="chapter" id="{name}"' not in other
        assert "minutes to read" in own


@pytest.mark.parametrize(
    ("link", "file", "place", "chapters"),
    [
        ("index.html?seed=7&map.up=3#map", "workshop.html", "map", None),
        ("index.html#workshop", "workshop.html", "workshop", None),
        ("workshop.html#pencil", "index.html", "pencil", None),
        ("?Chapters=+Norms", "workshop.html", None, ["norms"]),
        ("?chapters=map,pencil#map", "all.html", "map", ["pencil", "map"]),
        ("?chapters=pencil#sketch", "all.html", "sketch", ["pencil", "sketch"]),
        ("?chapters=sources#sources", "", "sources", ["sources"]),
    ],
)
def test_a_link_lands_whichever_page_it_names(visit, link, file, place, chapters):
    page = visit(link, worker=False).page
    assert file_of(page) == file
    assert not chapters or showing(page) == chapters
    if place:
        expect(page.locator(f"section#{place}")).to_be_in_viewport()
    if "map.up" in link:
        assert page.input_value("#map input[name=up]") == "3"


def test_settings_go_with_the_reader_to_the_workshop_and_back(visit):
    page = visit("?seed=7&bench.epsilon=12#sources", worker=False).page
    for file in "part-two.html", "workshop.html":
        page.click(".onward a")
        page.wait_for_selector(f"html[data-page=live][data-file='{file}']", state="attached")
    assert {"seed=7", "bench.epsilon=12"} <= set(urlsplit(page.url).query.split("&"))
    page.click(".contents a[href$='#bench']")
    page.wait_for_selector("html[data-page=live][data-file='index.html']", state="attached")
    assert page.input_value("#bench input[name=epsilon] >> nth=0") == "12"
    expect(page.locator("#whereabouts")).to_contain_text("Now walk uphill")
    page.go_back()
    assert file_of(page) == "workshop.html"


def test_ticking_another_pages_chapter_shows_them_together(visit):
    page = visit("?chapters=pencil", worker=False).page
    page.click("#open-classroom")
    page.check(".chooser [value=map]")
    page.keyboard.press("Escape")
    page.wait_for_selector("html[data-page=live][data-file='all.html']", state="attached")
    assert showing(page) == ["pencil", "map"]


def test_a_term_leads_to_the_glossary_even_when_that_is_hidden_and_back_returns(visit):
    page = visit("?chapters=pencil", worker=False).page
    term = page.locator("#pencil dfn a").first
    term.click()
    expect(page.locator("#term-margin")).to_be_in_viewport()
    page.go_back()
    expect(term).to_be_in_viewport()


def test_the_mathematics_is_printed_unfolded_and_is_a_slide_only_if_open(visit):
    page = visit("?chapters=defences", worker=False).page
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".fold details:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".fold details[open]").count() == 0
    page.locator("#defences .fold summary").first.click()
    page.click("#present")
    panels = page.locator("#defences figure").count()
    expect(page.locator("#slide-number")).to_contain_text(f"/ {panels + 1}")
