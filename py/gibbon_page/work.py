"""The reader's work: guesses, quiz answers and the pupils' route. docs/teaching.md lists the items.

Each item has a key of its own in the browser's storage, so one tab never overwrites another's work.
"""

import json

from pyscript import document, window

from gibbon.lab.messages import tr
from gibbon_page.dom import on
from gibbon_page.notices import notify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gibbon_page.dom import Event, Values

# The format's version is in the key, so no release can misread or overwrite another's work.
KEY = "gibbon.work.v1."
NUMBER = (int, float)
STORAGE = window.gibbonStorage  # static/js/page/first.js


class Work:
    def __init__(self) -> None:
        self.unkept: Values = {}  # what storage refused, which lasts only as long as the page
        self._scratch: Values = {}
        self._aside = False
        self._watchers: list[tuple[str, Callable[[], object]]] = []
        on(document.defaultView, "storage", self._changed_elsewhere)
        on(document.defaultView, "pageshow", lambda _: self._tell(None))

    def get(self, item: str, kind: "Any" = object) -> "Any":
        """None, unless the item is there and of that kind."""
        if self._aside:
            value = self._scratch.get(item)
        elif item in self.unkept:
            value = self.unkept[item]
        else:
            try:
                value = json.loads(STORAGE.read(KEY + item) or "null")
            except ValueError:
                return None
        return value if isinstance(value, kind) else None

    def put(self, item: str, value: object) -> None:
        """None removes the item."""
        if self._aside:
            self._scratch[item] = value
        elif value is None:
            STORAGE.remove(KEY + item)
            self.unkept.pop(item, None)
        elif STORAGE.write(KEY + item, json.dumps(value)):
            self.unkept.pop(item, None)
        else:
            if not self.unkept:
                notify(tr("This browser will not store your answers, so a reload would lose them."))
            self.unkept[item] = value
        self._tell(item)

    def items(self) -> "Values":
        stored = [key[len(KEY) :] for key in STORAGE.keys() if key.startswith(KEY)]  # noqa: SIM118
        return {item: self.get(item) for item in stored + list(self.unkept)}

    def watch(self, prefix: str, watcher: "Callable[[], object]") -> None:
        """Call `watcher` now, and whenever an item that starts so may have changed, in any tab."""
        self._watchers.append((prefix, watcher))
        watcher()

    def set_aside(self, aside: bool) -> None:
        """While the work is set aside, it is neither shown nor added to."""
        self._aside = aside
        self._tell(None)

    def _changed_elsewhere(self, event: "Event") -> None:
        if event.key is None or event.key.startswith(KEY):
            self._tell(event.key and event.key[len(KEY) :])

    def _tell(self, item: "str | None") -> None:
        for prefix, watcher in self._watchers:
            if item is None or item.startswith(prefix):
                watcher()


WORK = Work()
