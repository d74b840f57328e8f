"""Puts a rendered page into another language, one whole message at a time."""

import re

from bs4.element import NavigableString, PageElement, Tag

from gibbon.lab.formats import localised
from gibbon_tools.cache import Key, cached
from gibbon_tools.site import PYTHON
from gibbon_tools.site.languages import ENGLISH, Language, english_ids
from gibbon_tools.site.markup import WORD, Markup, Run

TOKEN = re.compile(r"(</?[a-z]\w*>|\{\w+\})")
NUMERAL = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?%?(?![\w.,]*\d)")
CODE = [PYTHON / "gibbon_tools" / "site" / f"{name}.py" for name in ("markup", "translation")]
# These hold no prose, and most of a page's elements, which are slow to parse.
BULK = re.compile(r"(<(pre|script|style)\b[^>]*>)(.*?)(?=</\2>)", re.S)
IMAGENET_NAMES = ".twins .name, .chapter:has(.sources) :is(.verdict, .confidences) .name, datalist"
SET_ASIDE = re.compile(r"@@bulk:(\d+)@@")


def translated(html: str, language: Language) -> str:
    if language.code == ENGLISH:
        return html
    bulk: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        bulk.append(found[3])
        return f"{found[1]}@@bulk:{len(bulk) - 1}@@"

    bare = BULK.sub(set_aside, html)
    files = [file.read_bytes() for file in (language.file, *CODE)]
    key: Key = [bare, language.code, *files, *sorted(english_ids())]
    done = cached("translations", key, lambda: reworded(bare, language).encode()).decode()
    return SET_ASIDE.sub(lambda found: bulk[int(found[1])], done)


def reworded(html: str, language: Language) -> str:
    markup = Markup(html)
    runs = list(markup.runs())
    with language.spoken():
        figures = [
            (text, NUMERAL.sub(lambda found: localised(found[0]), text))
            for text in markup.bare_texts()
        ]
    for element, name, message in markup.attributes():
        element[name] = language.messages.get(message, element[name])
    markup.restore()
    for element in [*markup.page.find_all(["code", "pre"]), *markup.page.select(IMAGENET_NAMES)]:
        element.attrs |= {"lang": ENGLISH, "translate": "no"}
    for run in reversed(runs):  # a formula's words come after the sentence that holds it
        if run.message in language.messages:
            replace(run, language.messages[run.message])
        elif run.message in english_ids():
            mark_as_english(run)
    for text, written in figures:
        if text.parent and written != text:  # a translated message has its own figures
            text.replace_with(written)
    return str(markup.page)


def replace(run: Run, text: str) -> None:
    """The translation's tags and blanks are the run's own elements, in their new places."""
    first, last = run.nodes[0], run.nodes[-1]
    before = " " if isinstance(first, str) and first[:1].isspace() else ""
    after = " " if isinstance(last, str) and last[-1:].isspace() else ""
    first.insert_before(holder := Tag(name="span"))
    for node in (*run.nodes, *run.elements.values()):
        node.extract()
    opened = [holder]
    for token in filter(None, TOKEN.split(before + text + after)):
        element = run.elements.get(token.strip("</>{}")) if TOKEN.fullmatch(token) else None
        if element is None:
            opened[-1].append(NavigableString(token))
        elif token.startswith("</"):
            opened.pop()
        elif token.startswith("<"):
            element.clear()
            opened[-1].append(element)
            opened.append(element)
        else:
            opened[-1].append(element)
    holder.unwrap()


def mark_as_english(run: Run) -> None:
    """So that a screen reader changes its voice for a message that awaits translation."""
    parent: PageElement | None = run.nodes[0].parent
    if isinstance(parent, Tag) and len(run.nodes) == len(parent.contents):
        parent["lang"] = ENGLISH
    elif WORD.search(run.message):
        run.nodes[0].insert_before(holder := Tag(name="span", attrs={"lang": ENGLISH}))
        holder.extend(run.nodes)
