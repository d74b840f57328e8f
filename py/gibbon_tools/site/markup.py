"""Cuts a rendered page into whole messages, so that its templates can stay plain prose.

A message is an attribute, or a run of text and inline elements. In a run, an element with words
in it is a bare tag, `<a>…</a>`, and any other is a blank: `{flipped}` for a live value, `{math}`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from bs4 import BeautifulSoup
from bs4.element import Comment, Doctype, NavigableString, PageElement, Tag

WORD = re.compile(r"[^\W\d_]{2}")
WORDED_METAS = ("description", "og:image:alt")
WORDED_ATTRIBUTES = (
    *("alt", "aria-label", "aria-roledescription", "placeholder", "title"),
    *("data-hint", "data-label"),
)
INLINE = {
    *("a", "abbr", "b", "br", "cite", "code", "dfn", "em", "i", "kbd", "mark", "math", "output"),
    *("q", "small", "span", "strong", "sub", "sup", "var"),
}
APART = {"kicker", "number"}  # classes of a span that heads a sentence, and is no part of it
SENTENCE_HOLDERS = {"dd", "h1", "h2", "h3", "li", "p", "span", "summary", "td", "th"}
NOT_PROSE = ("pre", "script", "style", "mi")


class Run(NamedTuple):
    message: str
    nodes: list[PageElement]
    elements: dict[str, Tag]  # by their names in the message


class Markup:
    """A parsed page. Until `restore`, whatever is not prose has been emptied."""

    def __init__(self, html: str) -> None:
        # With no special containers, the text inside a <template> is text like any other.
        self.page = BeautifulSoup(html, "html.parser", string_containers={})
        for remark in self.page.find_all(string=lambda text: isinstance(text, Comment)):
            remark.extract()
        apart = self.page.find_all(
            lambda tag: tag.name in NOT_PROSE or tag.get("translate") == "no"
        )
        self.emptied = [(tag, [node.extract() for node in list(tag.contents)]) for tag in apart]

    def restore(self) -> None:
        for tag, contents in self.emptied:
            tag.extend(contents)

    def runs(self) -> Iterator[Run]:
        return runs_in(self.page)

    def attributes(self) -> Iterator[tuple[Tag, str, str]]:
        """Each worded attribute's element, name and message."""
        for element in self.page.find_all():
            described = (element.get("name") or element.get("property")) in WORDED_METAS
            for name in ["content"] if described else WORDED_ATTRIBUTES:
                if WORD.search(text := str(element.get(name, ""))):
                    yield element, name, tidy(text)

    def bare_texts(self) -> list[NavigableString]:
        """Figures with no words, as in a table or a formula."""
        return [
            text
            for text in self.page.find_all(string=re.compile(r"\d"))
            if not WORD.search(text) and not text.find_parent(["code", "textarea"])
        ]


def messages_in(html: str) -> Iterator[tuple[str, str]]:
    """Each message, and the id of the section that it stands in."""
    markup = Markup(html)
    found: list[tuple[str, PageElement]] = [(run.message, run.nodes[0]) for run in markup.runs()]
    for text, node in found + [(text, element) for element, _, text in markup.attributes()]:
        section = node.find_parent("section", id=True)
        yield text, str(section["id"]) if section else ""


def tidy(text: str) -> str:
    return re.sub(r"[ \n]+", " ", text).strip()


def runs_in(parent: Tag) -> Iterator[Run]:
    children = (node for node in parent.children if not isinstance(node, Doctype))
    for inline, group in groupby(children, is_inline):
        nodes = list(group)
        if inline and is_message(nodes, parent):
            elements: dict[str, Tag] = {}
            yield Run(tidy(spelt(nodes, Counter(), elements)), nodes, elements)
            nodes = [each for node in nodes for each in formulas_in(node)]
        for node in nodes:
            if isinstance(node, Tag) and node.name != "code":
                yield from runs_in(node)


def is_inline(node: PageElement) -> bool:
    if not isinstance(node, Tag):
        return True
    if APART & set(node.get_attribute_list("class")) or node.get("display") == "block":
        return False
    return node.name in INLINE and not node.find("button")


def formulas_in(node: PageElement) -> list[Tag]:
    """The words in a formula are messages of their own."""
    return list(node.find_all("mtext")) if isinstance(node, Tag) else []


def is_message(run: list[PageElement], parent: Tag) -> bool:
    """Elements that only stand side by side, as a menu's links do, are a message each."""
    if any(isinstance(node, NavigableString) and WORD.search(node) for node in run):
        return True
    tags = [node for node in run if isinstance(node, Tag)]
    worded = [tag for tag in tags if has_words(tag) and tag.name != "code"]
    live = [tag for tag in tags if tag.has_attr("data-piece")]
    return parent.name in SENTENCE_HOLDERS and bool(worded) and len(worded + live) > 1


def has_words(element: Tag) -> bool:
    return element.name != "math" and bool(WORD.search(element.get_text()))


def spelt(nodes: list[PageElement], used: Counter[str], elements: dict[str, Tag]) -> str:
    text = ""
    for node in nodes:
        if not isinstance(node, Tag):
            text += str(node)
            continue
        name = name_of(node)
        used[name] += 1
        name += str(used[name]) if used[name] > 1 else ""
        elements[name] = node
        holds_value = node.find(True, {"data-piece": True})
        if node.name != "math" and (node.get_text().strip() or holds_value):
            text += f"<{name}>{spelt(node.contents, used, elements)}</{name}>"
        else:
            text += f"{{{name}}}"
    return text


def name_of(element: Tag) -> str:
    """A live value goes by the end of its key, a span by its class, and the rest by their tags."""
    if element.has_attr("data-spec"):
        key = json.loads(str(element["data-spec"]))["keys"][0]
        return str([part for part in key.split(".") if not part.isdigit()][-1])
    classes = element.get_attribute_list("class") if element.name == "span" else []
    return (classes[0] if classes else element.name).replace("-", "_")
