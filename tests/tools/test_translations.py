"""Catalogues are sound, and what they say reaches pages, sentences and numbers rightly."""

import re
import warnings

import pytest
from babel.messages import Message
from babel.numbers import format_decimal, format_percent

from gibbon.errors import SettingError
from gibbon.lab import formats
from gibbon.lab.messages import plural, tr
from gibbon.lab.settings import settings_of
from gibbon_tools.errors import UserError
from gibbon_tools.site import catalogue, languages, translation, typefaces
from gibbon_tools.site.languages import Language, fault, forms

TRANSLATIONS = [languages.language(code) for code in languages.codes()[1:]]
each_translation = pytest.mark.parametrize("language", TRANSLATIONS, ids=lambda each: each.code)


@each_translation
def test_no_translation_has_a_missing_blank_or_broken_markup(language):
    assert catalogue.faults(language) == []
    if awaiting := catalogue.awaiting(language, languages.english()):
        listed = "\n".join(awaiting)
        warnings.warn(f"{language.file.name} shows these in English:\n{listed}", stacklevel=1)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("<a>Ver</a> {share:percent} de {truth:a_class}", ""),
        ("<a>Ver</a> {truth:class}", "{share:percent} is missing"),
        ("<a>Ver</a> {share:percent} {truth:class} {más}", "{más} is not a blank"),
        ("<a>Ver</a> {share:percent} {truth:class} }", "brace"),
        ("<a>Ver {share:percent} {truth:class}", "tags"),
        ("</a>Ver<a> {share:percent} {truth:class}", "tags"),
    ],
)
def test_a_fault_is_named(text, complaint):
    found = fault(Message("<a>See</a> {share:percent} of {truth:class}", text))
    assert complaint in found
    assert bool(found) == bool(complaint)


@pytest.fixture
def german(tmp_path, monkeypatch):
    """A teacher's catalogue, half done, as a Windows editor saves it."""
    entries = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\n"

msgid "See <a>one</a> at {seen}, <code>x</code>."
msgstr "Bei {seen} <code>x</code>: <a>eins & <0,1</a>!"

#, fuzzy
msgid "Contents"
msgstr "Veraltet"

msgid "Page"
msgstr "Seite \"1\""

msgid "{n} pixel"
msgid_plural "{n} pixels"
msgstr[0] "ein Punkt"
msgstr[1] "{n} Punkte"
"""
    (tmp_path / "de.po").write_bytes(entries.replace("\n", "\r\n").encode("utf-8-sig"))
    monkeypatch.setattr(languages, "FOLDER", tmp_path)
    return Language("de")


def test_a_page_keeps_its_elements_and_an_outdated_message_shows_in_english(german):
    live = """<output data-piece="" data-spec='{"keys": ["seen"]}'></output>"""
    html = f'<nav aria-label="Page"><p>See <a href="#x">one</a> at {live}, <code>x</code>.</p>'
    assert translation.reworded(f"{html}<h2>Contents</h2><td>1,600.5%</td></nav>", german) == (
        f"<nav aria-label='Seite \"1\"'><p>Bei {live} "
        '<code lang="en" translate="no">x</code>: <a href="#x">eins &amp; &lt;0,1</a>!</p>'
        '<h2 lang="en">Contents</h2><td>1.600,5\u00a0%</td></nav>'
    )


def test_a_new_language_counts_by_its_own_rule(german):
    with german.spoken():
        counts = [plural("{n} pixel", "{n} pixels", n) for n in (1, 2, 1001)]
    assert counts == ["ein Punkt", "2 Punkte", "1.001 Punkte"]
    assert plural("{n} pixel", "{n} pixels", 1) == "1 pixel"


@each_translation
def test_numbers_are_written_as_babel_writes_them(language):
    def spaced(text):
        return text.replace("\u202f", "\u00a0")

    with language.spoken():
        for value in (0.25, 7, 150_528):
            assert formats.number(value) == spaced(format_decimal(value, locale=language.locale))
        assert formats.percent(0.42) == spaced(format_percent(0.42, locale=language.locale))


def test_french_counts_nothing_in_the_singular_and_gives_each_class_its_gender():
    with languages.language("fr").spoken():
        assert plural("{n} pixel", "{n} pixels", 0) == "0 pixel"
        assert tr("{a:a_class}, {b:a_class}", a="panda", b="teapot") == "un panda, une théière"


@pytest.mark.parametrize("typed", ["1.5", "1,5", " 1,50 ", "１．５", "１，５", "1。5"])
def test_a_number_may_be_typed_in_any_of_these_ways(typed):
    assert settings_of("photo")["blur"].parse(typed) == 1.5


def test_a_comma_that_may_mean_thousands_is_refused():
    assert settings_of("photo")["blur"].parse("0,125") == 0.125
    with pytest.raises(SettingError, match="whole number"):
        settings_of("photo")["seed"].parse("1,000")


@each_translation
def test_the_fonts_cover_every_letter(language):
    text = "".join(form for entry in language.usable for form in forms(entry.string))
    english = "".join(form for entry in language.usable for form in forms(entry.id))
    added = re.findall(r"U\+(\w+)", typefaces.extra_faces(language))
    covered = typefaces.slices("source-sans-3")["latin"] | {int(point, 16) for point in added}
    assert {letter for letter in set(text) - set(english) if ord(letter) not in covered} == set()


def test_a_language_is_found_as_people_name_it():
    assert languages.language(" ES-mx ").code == "es"
    with pytest.raises(UserError, match="must be one of en, es, fr"):
        languages.language("Spanish")
