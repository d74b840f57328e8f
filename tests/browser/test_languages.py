"""The lesson in other languages: its words change, and its results, links and work do not."""

import re

import pytest
from playwright.sync_api import expect

from browser.reader import new_reader
from gibbon_tools.site import languages
from gibbon_tools.site.assembly import assemble
from gibbon_tools.site.markup import messages_in
from harness import serving

FRENCH = languages.language("fr")
LINK = "?seed=7&chapters=opening,bench,pencil,quiz"


@pytest.fixture(scope="module")
def french():
    return assemble(language=FRENCH)


@pytest.fixture
def abroad(browser, site, french):
    with (
        serving(site.files | french.files) as address,
        new_reader(browser, address, locale="fr-CA") as reader,
    ):
        yield reader
        reader.assert_no_problems()


def test_no_page_keeps_english_that_has_been_translated(french):
    changed = {key for key, text in FRENCH.messages.items() if key != text and " " in key}
    for name, html in french.files.items():
        if name.endswith(".html"):
            assert re.search(rb'<html[^>]* lang="fr"', html)
            assert not changed & {message for message, _ in messages_in(html.decode())}, name


def test_another_language_is_offered_and_the_switch_keeps_place_settings_and_work(abroad):
    page = abroad.go(LINK).page
    expect(page.locator("#other-language a")).to_have_text(FRENCH.invitation)
    assert "/fr/" not in page.url
    abroad.show("quiz").locator(".answer summary").first.click()
    abroad.show("bench")
    abroad.set("bench", "epsilon", 2)
    english = abroad.outputs("bench")
    page.wait_for_url(re.compile("bench.epsilon=2"))
    assert not [url for url in abroad.requests if "language" in url]

    page.click(".languages summary")
    page.click(".languages [hreflang=fr]")
    page.wait_for_url(re.compile(r"/fr/index\.html\?.*bench\.epsilon=2.*#bench"))
    section = abroad.wait("bench")
    assert abroad.outputs("bench") == english
    sentence = section.locator(".sentence").first.text_content()
    assert re.search(r"\d\u00a0%", sentence)
    assert not re.search(r"\b(the|of|and)\b", sentence)
    abroad.show("quiz")
    assert abroad.outputs("quiz")["answered"] == 1


def test_lang_works_in_any_link(abroad):
    abroad.go("?lang=FR-ca&seed=7&chapters=pencil,norms#pencil")
    assert re.search(r"/fr/all\.html\?seed=7&chapters=pencil,norms#pencil", abroad.page.url)
    expect(abroad.page.locator("#notice")).to_be_hidden()
    abroad.page.goto(f"{abroad.address}worksheet.html?lang=fr")
    abroad.page.wait_for_url(re.compile(r"/fr/worksheet\.html"))


@pytest.mark.everywhere
@pytest.mark.parametrize("code", languages.codes()[1:])
def test_a_translation_runs_offline_and_from_disk(browser, code, tmp_path):
    site = assemble(language=languages.language(code))
    (copy := tmp_path / "lesson.html").write_bytes(site.single_file())
    with (
        serving(site.files) as address,
        new_reader(browser, address, service_workers="allow") as reader,
    ):
        hosted = reader.go(f"{code}/").show("opening").locator(".sentence:visible").text_content()
        reader.page.wait_for_selector("html[data-offline=ready]", state="attached")
        reader.page.context.set_offline(True)
        assert reader.go(f"{code}/").show("bench").locator(".sentence").first.text_content()
    with new_reader(browser, copy.as_uri()) as reader:
        assert reader.go().show("opening").locator(".sentence:visible").text_content() == hosted
        assert "pixel moved" not in hosted
