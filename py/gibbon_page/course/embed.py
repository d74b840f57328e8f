"""One figure in somebody else's page. static/js/page/first.js has already hidden the rest."""

from pyscript import document, window

from gibbon.errors import quoted
from gibbon.lab.messages import tr
from gibbon_page.address import ONLY_HERE, address_of, copy, is_local, query_of
from gibbon_page.dom import Debounced, find_all, on, root
from gibbon_page.fit import fit_to_window, overflows
from gibbon_page.link import SHARED_KEYS
from gibbon_page.notices import announce, mention, notify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element
    from gibbon_page.link import Link
    from gibbon_page.page import Page

WIDTH, HEIGHT = 800, 560
NARROWEST_TO_SHRINK = 600  # pixels; on a phone, scrolling is better than smaller type


def embed_code(link: "Link", panel: "Element") -> str:
    """An <iframe> of this panel, with the settings that bear on it."""
    section = panel.closest(".chapter")
    parameters = [("embed", section.id)]
    if len(find_all(section, ".widget")) > 1:
        parameters.append(("panel", panel.getAttribute("data-panel")))
    for key, text in link.parameters():
        if key in SHARED_KEYS.values() or key.startswith(f"{section.id}."):
            parameters.append((key, text))
    address = window.URL.new(address_of(link, ""))
    address.search = query_of(parameters)
    heading = document.getElementById(panel.getAttribute("aria-labelledby"))
    needs = ["clipboard-write"] + ["camera"] * (section.querySelector("video") is not None)
    # In a template's own document, so that nothing is loaded.
    frame = document.createElement("template").content.ownerDocument.createElement("iframe")
    for name, value in (
        ("src", address.href),
        ("title", heading.textContent),
        ("width", WIDTH),
        ("height", HEIGHT),
        ("loading", "lazy"),
        ("allow", ";".join(needs)),
        ("style", "border:0;max-width:100%"),
    ):
        frame.setAttribute(name, value)
    return str(frame.outerHTML)


def copy_embed_code(link: "Link", panel: "Element") -> None:
    def copied() -> None:
        done = tr("Embed code copied.")
        notify(f"{done} {ONLY_HERE}") if is_local() else mention(done)

    code = embed_code(link, panel)
    copy(code, copied, tr("This browser would not copy the code. Here it is:\n{code}", code=code))


class Embed:
    """It shows one screen at a time, as presenter mode does."""

    def __init__(self, page: "Page", section: "Element") -> None:
        self.link, self.section = page.link, section
        self.screens = find_all(section, ".widget.slide, .widget .slide")
        self.index = self.height = 0
        self.bar = document.getElementById("embed-bar")
        self.back, self.count, self.next = list(self.bar.querySelector(".pager").children)
        self.refit = Debounced(self._refit, 30)
        self.anew = True  # the type may grow too; otherwise it only ever shrinks, and stays still
        anchors = find_all(section, '.widget a[href^="#"]')
        self.anchors = [(anchor, anchor.hash[1:]) for anchor in anchors]
        self.anchors.append((self.bar.querySelector("a"), section.id))
        self.bar.querySelector("a span").textContent = section.querySelector("h2").textContent
        self.point_links()
        self.link.watch(lambda _chapter, _names: self.point_links())
        on(self.back, "click", lambda _: self.turn(-1))
        on(self.next, "click", lambda _: self.turn(1))
        on(document.defaultView, "resize", lambda _: self.fit_anew())
        window.ResizeObserver.new(self._resized).observe(document.body)

        # A panel that waits for a button in another cannot stand alone.
        widget = page.widgets.get(section.id)
        alone = self.go_to_panel() and (widget is None or widget.starts_itself)
        self.count.parentElement.hidden = alone or len(self.screens) == 1
        root.removeAttribute("data-panel")
        self.show()

    def go_to_panel(self) -> bool:
        """True if the address names one."""
        wanted = root.getAttribute("data-panel")
        numbers = [str(index + 1) for index in range(len(self.screens))]
        if wanted in numbers:
            self.index = numbers.index(wanted)
        elif wanted:
            facts = {"panel": quoted(wanted), "count": len(numbers)}
            notify(tr("This figure has no panel {panel}. Its last is {count}.", **facts))
        return wanted in numbers

    def point_links(self) -> None:
        for anchor, place in self.anchors:
            anchor.href = address_of(self.link, place)

    def turn(self, step: int) -> None:
        self.index = (self.index + step) % len(self.screens)
        self.show()
        announce(self.count.textContent)

    def show(self) -> None:
        shown = self.screens[self.index]
        for index, screen in enumerate(self.screens):
            screen.hidden = index != self.index
        gate = self.section.querySelector(".gate")  # the button that downloads a model
        if gate is not None and shown.querySelector(".gate") is None:
            shown.closest(".widget").querySelector(".stage").prepend(gate)
        self.count.textContent = tr("{n} of {count}", n=self.index + 1, count=len(self.screens))
        self.anew = True
        self._refit()

    def fit_anew(self) -> None:
        self.anew = True
        self.refit.request()

    def _resized(self, _entries: "Any", _observer: object) -> None:
        self.refit.request()

    def _refit(self) -> None:
        """Tell the host the height that full-size type needs, then fit the height that it gives."""
        size, scrolled, root.style.fontSize = root.style.fontSize, window.scrollY, ""
        root.style.overflow = "hidden"  # a scroll bar would make the figure narrower
        height = document.body.offsetHeight + 1  # which is rounded
        if height != self.height:
            self.height = height
            window.tellHeight(height)
        largest = float(window.getComputedStyle(root).fontSize[:-2])
        unfolded = self.screens[self.index].querySelector(":is(.more, .tools)[open]") is not None
        if overflows() and window.innerWidth >= NARROWEST_TO_SHRINK:
            if not self.anew:
                root.style.fontSize = size
            if overflows() and (self.anew or not unfolded):
                fit_to_window(largest)
        self.anew, root.style.overflow = False, ""
        root.scrollTop = scrolled


async def embed(page: "Page") -> None:
    if not page.link.chapters:
        name = quoted(root.getAttribute("data-embed"))
        notify(tr("There is no figure called {name}.", name=name))
        return
    (name,) = page.link.chapters
    await page.wake(name)
    Embed(page, page.sections[name])
