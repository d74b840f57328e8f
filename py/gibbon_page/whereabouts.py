"""Where the reader is: the top bar names the chapter in view, and a rule under it grows."""

from pyscript import document, window
from pyscript.ffi import to_js

from gibbon.lab.messages import tr
from gibbon_page.dom import find_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NUMBERED = ".chapter:not([hidden], [data-of=reference])"
READING_LINE = "-30% 0px -70% 0px"


def follow_the_reader() -> None:
    label = document.getElementById("whereabouts")

    def crossed(entries: "Any", _observer: object) -> None:
        for entry in entries:
            if entry.isIntersecting:
                names = [each.id for each in find_all(document, NUMBERED)]
                place = names.index(entry.target.id) + 1 if entry.target.id in names else 0
                title = entry.target.querySelector("h2").textContent if place else ""
                count = tr("{n} of {count}", n=place, count=len(names))
                label.firstElementChild.textContent = count if place else ""
                label.lastElementChild.textContent = title
                label.setAttribute("style", f"--share:{place / max(len(names), 1):.3f}")

    observer = window.IntersectionObserver.new(crossed, to_js({"rootMargin": READING_LINE}))
    for section in find_all(document, ".chapter, .contents, .masthead, .part"):
        observer.observe(section)
