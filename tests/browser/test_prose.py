"""The lesson and the teaching pack as documents: read with no script, and printed."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from browser.reader import new_reader
from gibbon_tools.site import languages

PAGES = [
    "index.html",
    "part-two.html",
    "workshop.html",
    "pupils.html",
    "teachers.html",
    "worksheet.html",
    "key.html",
]
PROSE = ".chapter:not([data-of=reference]) > :not(header, figure, math, .listing, .fold)"
# Percentages that are definitions or settings, not anybody's result.
NOT_RESULTS = {"1%", "25%", "100%"}


@pytest.fixture(scope="module")
def scriptless(browser, address):
    with new_reader(browser, address, java_script_enabled=False) as reader:
        yield reader


@pytest.fixture
def read(scriptless):
    def read(name):
        scriptless.page.goto(scriptless.address + name)
        return scriptless.page

    yield read
    scriptless.assert_no_problems()


def attributes(page, selector, name):
    return page.locator(selector).evaluate_all(f"all => all.map(e => e.getAttribute('{name}'))")


def word_count(blocks):
    return sum(len(text.split()) for text in blocks.all_inner_texts())


def test_the_story_is_between_3000_and_4500_words(read):
    assert 3000 <= word_count(read("index.html").locator(PROSE)) <= 4500
    assert 0 < word_count(read("workshop.html").locator(PROSE)) <= 750


def test_every_defined_term_is_in_the_glossary_and_every_entry_is_defined(read):
    page = read("all.html")
    defined = {link[1:] for link in attributes(page, "dfn > a", "href")}
    assert page.locator("dfn:not(:has(a))").count() == 0
    assert defined == set(attributes(page, "#glossary dt", "id"))


def test_every_citation_is_a_source_and_every_source_is_cited(read):
    page = read("all.html")
    sources = attributes(page, "#sources li a", "href")

    assert sorted(set(attributes(page, "a.cite", "href"))) == sorted(sources)
    for source in sources:
        assert re.fullmatch(r"https://(arxiv\.org/abs/\d{4}\.\d{4,5}|doi\.org/10\.\S+)", source)


def test_a_percentage_in_the_prose_always_stands_beside_a_citation(read):
    blocks = read("all.html").locator(".chapter > p, .caveats li, .terms dd")
    uncited = " ".join(blocks.filter(has_not=blocks.page.locator("a.cite")).all_inner_texts())

    assert set(re.findall(r"[\d.]+%", uncited)) <= NOT_RESULTS


def test_every_link_within_the_site_leads_somewhere(read, site):
    places, links = {}, []
    for name in PAGES:
        page = read(name)
        places[name] = set(attributes(page, "[id]", "id"))
        own = attributes(page, "a[href]:not([hreflang])", "href")
        links += [(name, urlsplit(href)) for href in own]
        abroad = [languages.language(code).folder + name for code in languages.codes()]
        assert attributes(page, "a[hreflang]", "href") == abroad

    for origin, link in links:
        if link.scheme:
            continue
        assert (link.path or origin) in site.files, link
        named = parse_qs(link.query).get("chapters", [""])[0].split(",")
        for place in filter(None, [link.fragment, *named]):
            assert place in places[link.path or origin], link


def test_the_plans_add_up_to_their_lengths(read):
    last_steps = read("teachers.html").locator(".plan tbody tr:last-child th").all_inner_texts()
    assert [int(re.split(r"\D", minutes)[-1]) for minutes in last_steps] == [20, 50, 45, 75]


def test_the_quiz_works_without_script_and_agrees_with_the_worksheet_and_key(read):
    page = read("index.html")
    scored = page.locator("#quiz figure")
    answers = [
        each.split(maxsplit=1) for each in scored.locator(".answer summary").all_inner_texts()
    ]
    right = scored.locator(".answer.tone-right summary").all_inner_texts()
    page.locator(".answer summary").first.click()
    assert page.locator(".answer p").first.is_visible()
    explanations = page.locator(".answer p").all_text_contents()
    assert (len(answers), len(set(explanations))) == (24, 24 + 15)  # five more are not scored
    assert page.locator(".sequel .answers:has(.tone-right)").count() == 5

    printed = read("worksheet.html").locator(".paper-quiz ol li").all_inner_texts()
    assert printed == [words for _, words in answers]
    keyed = read("key.html").locator(".paper-quiz strong").all_inner_texts()
    assert keyed == [". ".join(text.split(maxsplit=1)) for text in right]
    assert len(keyed) == 8


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(("name", "sides"), [("worksheet", 2), ("key", 2), ("teachers", 4)])
def test_each_handout_fills_whole_double_sided_sheets(read, name, sides, paper):
    pdf = read(f"{name}.html").pdf(format=paper)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == sides
