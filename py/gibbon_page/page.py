"""The lesson as a whole: which chapters show, and when each widget comes to life."""

import asyncio

from pyscript import document, window
from pyscript.ffi import to_js

from gibbon.lab.messages import tr
from gibbon_page.address import EMBEDDED, ON_THE_ROUTE, AddressBar
from gibbon_page.controls import bind_controls
from gibbon_page.dom import find_all, on, root
from gibbon_page.engine import AssetError, import_widget
from gibbon_page.link import Link
from gibbon_page.status import Status
from gibbon_page.widget import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Event

NEAR = "400px 0px"


async def widget_class(section: "Element") -> type[Widget]:
    if not section.hasAttribute("data-script"):
        return Widget
    name = section.id
    found: type[Widget] = getattr(await import_widget(name), name[0].upper() + name[1:])
    return found


class Page:
    def __init__(self) -> None:
        sections = find_all(document, ".chapter")
        self.sections = {section.id: section for section in sections}
        every = [box.value for box in find_all(document, ".chooser input")]
        self.link = Link(every, [section.id for section in sections])
        self.address = AddressBar(self.link)
        if EMBEDDED:
            figures = [one.id for one in sections if one.hasAttribute("data-state")]
            self.link.confine([name for name in figures if name == root.getAttribute("data-embed")])
        elif ON_THE_ROUTE:
            self.link.confine(self.link.on_this_page)
            self.link.keep_private()
        self.widgets: dict[str, Widget] = {}
        self.near: set[str] = set()
        self.link.watch(self._link_changed)
        if self.link.chapters != self.link.on_this_page:
            self._show_chapters()
            self._unhide(window.location.hash)
            # Safari does not keep its place when the chapters above it vanish.
            for target in find_all(document, ":target"):
                target.scrollIntoView()
        bind_controls(self.link)
        observer = window.IntersectionObserver.new(self._moved, to_js({"rootMargin": NEAR}))
        for section in find_all(document, ".chapter[data-state]"):
            observer.observe(section)
            on(section, "click", self._clicked)
        on(document, "click", self._link_clicked)
        on(document.defaultView, "popstate", lambda _: self._follow_fragment())
        self._follow_fragment()
        self.address.rewrite.flush()

    def start_chapter(self, name: str) -> None:
        if self.sections[name].hasAttribute("data-state"):
            asyncio.create_task(self.wake(name))

    async def wake(self, name: str) -> None:
        """Start a chapter's widget, fetching its code first if need be."""
        section = self.sections[name]
        if name not in self.widgets:
            try:
                kind = await widget_class(section)
            except AssetError as error:
                Status(section).set("error", str(error), tr("Retry"))
                return
            if name not in self.widgets:  # Another call may have overtaken this one.
                Status(section).set("waiting", "", "")
                self.widgets[name] = kind(section, self.link)
        self.widgets[name].near = name in self.near
        self.widgets[name].wake()

    def _follow_fragment(self) -> None:
        """Show and start the chapter that the address points at."""
        fragment = window.location.hash
        if self._unhide(fragment):
            document.getElementById(fragment[1:]).scrollIntoView()
        if fragment[1:] in self.sections and not EMBEDDED:
            self.start_chapter(fragment[1:])

    def _unhide(self, fragment: str) -> bool:
        """Show the chapter that holds or follows a place. True if that was hidden."""
        place = document.getElementById(fragment[1:])
        hidden = None if place is None else place.closest(".chapter[hidden], .part[hidden]")
        if hidden is None:
            return False
        if hidden.id not in self.sections:
            hidden = document.querySelector(f"#{hidden.id} ~ .chapter")
        self.link.show_chapter(hidden.id)
        return True

    def _link_clicked(self, event: "Event") -> None:
        """Settle the page and its address before they are left, so that Back returns to them."""
        anchor = event.target.closest("a[href]")
        if anchor is None:
            return
        href, top = anchor.getAttribute("href"), anchor.getBoundingClientRect().top
        if self._unhide(href):
            window.scrollBy(0, anchor.getBoundingClientRect().top - top)
        if href.startswith("#") and not self.link.presenting:
            self.address.point_at("", 0)  # Chromium's Back prefers a fragment to the place left.
        self.address.rewrite.flush()

    def _moved(self, entries: "Any", _observer: object) -> None:
        moves = {entry.target.id: entry.isIntersecting for entry in entries}
        # The newest job runs first, so the widget that is highest on the page is woken last.
        for name in reversed(self.link.on_this_page):
            if moves.get(name):
                self.near.add(name)
                asyncio.create_task(self.wake(name))
            elif name in moves:
                self.near.discard(name)
                if name in self.widgets:
                    self.widgets[name].near = False

    def _clicked(self, event: "Event") -> None:
        """A click that comes before the widget's code is made again once the code is here."""
        name, button = event.currentTarget.id, event.target.closest(".widget button")
        if name not in self.widgets and button is not None:
            asyncio.create_task(self._click_when_awake(name, button))

    async def _click_when_awake(self, name: str, button: "Element") -> None:
        await self.wake(name)
        if name in self.widgets and button.closest(".status, [hidden]") is None:
            button.click()

    def _link_changed(self, _chapter: str, names: list[str]) -> None:
        if "chapters" in names:
            self._show_chapters()

    def _show_chapters(self) -> None:
        for name, section in self.sections.items():
            section.hidden = name not in self.link.chapters
        whole = self.link.chapters == self.link.on_this_page
        for entry in find_all(document, ".contents li"):
            entry.hidden = not (whole or entry.getAttribute("data-chapter") in self.link.chapters)
        for group in find_all(document, ".contents > div"):
            group.hidden = group.querySelector("li:not([hidden])") is None
        for part in find_all(document, ".part"):
            empty = document.querySelector(f"[data-of={part.id}]:not([hidden])") is None
            part.hidden = empty and part.querySelector("h1") is None
        root.toggleAttribute("data-chosen", not whole)
