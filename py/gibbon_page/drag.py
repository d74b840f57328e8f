"""While a dial is dragged, only the panels in view are painted. The rest catch up afterwards."""

from pyscript import window

from gibbon_page.dom import Debounced, find_all, root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gibbon_page.dom import Element

PAUSE_MS = 100  # moves that are closer together than this make a drag


class Drag:
    def __init__(self, section: "Element", catch_up: "Callable[[], None]") -> None:
        self.under_way = False
        self._catch_up = catch_up
        self._out_of_sight: set[str] = set()
        self._pause = Debounced(self._end, PAUSE_MS)
        observer = window.IntersectionObserver.new(self._scrolled)
        for panel in find_all(section, ".widget"):
            observer.observe(panel)

    def move(self) -> None:
        if self._pause.timer and not self.under_way:
            self.under_way = root.toggleAttribute("data-dragging", True)
        self._pause.request()

    def skips(self, panel: str) -> bool:
        return self.under_way and panel in self._out_of_sight

    def _end(self) -> None:
        if self.under_way:
            self.under_way = root.toggleAttribute("data-dragging", False)
            self._catch_up()

    def _scrolled(self, entries: "Any", _observer: object) -> None:
        for entry in entries:
            away = entry.target.toggleAttribute("data-out-of-sight", not entry.isIntersecting)
            note = self._out_of_sight.add if away else self._out_of_sight.discard
            note(entry.target.getAttribute("data-panel"))
        if self.under_way:
            self._catch_up()
