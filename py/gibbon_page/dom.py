"""The few DOM helpers that the rest of the page shares."""

from pyscript import document, window
from pyscript.ffi import to_js

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    Element: TypeAlias = Any
    Event: TypeAlias = Any
    Values: TypeAlias = dict[str, Any]

root = document.documentElement


def find_all(parent: "Element", selector: str) -> "list[Element]":
    return list(parent.querySelectorAll(selector))


def on(target: "Element", kind: str, handler: "Callable[[Event], object]") -> None:
    target.addEventListener(kind, handler)


def make(tag: str, classes: str = "", text: str = "", parent: "Element" = None) -> "Element":
    element = document.createElement(tag)
    element.className = classes
    element.textContent = text
    if parent is not None:
        parent.append(element)
    return element


class Spot:
    """An element that is written to only with news: a needless write costs a layout."""

    def __init__(self, element: "Element") -> None:
        self.element = element
        self._written: Values = {}

    def set(self, name: str, value: object) -> None:
        """Set a property such as `textContent`, `className` or `style`."""
        if self._written.get(name) != value:
            self._written[name] = value
            setattr(self.element, name, value)


def spots(parent: "Element", selector: str) -> list[Spot]:
    return [Spot(element) for element in find_all(parent, selector)]


def draw(canvas: "Element", picture: "Any") -> None:
    """Put a picture from the worker on a canvas, pixel for pixel."""
    picture.draw_on(canvas)


def erase(canvas: "Element") -> None:
    canvas.pixels = None
    canvas.width = 1


def download_from(address: str, name: str) -> None:
    anchor = make("a")
    anchor.href, anchor.download = address, name
    anchor.click()


def download(name: str, content: "Any", media_type: str) -> None:
    """Save a string, a Uint8Array or a Blob as a file."""
    blob = window.Blob.new(window.Array.of(content), to_js({"type": media_type}))
    address = window.URL.createObjectURL(blob)
    download_from(address, name)
    window.setTimeout(lambda: window.URL.revokeObjectURL(address), 60_000)


class Debounced:
    """Calls `action` once, when `milliseconds` have passed since the latest request."""

    def __init__(self, action: "Callable[[], object]", milliseconds: int) -> None:
        self.action = action
        self.milliseconds = milliseconds
        self.timer = 0

    def request(self) -> None:
        self.cancel()
        self.timer = window.setTimeout(self._fire, self.milliseconds)

    def request_once(self) -> None:
        """Like `request`, but a call that is already due is not put off."""
        if not self.timer:
            self.request()

    def flush(self) -> None:
        """Make a call that is due, now."""
        if self.timer:
            self.cancel()
            self.action()

    def cancel(self) -> None:
        window.clearTimeout(self.timer)
        self.timer = 0

    def _fire(self) -> None:
        self.timer = 0
        self.action()
