"""A widget that works on a sample photograph or on the reader's own: see templates/real.html."""

import asyncio

import js

from gibbon.data.photo_size import SIDE, corner
from gibbon.lab.messages import tr
from gibbon.lab.photo_settings import SAMPLES
from gibbon_page.dom import draw, on
from gibbon_page.engine import AssetError, Engine, Picture, asset
from gibbon_page.real.camera import Viewfinder
from gibbon_page.real.photo_files import (
    FileError,
    bytes_of,
    cut_square,
    decoder,
    open_file,
    open_frame,
)
from gibbon_page.real.widget import RealWidget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable
    from typing import Any

    from gibbon_page.dom import Element, Event, Values

PHOTOS: "Values" = {}  # the samples, which every such widget shares


def tone_of(answer: "Values") -> str:
    if answer["fooled"]:
        return "fooled"
    return "other" if answer["astray"] else "right"


class PhotoWidget(RealWidget):
    def setup(self) -> None:
        super().setup()
        self.own: Any = None  # the reader's photo as a strip, while it is the one in use
        self.square: Any = None  # the part of it that the network sees
        self.has_samples = self._loading = False
        self.choices_made = 0
        self.notice = self.find(".photo-notice")
        self.viewfinder = Viewfinder(self.find(".viewfinder"))

        chooser = self.find(".sources [type=file]")
        on(chooser, "change", lambda _: self.take_chosen(chooser))
        on(self.section, "dragover", lambda event: event.preventDefault())
        on(self.section, "drop", lambda event: self.take_offered(event, event.dataTransfer))
        on(js.document, "paste", lambda event: self.take_pasted(event))
        on(self.find(".samples"), "input", lambda _: self.use(None))

    def current(self) -> "Any":
        return self.square or PHOTOS[self.settings["sample"]]

    def opener(self) -> "Engine":
        """The worker that opens the reader's photo."""
        return self.engine()

    def inputs(self) -> "Values":
        return {"pixels": bytes_of(self.current())}

    def run(self) -> None:
        if self.has_samples:
            super().run()
            if "original" not in self.values:
                self.show({"original": self.current()})
            return
        self.set_state("running")
        self.show({"settings": self.settings})
        if not self._loading:
            asyncio.create_task(self.load_samples())

    async def load_samples(self) -> None:
        self._loading = True
        try:
            for name, _ in SAMPLES:
                if name not in PHOTOS:
                    pixels = js.Uint8ClampedArray.new(await asset(f"files/{name}"))
                    PHOTOS[name] = Picture(pixels, 0, SIDE, SIDE)
                draw(self.find(f".samples [value={name}] + canvas"), PHOTOS[name])
            await decoder()
        except AssetError as error:
            self.on_error(tr("The real network could not be loaded. {problem}", problem=str(error)))
            return
        finally:
            self._loading = False
        self.has_samples = True
        if self.state == "running" or not self.allowed:
            self.run()

    def changed(self, names: list[str]) -> None:
        if "sample" in names and self.own is None:
            self.use(None)
        elif self.own and ("position" in names or "sample" in names):
            self.frame()
            self.photo_moved()
        else:
            super().changed(names)

    def photo_changed(self) -> None:
        self.forget()
        self.run()

    def photo_moved(self) -> None:
        self.follow()

    def settings_used(self) -> list[str]:
        unused = "sample" if self.own else "position"
        return [name for name in super().settings_used() if name != unused]

    def tell(self, message: str, problem: bool = True) -> None:
        self.notice.textContent = message
        self.notice.classList.toggle("tone-fooled", problem)

    def use(self, strip: "Any") -> None:
        """Use this photo from now on, or the chosen sample if there is none."""
        self.own = None
        self.change(position=50)
        self.own = strip
        self.choices_made += 1
        self.frame()
        self.tell("")
        self.photo_changed()

    def frame(self) -> None:
        """Cut the square from the reader's photo, and show only what goes with the one in use."""
        own, self.square = self.own, None
        if own:
            left, top = corner(own.width, own.height, self.settings["position"])
            self.square = cut_square(own, left, top, SIDE)
        for radio in self.find_all("[name=sample]"):
            radio.checked = own is None and radio.value == self.settings["sample"]
        self.find(".framing").hidden = own is None or own.width == own.height
        for credit in self.find_all(".sample-credit"):
            credit.hidden = own is not None

    def take_chosen(self, chooser: "Element") -> None:
        self.take(chooser.files.item(0))
        chooser.value = ""  # so that choosing the same file again is a change

    def take_pasted(self, event: "Event") -> None:
        """Of two such chapters, the one in the middle of the window takes it."""
        box = self.section.getBoundingClientRect()
        if box.top <= js.innerHeight / 2 < box.bottom:
            self.take_offered(event, event.clipboardData)

    def take_offered(self, event: "Event", transfer: "Any") -> None:
        if self.near and transfer.files.length:
            event.preventDefault()
            self.take(transfer.files.item(0))
        elif event.type == "drop":
            event.preventDefault()
            self.tell(
                tr("That was a link, not a file. Save the picture first, or copy and paste it.")
            )

    def take(self, file: "Any") -> None:
        if file is not None:
            self.tell(tr("Opening {file}…", file=file.name), problem=False)
            self.attempt(self.adopt(open_file(self.opener(), file)), file.name)

    async def adopt(self, opening: "Awaitable[Any]") -> None:
        self.choices_made += 1
        choice = self.choices_made
        picture = await opening
        if choice == self.choices_made:  # a slow file must not replace a later choice
            self.use(picture)

    def attempt(self, work: "Awaitable[None]", subject: str = "") -> None:
        async def guarded() -> None:
            try:
                await work
            except (FileError, AssetError) as error:
                named = tr("{subject}: {problem}", subject=subject, problem=str(error))
                self.tell(named if subject else str(error))

        asyncio.create_task(guarded())

    async def snap(self) -> "Any":
        try:
            return await open_frame(self.opener(), self.viewfinder.video)
        finally:
            self.viewfinder.dialog.close()

    def do_reset(self, button: "Element") -> None:
        self.tell("")
        super().do_reset(button)

    def do_choose(self, _button: "Element") -> None:
        self.find(".sources [type=file]").click()

    def do_camera(self, _button: "Element") -> None:
        self.tell("")
        self.attempt(self.viewfinder.open())

    def do_switch_camera(self, _button: "Element") -> None:
        self.attempt(self.viewfinder.next_camera())

    def do_snap(self, _button: "Element") -> None:
        self.attempt(self.adopt(self.snap()))

    def do_close_camera(self, _button: "Element") -> None:
        self.viewfinder.dialog.close()
