"""The font files that a language needs, from the Fontsource packages."""

import json
import re

from gibbon_tools.site import Files
from gibbon_tools.site.javascript import node_modules
from gibbon_tools.site.languages import Language, forms

FONT_URL = re.compile(r"""url\(["']?(fonts/[\w-]+\.woff2)["']?\)""")
# Each package comes in slices by script. static/css/base.css names those that English needs.
IN_THE_STYLES = ("latin", "greek")
FAMILIES = {
    "fraunces": "Fraunces",
    "source-serif-4": "Source Serif",
    "source-sans-3": "Source Sans",
}
FOR_THE_REST = {"noto-sans-sc": "Noto Sans SC"}


def fonts(css: str) -> Files:
    """The font files that a style sheet names."""
    files = node_modules().glob("@fontsource-variable/*/files/*.woff2")
    available = {f"fonts/{file.name}": file for file in files}
    return {name: available[name].read_bytes() for name in FONT_URL.findall(css)}


def extra_faces(language: Language) -> str:
    """Rules for the further slices that hold any letter of the language's catalogue."""
    text = language.name + "".join(form for e in language.usable for form in forms(e.string))
    english = "".join(form for entry in language.usable for form in forms(entry.id))
    letters = {ord(letter) for letter in set(text) - set(english)}
    for name, covered in slices("source-sans-3").items():
        letters -= covered if name in IN_THE_STYLES else set()
    rules, left = "", set(letters)
    for package, family in (FAMILIES | FOR_THE_REST).items():
        wanted = set(left if package in FOR_THE_REST else letters)
        for name, covered in slices(package).items():
            if wanted & covered and name not in IN_THE_STYLES:
                points = ",".join(f"U+{point:X}" for point in sorted(wanted & covered))
                rules += (
                    f'@font-face {{ font-family: "{family}"; font-weight: 200 900; '
                    f"font-display: swap; unicode-range: {points}; "
                    f"src: url(fonts/{package}-{name}-wght-normal.woff2); }}\n"
                )
                wanted, left = wanted - covered, left - covered
    return rules


def slices(package: str) -> dict[str, set[int]]:
    """Each slice's code points, the commonest characters first."""
    file = node_modules() / "@fontsource-variable" / package / "unicode.json"
    found = {}
    for name, ranges in reversed(json.loads(file.read_bytes()).items()):
        ends = [re.findall(r"[0-9a-f]+", each.lower()) for each in ranges.split(",")]
        spans = (range(int(each[0], 16), int(each[-1], 16) + 1) for each in ends)
        found[name.strip("[]")] = {point for span in spans for point in span}
    return found
