"""The ring round the sticker: drag it, or its knob to turn and resize, or use the keys."""

import math

from gibbon.chapters.patch.settings import SETTINGS
from gibbon_page.dom import on
from gibbon_page.surface import ARROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Event
    from gibbon_page.widget import Widget

STRIDE = 3  # hundredths of the picture, to an arrow key
KEYS = {
    "+": ("size", 1),
    "=": ("size", 1),
    "-": ("size", -1),
    "[": ("angle", -5),
    "]": ("angle", 5),
}


class Handle:
    def __init__(self, widget: "Widget") -> None:
        self.widget, self.board = widget, widget.find(".board")
        self.ring = widget.find(".ring")
        self.pointer: int | None = None
        self.turning = False
        self.grip = (0.0, 0.0)  # from the pointer to the sticker's middle
        on(self.board, "pointerdown", self.pressed)
        on(self.board, "pointermove", self.moved)
        on(self.board, "lostpointercapture", self.released)
        on(self.board, "click", self.tapped)
        on(self.board, "keydown", self.key_pressed)
        self.place()

    def place(self) -> None:
        now = self.widget.settings
        width = 20 * math.sqrt(now["size"] / math.pi)
        self.ring.setAttribute(
            "style",
            f"left:{now['across']}%;top:{now['down']}%;width:{width:.2f}%;rotate:{now['angle']}deg",
        )

    def set(self, **wanted: float) -> None:
        table: dict[str, Any] = SETTINGS
        self.widget.change(
            **{
                name: min(max(round(value), table[name].low), table[name].high)
                for name, value in wanted.items()
            }
        )

    def under(self, event: "Event") -> tuple[float, float]:
        """In hundredths of the picture."""
        box = self.board.getBoundingClientRect()
        across, down = event.clientX - box.left, event.clientY - box.top
        return 100 * across / box.width, 100 * down / box.height

    def pressed(self, event: "Event") -> None:
        if event.button == 0 and self.ring.contains(event.target):
            self.pointer, self.turning = event.pointerId, event.target.matches(".knob")
            (x, y), now = self.under(event), self.widget.settings
            self.grip = (now["across"] - x, now["down"] - y)
            self.ring.setPointerCapture(event.pointerId)

    def moved(self, event: "Event") -> None:
        if event.pointerId != self.pointer:
            return
        (x, y), now = self.under(event), self.widget.settings
        if self.turning:
            right, up = x - now["across"], now["down"] - y
            area = math.pi * (right * right + up * up) / 100
            self.set(size=area, angle=math.degrees(math.atan2(right, up)))
        else:
            self.set(across=x + self.grip[0], down=y + self.grip[1])

    def released(self, event: "Event") -> None:
        if event.target.matches(".ring"):  # a touch is first captured by whatever it lands on
            self.pointer = None

    def tapped(self, event: "Event") -> None:
        """Beside the sticker a finger scrolls the page, and a tap calls the sticker over."""
        if not self.ring.contains(event.target):
            x, y = self.under(event)
            self.set(across=x, down=y)

    def key_pressed(self, event: "Event") -> None:
        now = self.widget.settings
        if event.altKey or event.ctrlKey or event.metaKey:
            return
        if event.key in ARROWS:
            right, down = ARROWS[event.key]
            self.set(across=now["across"] + STRIDE * right, down=now["down"] + STRIDE * down)
        elif event.key in KEYS:
            name, change = KEYS[event.key]
            self.set(**{name: now[name] + change})
        else:
            return
        event.preventDefault()
