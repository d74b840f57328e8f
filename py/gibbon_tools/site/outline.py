"""What the templates need to cut the outline into pages, and to join those by links."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

WHOLE = "all.html"  # for a link whose chapters lie on several pages
FILES = ("index.html", "part-two.html", "workshop.html", WHOLE, "pupils.html")
WORDS_A_MINUTE, MINUTES_A_PANEL = 220, 0.4
NOT_PROSE = re.compile(r"<(figure|details|math)\b.*?</\1>", re.S)

Records = Sequence[Mapping[str, Any]]  # parts or chapters, as templates/macros.html notes them


def minutes(chapters: Records) -> int:
    """The time to read the prose and try each panel, to the nearest five minutes."""
    prose = Markup(" ".join(NOT_PROSE.sub("", chapter["body"]) for chapter in chapters))
    panels = sum(len(chapter["panels"]) for chapter in chapters)
    total = len(prose.striptags().split()) / WORDS_A_MINUTE + panels * MINUTES_A_PANEL
    return max(round(total / 5), 1) * 5


def names_in(part: Mapping[str, Any]) -> list[str]:
    return [part["name"], *(chapter["name"] for chapter in part["chapters"])]


def places(parts: Records) -> dict[str, str]:
    """The page of each part and chapter that is not on every page. See static/js/page/route.js."""
    return {name: part["page"] for part in parts if part["page"] for name in names_in(part)}


def link_across(html: Markup, elsewhere: Records) -> Markup:
    """Prose links to `#norms`, wherever that is. This sends such links to the right page."""
    text = str(html)
    for name, page in places(elsewhere).items():
        text = text.replace(f'href="#{name}"', f'href="{page}#{name}" data-part')
    return Markup(text)


def link_terms(html: Markup) -> Markup:
    """Make each defined term a link to its entry in the glossary."""

    def link(term: re.Match[str]) -> str:
        return f'<dfn><a href="#{term_id(term[1])}">{term[1]}</a></dfn>'

    return Markup(re.sub(r"<dfn>([^<]+)</dfn>", link, str(html)))


def term_id(term: str) -> str:
    return "term-" + "-".join(term.lower().split())
