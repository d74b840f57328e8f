"""Renders the lesson and its companion pages from the Jinja templates."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from gibbon import chapters
from gibbon.chapters.code.table import EXERCISES
from gibbon.chapters.language.settings import QUESTIONS
from gibbon.chapters.pencil import rules
from gibbon.data.classes import CLASSES
from gibbon.lab.settings import downloads_of, settings_of
from gibbon_tools.homework.assignment import KEY, listing_of, without_links_to_key
from gibbon_tools.homework.notebooks import link_to, notebooks
from gibbon_tools.site import CHAPTERS, SOURCES, languages, outline, read_tree
from gibbon_tools.site.assets import Asset
from gibbon_tools.site.javascript import bundle, lowered
from gibbon_tools.site.languages import ORIGINAL, Language
from gibbon_tools.site.licences import Licence
from gibbon_tools.site.listings import highlighted, source_of
from gibbon_tools.site.posters import BARE, Cover
from gibbon_tools.site.result_keys import check_keys
from gibbon_tools.site.translation import translated
from gibbon_tools.site.typefaces import FONT_URL, extra_faces

ICON = SOURCES / "static" / "icon.svg"
GENERATED_TEXT = re.compile(r'\bcontent: *"([^"]*[a-z]{2}[^"]*)"')
LOCAL_LINK = re.compile(r'href="(?:\./(?=[?#"])|(?:\./)?(?P<page>[\w-]+)\.html)\??')


def stylesheet(language: Language = ORIGINAL, names: Sequence[str] = ("*",)) -> str:
    """The shared rules, and then the named chapters' own."""
    folder = SOURCES / "static" / "css"
    sheets = read_tree(folder, "*.css") | read_tree(folder, "*/*.css")
    for name in sorted(names):
        sheets |= read_tree(CHAPTERS, f"{name}/style.css")

    def reworded(found: re.Match[str]) -> str:
        words = language.messages.get(found[1], found[1])
        return f"content: {json.dumps(words, ensure_ascii=False)}".replace("<", "\\3c ")

    css = GENERATED_TEXT.sub(reworded, b"\n".join(sheets.values()).decode())
    return css + extra_faces(language)


class Pages:
    """The templates, to be rendered both for the hosted site and for the single file."""

    def __init__(
        self, licences: list[Licence], language: Language = ORIGINAL, *, assignment: bool = False
    ) -> None:
        self.language, self.assignment = language, assignment
        with language.spoken():
            self.notebooks = notebooks(assignment=assignment)
        self.templates = Environment(
            loader=FileSystemLoader([SOURCES, SOURCES / "templates", CHAPTERS]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.globals.update(
            SETTINGS={name: settings_of(name) for name in chapters.names()},
            CLASSES=CLASSES,
            EXERCISES=EXERCISES,
            assignment=assignment,
            LICENCES=licences,
            SCRIPTED={file.parent.name for file in CHAPTERS.glob("*/widget.py")},
            SAMPLE_QUESTIONS=QUESTIONS,
            pencil=rules,
            tr=language.tr,  # for the posters, whose words depend on their results
            LANGUAGE=language,
            LANGUAGES=[languages.language(code) for code in languages.codes()],
        )
        filters: list[Any] = [
            check_keys,
            highlighted,
            source_of,
            outline.link_across,
            outline.link_terms,
        ]
        filters += [outline.minutes, outline.places, outline.term_id]
        self.templates.filters.update({each.__name__: each for each in filters})
        if assignment:
            self.templates.filters["source_of"] = listing_of

    def lesson(
        self, head: str, assets: list[Asset], cover: Cover, *, page: str, single_file: bool
    ) -> str:
        sharing = [name for name in chapters.experiments() if not downloads_of(name)]
        boot = self.templates.get_template("boot.html").render(
            manifest={
                "assets": {asset.name: asset.entry() for asset in assets},
                "embedded": single_file,
                "sharingTheWorker": sharing,
                "root": self.language.root,
                "worker": self.language.script(bundle("worker/main.js")),
            },
            boot=self.language.script(bundle("page/boot.js", form="iife")),
            single_file=single_file,
        )
        return self.render("index.html", head, boot, cover, page=page, single_file=single_file)

    def companions(self, head: str, *, single_file: bool) -> dict[str, str]:
        """The teacher's page, the worksheet and the like, by file name."""
        names = read_tree(SOURCES / "templates" / "pages", "*.html")
        if self.assignment:
            del names[KEY]
        return {
            name: self.render(f"pages/{name}", head, "", page=name, single_file=single_file)
            for name in names
        }

    def render(
        self,
        template: str,
        head: str,
        boot: str,
        cover: Cover = BARE,
        *,
        page: str = outline.WHOLE,
        single_file: bool,
    ) -> str:
        icon = f'<link rel="icon" href="data:image/svg+xml,{quote(ICON.read_bytes())}">'
        first = script_element("page/first.js")
        # A saved copy ends with its choices, and a module runs only once those have been read.
        dial = script_element("page/cover.js", module=single_file)
        # Globals, not arguments, so that imported macros see them too.
        self.templates.globals.update(
            first_script=lambda: Markup(first),
            head_assets=lambda: Markup(icon + head),
            boot_scripts=lambda: Markup(boot),
            cover=lambda: cover,
            cover_script=lambda: Markup(dial),
            notebook_link=lambda name: link_to(name, self.notebooks, single_file=single_file),
            language_script=lambda: Markup(script_element("page/languages.js")),
            single_file=single_file,
        )
        html = self.templates.get_template(template).render(page=page)
        html = without_links_to_key(html) if self.assignment else html
        html = LOCAL_LINK.sub(link_within_copy, html) if single_file else html
        return translated(html, self.language)


def script_element(entry: str, *, module: bool = False) -> str:
    kind = ' type="module"' if module else ""
    return f"<script{kind}>{bundle(entry, form='iife').decode().strip()}</script>"


def link_within_copy(link: re.Match[str]) -> str:
    """The single file may have any name, and shows a companion page when asked by `?page=`."""
    page = link["page"]
    return 'href="?' if page in (None, "index") else f'href="?page={page}'


def font_preloads(font_urls: Mapping[str, str]) -> str:
    """Fonts that come before the first layout save laying the whole lesson out twice."""
    urls = [url for name, url in font_urls.items() if "-latin-w" in name or "-greek-" in name]
    links = (f'<link rel="preload" as="font" href="{url}" crossorigin>' for url in urls)
    return "".join(links)


def style_element(
    font_urls: Mapping[str, str], language: Language, names: Sequence[str] = ("*",)
) -> str:
    css = lowered(stylesheet(language, names))
    css = FONT_URL.sub(lambda font: f"url({font_urls[font[1]]})", css)
    return f'<style id="styles">{css}</style>'
