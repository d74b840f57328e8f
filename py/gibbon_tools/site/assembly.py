"""Gathers every asset and page into the site, and into the single file."""

import base64
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gibbon_tools import supplies
from gibbon_tools.cache import digest
from gibbon_tools.errors import UserError
from gibbon_tools.site import PYTHON, WIDGETS, Files, models, read_tree
from gibbon_tools.site.assets import Asset, asset
from gibbon_tools.site.card import card
from gibbon_tools.site.javascript import bundle, late_modules, node_modules
from gibbon_tools.site.laboratory import laboratory_packs
from gibbon_tools.site.languages import ORIGINAL, Language
from gibbon_tools.site.licences import licences
from gibbon_tools.site.offline import with_offline_support
from gibbon_tools.site.outline import FILES, WHOLE
from gibbon_tools.site.packs import pack
from gibbon_tools.site.pages import Pages, font_preloads, style_element, stylesheet
from gibbon_tools.site.posters import LANGUAGE_PACK, Cover, opening_poster, photo_poster
from gibbon_tools.site.typefaces import fonts

SLOT = re.compile(rb"@@asset:([\w./-]+)@@")  # static/js/page/copy.js fills the same slots
MODELS_SLOT = "@@models@@"
# With no `__init__.py` of gibbon's among them, importing these brings in no numpy.
ON_THE_PAGE = (
    "gibbon_page/**/*.py",
    "gibbon/chapters/*/settings.py",
    "gibbon/chapters/*/rules.py",
    *(f"gibbon/{name}.py" for name in ("errors", "data/classes", "data/photo_size")),
    *(f"gibbon/lab/{name}.py" for name in ("formats", "language", "messages", "photo_limits")),
    *(f"gibbon/lab/{name}.py" for name in ("photo_settings", "settings", "strokes")),
)
LATE_ON_THE_PAGE = (
    WIDGETS,
    "gibbon_page/real/*.py",
    "gibbon_page/course/*.py",
    *(f"gibbon_page/{name}.py" for name in ("motion", "pad", "playback")),
)
CHAPTER = re.compile(r'<section class="chapter" id="(\w+)"')


@dataclass(frozen=True)
class Site:
    files: Files
    assets: dict[str, Asset]
    shell: bytes

    def single_file(self, large: Mapping[str, bytes] = {}) -> bytes:
        """`large` has the files of any large models that it should hold, by name."""
        added = b"".join(
            slot(name, base64.b64encode(content).decode()).encode()
            for name, content in large.items()
        )
        filled = SLOT.sub(
            lambda found: base64.b64encode(self.assets[found[1].decode()].gzipped), self.shell
        )
        return added.join(filled.rsplit(MODELS_SLOT.encode(), 1))


def assemble(
    weights: Path | None = None,
    url: str = "",
    large: Sequence[str] = models.EVERY,
    *,
    language: Language = ORIGINAL,
    assignment: bool = False,
) -> Site:
    """One language's site, but for the `large` models that it offers: those are made when wanted.

    `url` is the address of the folder that the site will be served from, if that is known.
    """
    typefaces, laboratory = fonts(stylesheet(language)), laboratory_packs()
    photo = small_downloads(weights)
    twins = photo_poster(laboratory, photo) if photo else {}
    if language.files():
        laboratory[LANGUAGE_PACK] = pack(language.files())
    cover = Cover(opening_poster(laboratory), twins)
    contents = runtimes() | laboratory | page_packs(language) | photo
    assets = [asset(name, content) for name, content in contents.items()]
    pages = Pages(licences(), language, assignment=assignment)

    # In the single file, the companion pages borrow the lesson's own style element.
    for name, html in pages.companions('<style id="styles"></style>', single_file=True).items():
        assets.append(asset(f"copy/{name}", html.encode()))
    listed = [models.listing(name) for name in large]
    shell = single_file_shell(pages, assets, listed, typefaces, cover)
    assets.append(asset("copy/shell", shell))

    font_paths = {name: f"assets/{digest([font])}.woff2" for name, font in typefaces.items()}
    font_urls = {name: language.root + path for name, path in font_paths.items()}
    styles = style_element(font_urls, language)
    documents = pages.companions(styles, single_file=False)
    head = styles + font_preloads(font_urls)
    cover, files = cover.hosted(card(cover.opening, typefaces), url, language.root)
    for page in FILES:
        documents[page] = pages.lesson(head, assets + listed, cover, page=page, single_file=False)
    # The poster waits for the style sheet, so its page carries only its own chapters' rules.
    first = documents["index.html"]
    own_styles = style_element(font_urls, language, CHAPTER.findall(first))
    documents["index.html"] = first.replace(styles, own_styles)
    own = pages.notebooks | {name: html.encode() for name, html in documents.items()}
    files |= {each.path: each.gzipped for each in assets}
    files |= {font_paths[name]: font for name, font in typefaces.items()}
    files |= {language.folder + name: content for name, content in own.items()}
    files = with_offline_support(files, [models.stem(name) for name in large], language)
    return Site(files, {each.name: each for each in assets}, shell)


def single_file_shell(
    pages: Pages, assets: list[Asset], listed: list[Asset], typefaces: Files, cover: Cover
) -> bytes:
    """The single file with a slot in place of each asset. They come last, so prose shows first."""
    font_urls = {
        name: f"data:font/woff2;base64,{base64.b64encode(font).decode()}"
        for name, font in typefaces.items()
    }
    html = pages.lesson(
        style_element(font_urls, pages.language),
        assets + listed,
        cover,
        page=WHOLE,
        single_file=True,
    )
    slots = "".join(slot(each.name, f"@@asset:{each.name}@@") for each in assets) + MODELS_SLOT
    body, end, rest = html.rpartition("</body>")
    return f"{body}{slots}{end}{rest}".encode()


def slot(name: str, content: str) -> str:
    return f'<script type="text/plain" id="asset:{name}">{content}</script>\n'


def runtimes() -> Files:
    micropython = node_modules() / "@micropython" / "micropython-webassembly-pyscript"
    return late_modules() | {
        "pyodide.js": bundle("worker/runtime.js", form="iife"),
        "pyodide.wasm": (node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes(),
        "micropython.js": (micropython / "micropython.mjs").read_bytes(),
        "micropython.wasm": (micropython / "micropython.wasm").read_bytes(),
    }


def page_packs(language: Language) -> Files:
    """The page's own Python. Widgets come late, since the opening needs none of its own."""
    early = language.files()
    for pattern in ON_THE_PAGE:
        early |= read_tree(PYTHON, pattern)
    late: Files = {}
    for pattern in LATE_ON_THE_PAGE:
        late |= read_tree(PYTHON, pattern)
    early = {name: source for name, source in early.items() if name not in late}
    return {"page/opening": pack(early), "page/widgets": pack(late)}


def small_downloads(weights: Path | None) -> Files:
    """Those that are part of every copy."""
    try:
        names = ["mobilenetv2", *supplies.MAKERS]
        return {f"files/{name}": supplies.read(name, weights) for name in names}
    except UserError as error:
        if weights:
            raise
        print(f"gibbon: building without the photo chapter: {error}", file=sys.stderr)
        return {}
