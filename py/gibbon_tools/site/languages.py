"""The languages in locales/: a gettext catalogue each. docs/translating.md says how to add one."""

import functools
import gettext
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import get_decimal_symbol, get_group_symbol

from gibbon.errors import quoted
from gibbon.lab.language import LANGUAGE
from gibbon.lab.messages import FORMATS
from gibbon_tools.errors import UserError
from gibbon_tools.site import SOURCES

FOLDER = SOURCES / "locales"
TEMPLATE = FOLDER / "messages.pot"
ENGLISH = "en"
TAGS = {ENGLISH: "en-GB", "zh": "zh-Hans"}  # where a code alone would say too little
NAMES = {"zh": "简体中文"}
BLANK, TAG = re.compile(r"\{(\w+)(?::(\w+))?\}"), re.compile(r"<(/?)([a-z]\w*)>")
CLASS_FORMATS = {name for name in FORMATS if "class" in name}
GROUPED_FROM = {"es": 10_000}  # CLDR's minimumGroupingDigits, which Babel leaves out


@dataclass(frozen=True, eq=False)
class Language:
    code: str

    @property
    def tag(self) -> str:
        return TAGS.get(self.code, self.code.replace("_", "-"))

    @property
    def folder(self) -> str:
        """Where its pages are on the site."""
        return "" if self.code == ENGLISH else f"{self.code}/"

    @property
    def root(self) -> str:
        """The way from there to the assets, which all languages share."""
        return self.folder and "../"

    @functools.cached_property
    def locale(self) -> Locale:
        try:
            return Locale.parse(self.code)
        except (UnknownLocaleError, ValueError) as error:
            problem = "must be named by a language's code, as de.po and pt_BR.po are"
            raise UserError(f"{self.file} {problem}") from error

    @property
    def name(self) -> str:
        own = NAMES.get(self.code) or str(self.locale.display_name)
        return own[0].upper() + own[1:]

    @property
    def file(self) -> Path:
        return FOLDER / f"{self.code}.po"

    @functools.cached_property
    def catalogue(self) -> Catalog:
        return Catalog() if self.code == ENGLISH else read(self.file, self.locale)

    @functools.cached_property
    def usable(self) -> list[Message]:
        """An unfinished, doubtful or broken translation is left out, so its English shows."""
        return [
            entry
            for entry in self.catalogue
            if entry.id and all(forms(entry.string)) and not entry.fuzzy and not fault(entry)
        ]

    @functools.cached_property
    def messages(self) -> dict[str, str]:
        return {str(entry.id): str(entry.string) for entry in self.usable if not entry.pluralizable}

    def used_in(self, suffix: str) -> dict[str, str]:
        """The messages of one kind of source file."""
        return {key: self.messages[key] for key in english_ids(suffix) if key in self.messages}

    @functools.cached_property
    def for_python(self) -> dict[str, Any]:
        """What gibbon/lab/language.py reads."""
        if self.code == ENGLISH:
            return {}
        form_of = gettext.c2py(self.catalogue.plural_expr)
        pattern = re.sub(r"[#,0]+", "{}", self.locale.percent_formats[None].pattern)
        # The fonts have no narrow no-break space.
        group = get_group_symbol(self.locale).replace("\u202f", "\u00a0")
        return {
            "messages": self.used_in(".py"),
            "counted": {e.id[0]: list(forms(e.string)) for e in self.usable if e.pluralizable},
            "plurals": "".join(str(form_of(count)) for count in range(200)),
            "decimal": get_decimal_symbol(self.locale),
            "group": group,
            "grouped_from": GROUPED_FROM.get(self.code, 1000),
            "percent": pattern.replace("\u202f", "\u00a0"),
        }

    def files(self) -> dict[str, bytes]:
        """What to add to any Python that is to speak it."""
        content = json.dumps(self.for_python, ensure_ascii=False).encode()
        return {"gibbon/lab/language.json": content} if self.for_python else {}

    @contextmanager
    def spoken(self) -> Iterator[None]:
        """While this lasts, `tr` and the number formats of this process are in this language."""
        before = dict(LANGUAGE)
        LANGUAGE.update(self.for_python)
        try:
            yield
        finally:
            LANGUAGE.update(before)


def codes() -> list[str]:
    return [ENGLISH, *sorted(file.stem for file in FOLDER.glob("*.po"))]


@functools.cache
def language(code: str = ENGLISH) -> Language:
    """The language for a code as people write it: ES, es-MX, zh_CN."""
    spelt = {each.lower(): each for each in codes()}
    typed = code.strip().lower().replace("-", "_")
    found = spelt.get(typed) or spelt.get(typed.partition("_")[0])
    if not found:
        raise UserError(f"--language must be one of {', '.join(codes())}, not {quoted(code)}")
    return Language(found) if found == code else language(found)


def read(file: Path, locale: Locale | None = None) -> Catalog:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
        return read_po(lines, locale, ignore_obsolete=True, abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise UserError(f"{file} is not a catalogue in UTF-8: {error}") from error


@functools.cache
def english() -> Catalog:
    return read(TEMPLATE)


@functools.cache
def english_ids(suffix: str = "") -> frozenset[str]:
    return frozenset(
        entry.id
        for entry in english()
        if isinstance(entry.id, str) and any(place.endswith(suffix) for place, _ in entry.locations)
    )


def forms(text: Any) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or [""])


def fault(entry: Message) -> str:
    """What is wrong with a translation's blanks or markup, if anything."""
    source = forms(entry.id)[-1]
    wanted = blanks_in(source)
    for text in filter(None, forms(entry.string)):
        given = blanks_in(text)
        # "One" may be spelt out, and a language with one form may need a count that English drops.
        spare = {("n", "")} if entry.pluralizable else set()
        for name, style in sorted((wanted ^ given) - spare):
            blank = f"{{{name}:{style}}}" if style else f"{{{name}}}"
            return f"{blank} is missing" if (name, style) in wanted else f"{blank} is not a blank"
        if {"{", "}"} & set(BLANK.sub("", text)):
            return "a brace is out of place"
        if Counter(TAG.findall(text)) != Counter(TAG.findall(source)) or not is_nested(text):
            return "its <tags> differ from the English, or do not close in order"
    return ""


def blanks_in(text: str) -> set[tuple[str, str]]:
    found = BLANK.findall(text)
    return {(name, "class" if style in CLASS_FORMATS else style) for name, style in found}


def is_nested(text: str) -> bool:
    opened: list[str] = []
    for closes, name in TAG.findall(text):
        if not closes:
            opened.append(name)
        elif not opened or opened.pop() != name:
            return False
    return True
