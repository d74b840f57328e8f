"""A widget with downloads, and a worker of its own that is let go when the reader is far away."""

import asyncio

import js
from pyscript.ffi import to_js

from gibbon.lab.messages import tr
from gibbon.lab.settings import downloads_of
from gibbon_page.dom import Debounced
from gibbon_page.engine import Engine, settled
from gibbon_page.widget import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element

FAR = "2000px 0px"
LINGER_MS = 20_000  # a reader who only glances elsewhere comes back to a warm worker


class RealWidget(Widget):
    depends_on = ("seed",)
    rest = 0.12  # a network cannot be interrupted, so it waits until a drag is surely over

    def setup(self) -> None:
        self.worker: Engine | None = None
        self.allowed = False  # the downloads are small, or here already, or asked for
        self._wanted = self._far = False
        self._to_come: int | None = None  # megabytes, or -1 if this copy leaves a model out
        self._lingering = Debounced(self._let_go, LINGER_MS)
        observer = js.IntersectionObserver.new(self._moved, to_js({"rootMargin": FAR}))
        observer.observe(self.section)
        self._sizing = asyncio.create_task(self._size_up())

    def engine(self) -> Engine:
        if self.worker is None:
            self.worker = Engine(("lesson",), downloads=downloads_of(self.name), rest=self.rest)
        return self.worker

    def run(self) -> None:
        self._wanted = not self.allowed
        if self.allowed:
            super().run()
            return
        self.show({"settings": self.settings})
        self._offer()

    def do_fetch(self, _button: "Element") -> None:
        if self._to_come != -1:
            self.allowed = True
            self._offer()
            self.fetched()

    def fetched(self) -> None:
        """The reader has asked for the download, which begins with the first job."""
        self.run()

    def do_stop(self, button: "Element") -> None:
        super().do_stop(button)
        if self.worker and self.worker.downloading:  # the pieces that have come are in the store
            self.worker.stop()
            self.allowed = not self._to_come
            self._offer()

    async def _size_up(self) -> None:
        names = js.Array.of(*downloads_of(self.name))
        self._to_come = int(await settled(js.gibbon.stillToCome(names)))
        self.allowed |= self._to_come == 0
        self._offer()
        if self.allowed and self._wanted:
            self.run()

    def _offer(self) -> None:
        """Show the button that states the download's size, or why there is none."""
        if self._to_come is None:
            return
        gate = "open" if self.allowed else "absent" if self._to_come < 0 else "offered"
        self.section.setAttribute("data-gate", gate)
        for button in self.find_all("[data-action=fetch]"):
            button.textContent = tr("Download {size} MB and run", size=max(self._to_come, 0))
        if not self.allowed and self.state != "error":
            self.set_state("waiting")

    def _moved(self, entries: "Any", _observer: object) -> None:
        self._far = not list(entries)[-1].isIntersecting
        if self._far:
            self._lingering.request()
        elif self.worker and self.worker.status == "stopped" and self.state == "done":
            self.worker.restart()  # so that it is ready by the time that a dial is touched
            self.worker.gather()

    def _let_go(self) -> None:
        if self._far and self.worker:
            if self.worker.busy:
                self._lingering.request()
            else:
                self.worker.stop()
