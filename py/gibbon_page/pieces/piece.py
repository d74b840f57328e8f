"""A piece is a part of a figure that paints itself from the values that its keys name."""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Values

NAMES = ":scope > :is([data-names], .label, th, h3), :scope > * > [data-names]"
DIM_AT = 2  # so that a piece which keeps up with a dial never flickers
_paths: "dict[str, list[Any]]" = {}  # a dial looks up the same keys at every move


def look_up(values: "Values", key: str) -> "Any":
    """The value at a dotted key such as "views.0.picture", or None."""
    if key in values:
        return values[key]
    if key not in _paths:
        _paths[key] = [(part, part.isdigit() and int(part)) for part in key.split(".")]
    value: Any = values
    for name, index in _paths[key]:
        if type(value) is dict:
            value = value.get(name)
        elif value is not None:
            value = value[index] if index < len(value) else None
    return value


def shared(old: object, new: object) -> bool:
    """A list or a picture that is the very same object may have been changed in place."""
    return old is new and not (new is None or isinstance(new, (str, int, float)))


class Piece:
    """The first key is the piece's subject: without that value it is empty."""

    def __init__(self, element: "Element") -> None:
        self.element = element
        self.spec: Values = json.loads(element.getAttribute("data-spec"))
        self.key: str = self.spec["keys"][0]
        self.filled = False
        self.outdated = False
        self._age = 0
        self._sources: list[object] = []
        self.root = self.key.split(".")[0]
        self.roots = {key.split(".")[0] for key in self.spec["keys"]}
        self._steady = element.closest("[data-steady]") is not None
        panel = element.closest(".widget")
        self.panel: str = "" if panel is None else panel.getAttribute("data-panel")
        self._unpainted = False
        self.setup()

    def setup(self) -> None:
        """Find the piece's elements."""

    def paint(self, value: "Any", values: "Values") -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError

    def rows(self, values: "Values") -> "list[list[object]]":
        """The piece's numbers, as rows of key, label, x and value."""
        return []

    def reset(self) -> None:
        """Forget what the reader did to it."""

    def label(self) -> str:
        """The template's name for it, or else the note that holds it, or the nearest heading."""
        holder, name = self.element, self.element.closest("p.note")
        while name is None and not holder.matches(".stage"):
            holder = holder.parentElement
            name = holder.querySelector(NAMES)
        given = self.element.getAttribute("data-label")
        return str(given or " ".join(name.textContent.split() if name else []))

    def offer(self, news: "Values", values: "Values", later: bool = False) -> None:
        """Repaint, given news of one of the piece's `roots`: now, or else at `catch_up`."""
        if self._steady and self.filled:
            return
        sources = [look_up(values, key) for key in self.spec["keys"]]
        renewed = self.root in news
        if sources[0] is None:
            self.empty()
        elif renewed or self.filled:
            if (
                not self.filled
                or sources != self._sources
                or any(map(shared, self._sources, sources))
            ):
                self._unpainted = True
            self.filled, self._sources = True, sources
            if not later:
                self.catch_up(values)
            if renewed:
                self._refresh()

    def catch_up(self, values: "Values") -> None:
        if self._unpainted:
            self._unpainted = False
            self.paint(self._sources[0], values)

    def outdate(self) -> None:
        self.outdated = self.filled and not self._steady

    def age(self) -> bool:
        """Dim on the second call in a row that finds the piece outdated. True after the first."""
        if self.outdated:
            self._age += 1
            if self._age == DIM_AT:
                self.element.toggleAttribute("data-stale", True)
        return 0 < self._age < DIM_AT

    def empty(self) -> None:
        if self.filled:
            self.clear()
            self.filled = self._unpainted = False
            self._refresh()

    def _refresh(self) -> None:
        self.outdated = False
        if self._age >= DIM_AT:
            self.element.toggleAttribute("data-stale", False)
        self._age = 0
