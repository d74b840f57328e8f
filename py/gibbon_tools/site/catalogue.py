"""Lists all that a reader sees in locales/messages.pot, and brings each translation into line.

Run it with `python3 dev.py messages`.
"""

import io
import re
from collections.abc import Iterator
from itertools import chain

from babel.messages import Catalog
from babel.messages.extract import extract
from babel.messages.pofile import write_po

from gibbon_tools.site import PYTHON, SOURCES, read_tree
from gibbon_tools.site.languages import TEMPLATE, Language, codes, fault, forms, language, read
from gibbon_tools.site.markup import messages_in
from gibbon_tools.site.outline import FILES, WHOLE
from gibbon_tools.site.pages import GENERATED_TEXT, Pages, stylesheet

KEYWORDS = {"tr": None, "plural": (1, 2)}
CODE = (("python", PYTHON, "gibbon*/**/*.py"), ("javascript", SOURCES, "static/js/*/*.js"))
NOISE = re.compile(
    rb'"(POT-Creation-Date: |Generated-By: |Report-Msgid-Bugs-To: |PO-Revision-Date: YEAR'
    rb"|Last-Translator: FULL|Language-Team: .*LL@).*\n"
)
HEADER = """\
# All that a reader of Panda to Gibbon sees. Written by `python3 dev.py messages`.
# Keep each {blank} and <tag>…</tag> as it is spelt; move it wherever your language wants."""

Found = Iterator[tuple[str | tuple[str, ...], str]]  # a message or its plural forms, and its place


def code_messages() -> Found:
    for kind, root, pattern in CODE:
        for name, source in read_tree(root, pattern).items():
            for _, message, _, _ in extract(kind, io.BytesIO(source), KEYWORDS):
                yield message, name


def rendered_pages() -> Iterator[tuple[str, str]]:
    """Each page's name and HTML, hosted and as the single file has it. Licences stay in English."""
    pages = Pages(licences=[])
    for single_file in (False, True):
        for page in (WHOLE,) if single_file else FILES:
            yield (
                "index.html",
                pages.render("index.html", "", "", page=page, single_file=single_file),
            )
        yield from pages.companions("", single_file=single_file).items()


def page_messages() -> Found:
    for name, html in rendered_pages():
        for message, section in messages_in(html):
            yield message, f"{name}#{section}" if section else name
    for message in GENERATED_TEXT.findall(stylesheet()):
        yield message, "styles.css"


def template(found: Found) -> bytes:
    """With no line numbers and no date, it changes only when a message does."""
    catalogue = Catalog(project="panda-to-gibbon", header_comment=HEADER, charset="utf-8")
    for message, place in found:
        catalogue.add(message, locations=[(place, 0)])
    return written(catalogue)


def written(catalogue: Catalog) -> bytes:
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes the "% o" of "5% of" for a blank.
    file = io.BytesIO()
    write_po(file, catalogue, width=0, include_lineno=False, ignore_obsolete=True)
    return NOISE.sub(b"", file.getvalue())


def awaiting(translation: Language, english: Catalog) -> list[str]:
    """The messages that show in English: new, changed since they were translated, or doubtful."""
    done = {entry.id for entry in translation.usable}
    return [forms(entry.id)[0] for entry in english if entry.id and entry.id not in done]


def faults(translation: Language) -> list[str]:
    found = ((entry, fault(entry)) for entry in translation.catalogue if entry.id)
    return [f"{forms(entry.id)[0]!r}: {why}" for entry, why in found if why and not entry.fuzzy]


def update(translation: Language, english: Catalog) -> None:
    """A message's id is its English, so one that has changed is untranslated again."""
    catalogue = read(translation.file, translation.locale)
    catalogue.update(english, no_fuzzy_matching=True)
    translation.file.write_bytes(written(catalogue))


if __name__ == "__main__":
    TEMPLATE.write_bytes(template(chain(page_messages(), code_messages())))
    for each in map(language, codes()[1:]):
        update(each, read(TEMPLATE))
        for problem in faults(each):
            print(f"{each.file.name}: {problem}")
        print(f"{each.file.name}: {len(awaiting(each, read(TEMPLATE)))} messages to translate")
