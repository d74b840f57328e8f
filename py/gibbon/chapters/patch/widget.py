"""A sticker that grows in the worker, while side jobs try it on a photograph and on the camera."""

import asyncio

import js

from gibbon.chapters.patch.settings import PLACING
from gibbon.chapters.patch.widget_display import Paper, Screen, save
from gibbon.chapters.patch.widget_errands import Errand
from gibbon.chapters.patch.widget_handle import Handle
from gibbon.chapters.patch.widget_live import LiveView
from gibbon.data.photo_size import SIDE, corner
from gibbon.lab.messages import plural, tr
from gibbon_page.dom import Debounced, on
from gibbon_page.engine import AssetError
from gibbon_page.real.photo_files import FileError, bytes_of, cut_square, open_file
from gibbon_page.real.photo_widget import PhotoWidget
from gibbon_page.real.target_box import TargetBox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable
    from typing import Any

    from gibbon_page.dom import Element, Values

ROOM_FRAMES, ROOM_GAP_MS = 8, 400
EXAM = ("curve", "halfway_curve", "noise_curve", "real_curve", "sentence", "control_sentence")
HEADLINES = ("at_tenth", "at_fifth", "noise", "real", "examined")


class Patch(PhotoWidget):
    starts_itself = False  # it takes a minute, and its first seconds are the ones to watch

    def setup(self) -> None:
        super().setup()
        self.asked = self.moved_on = False
        self.real: Any = None  # the reader's picture of the real thing
        self.room: list[Any] = []
        self.filming: list[Any] | None = None
        self.filmed_at = 0.0
        self.target, self.handle = TargetBox(self, "gibbon"), Handle(self)
        self.trial = Errand(self, "try", self.tried, self.tell)
        self.retrial = Debounced(self.try_on, 1000)
        self.live = LiveView(self, self.judged, self.camera_ended)
        self.paper, self.screen = Paper(self.find(".paper")), Screen(self.find(".second-screen"))
        self.heard = ""
        self.speech = Debounced(lambda: self.say(self.heard), 800)
        chooser = self.find(".discs [type=file]")
        on(chooser, "change", lambda _: self.take_real(chooser))
        self.set_state("waiting")

    # Growing.

    def wake(self) -> None:
        super().wake()
        if not self.has_samples and not self._loading:
            asyncio.create_task(self.load_samples())
        elif "stuck" not in self.values:
            self.try_on()

    async def load_samples(self) -> None:
        await super().load_samples()
        self.try_on()

    def run(self) -> None:
        if self.asked:
            self.target.sending()
            super().run()

    def do_run(self, _button: "Element") -> None:
        self.asked = True
        self.run()

    def inputs(self) -> "Values":
        room = js.Uint8Array.new(4 * SIDE * SIDE * len(self.room))
        for index, frame in enumerate(self.room):
            room.set(bytes_of(frame), 4 * SIDE * SIDE * index)
        return {"room": room, "real": bytes_of(self.real)} if self.real else {"room": room}

    def set_state(self, state: str, message: str = "", button: str = "") -> None:
        super().set_state(state, message, tr("Grow") if state == "waiting" else button)

    def changed(self, names: list[str]) -> None:
        if any(name in PLACING for name in names):
            self.handle.place()
            self.show({"settings": self.settings})
            self.try_on()
        if "target" in names:
            self.target.withdraw()
            self.do_run(None)
        others = [name for name in names if name not in PLACING and name != "target"]
        if others:
            super().changed(others)

    def on_progress(self, fraction: float, label: str, partial: "Values | None") -> None:
        if not self.target.refused(partial):
            super().on_progress(fraction, label, partial)

    def on_result(self, result: "Values") -> None:
        # The side jobs' figures are none the older for it.
        super().on_result({**self.values, **result, "target": None})

    def show(self, values: "Values") -> None:
        if values.get("target"):
            self.target.accepted()
            if self.real and values["target"] != self.values.get("target"):
                self.real = None  # it was a picture of the last target
                self.run()
                return
            values = {**dict.fromkeys(EXAM + HEADLINES), **values}
        if "sticker" in values:
            self.retrial.request_once()
        super().show(values)
        self.offer_sticker()

    def forget(self) -> None:
        super().forget()
        self.offer_sticker()
