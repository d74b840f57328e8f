"""The sticker out of the page: as a file, on paper, or filling a screen."""

import asyncio

import js
from pyscript import document

from gibbon_page.dom import make, on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element


class Paper:
    """While the sheet is the body's first child, it is all that prints."""

    def __init__(self, sheet: "Element") -> None:
        self.template = sheet
        self.sheet: Element = None
        on(document.defaultView, "afterprint", lambda _: self.remove())

    async def print(self, address: str, centimetres: int) -> None:
        self.remove()
        self.sheet = self.template.cloneNode(True)
        self.sheet.id, self.sheet.hidden = "patch-sheet", False
        image = make("img")
        image.src, image.alt, image.style.width = address, "", f"{centimetres}cm"
        self.sheet.prepend(image)
        await image.decode()
        document.body.prepend(self.sheet)
        document.defaultView.print()

    def remove(self) -> None:
        if self.sheet is not None:
            self.sheet.remove()


class Screen:
    """A dialog that fills the window, and the whole screen where a browser allows that."""

    def __init__(self, dialog: "Element") -> None:
        self.dialog, self.inside = dialog, dialog.firstElementChild
        on(dialog, "close", lambda _: self.leave())
        on(self.inside, "fullscreenchange", lambda _: self.is_full() or dialog.close())

    def is_full(self) -> bool:
        return bool(self.inside.matches(":fullscreen"))

    def open(self) -> None:
        self.dialog.showModal()
        if js.Reflect.get(document, "fullscreenEnabled") is True:
            asyncio.create_task(self.fill())

    async def fill(self) -> None:
        await js.Promise.allSettled(js.Array.of(self.inside.requestFullscreen()))

    def leave(self) -> None:
        if js.Reflect.get(document, "fullscreenEnabled") is True and self.is_full():
            document.exitFullscreen()
