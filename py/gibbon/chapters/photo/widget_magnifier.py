"""The magnifier: one small patch of the photo, before and after, and a pixel's own numbers."""

from gibbon.data.photo_size import SIDE
from gibbon_page.dom import on
from gibbon_page.real.photo_files import cut_square
from gibbon_page.surface import ARROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gibbon_page.dom import Element, Event, Values

REACH = 9  # pixels on each side of the middle one
PATCH = 2 * REACH + 1
KEY_STEP = 4
START = (80, 92)  # the rim of the cat's eye


class Magnifier:
    def __init__(self, element: "Element", moved: "Callable[[], None]") -> None:
        self.element, self.moved = element, moved
        self.move_to(*START)
        on(element, "pointerdown", self.pointed)
        on(element, "pointermove", self.pointed)
        on(element, "keydown", self.pressed)

    def pointed(self, event: "Event") -> None:
        box = self.element.getBoundingClientRect()
        across, down = (
            (event.clientX - box.left) / box.width,
            (event.clientY - box.top) / box.height,
        )
        self.move_to(int(across * SIDE), int(down * SIDE))

    def pressed(self, event: "Event") -> None:
        if event.key in ARROWS:
            event.preventDefault()
            event.stopPropagation()  # or presenter mode would turn the page
            right, down = ARROWS[event.key]
            self.move_to(self.x + KEY_STEP * right, self.y + KEY_STEP * down)

    def move_to(self, x: int, y: int) -> None:
        self.x, self.y = (min(max(value, REACH), SIDE - 1 - REACH) for value in (x, y))
        place = f"--x:{(self.x + 0.5) / SIDE:.2%};--y:{(self.y + 0.5) / SIDE:.2%}"
        self.element.setAttribute("style", place)
        self.moved()

    def view(self, picture: "Any") -> "Values":
        patch = cut_square(picture, self.x - REACH, self.y - REACH, PATCH)
        pixels, middle = patch.image_data().data, 4 * (REACH * PATCH + REACH)
        return {"patch": patch, "colours": [pixels.at(middle + channel) for channel in range(3)]}
