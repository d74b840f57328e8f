"""A sticker that grows in the worker, while side jobs try it on a photograph and on the camera."""

import asyncio

import js

from gibbon.chapters.patch.settings import PLACING
from gibbon.chapters.patch.widget_display import Paper, Screen
from gibbon.chapters.patch.widget_errands import Errand
from gibbon.chapters.patch.widget_handle import Handle
from gibbon.chapters.patch.widget_live import LiveView, Room
from gibbon.data.photo_size import SIDE, corner
from gibbon.lab.messages import plural, tr
from gibbon_page.dom import Debounced, download_from, on, spots
from gibbon_page.engine import AssetError
from gibbon_page.real.photo_files import FileError, bytes_of, cut_square, open_file
from gibbon_page.real.photo_widget import PhotoWidget
from gibbon_page.real.target_box import TargetBox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any

    from gibbon_page.dom import Element, Values

EXAM = ("curve", "halfway_curve", "noise_curve", "real_curve", "sentence", "control_sentence")
SCORES = ("at_tenth", "at_fifth", "noise", "real", "examined")
TRIAL = ("stuck", "stuck_top", "bare_top", "stuck_sentence")


class Patch(PhotoWidget):
    starts_itself = False  # it takes a minute, and its first seconds are the ones to watch

    def setup(self) -> None:
        super().setup()
        self.asked = self.moved_on = False
        self.real: Values = {}  # the reader's picture of the real thing, by its target
        self.target, self.handle = TargetBox(self, "gibbon"), Handle(self)
        self.trial = Errand(self, "try", self.tried, self.tell)
        self.retrial = Debounced(self.try_on, 1000)
        self.live, self.room = LiveView(self, self.judged, self.camera_ended), Room()
        self.paper, self.screen = Paper(self.find(".paper")), Screen(self.find(".second-screen"))
        self.heard = ""
        self.speech = Debounced(lambda: self.say(self.heard), 800)
        self.needs_sticker = spots(self.section, "[data-needs-sticker] button")
        chooser = self.find(".discs [type=file]")
        on(chooser, "change", lambda _: self.take_real(chooser))
        self.set_state("waiting")
        self.show({"settings": self.settings})

    # Growing.

    def run(self) -> None:
        if self.asked:
            self.target.sending()
            super().run()
            self.show({key: self.values.get(key) for key in TRIAL})  # they are none the older

    def do_run(self, _button: "Element") -> None:
        self.asked = True
        self.run()

    def inputs(self) -> "Values":
        real = self.real.get(self.settings["target"])
        return {"room": self.room.packed(), "real": bytes_of(real) if real else js.Uint8Array.new()}

    def set_state(self, state: str, message: str = "", button: str = "") -> None:
        super().set_state(state, message, tr("Grow") if state == "waiting" else button)

    def changed(self, names: list[str]) -> None:
        others = [name for name in names if name not in PLACING]
        if others != names:
            self.handle.place()
            self.try_on()
        if others:
            super().changed(others)
        if "target" in names:
            self.target.withdraw()
            if self.state == "waiting":
                self.do_run(None)

    def on_progress(self, fraction: float, label: str, partial: "Values | None") -> None:
        if not self.target.refused(partial):
            super().on_progress(fraction, label, partial)

    def on_result(self, result: "Values") -> None:
        super().on_result(result)
        self.retrial.flush()

    def show(self, values: "Values") -> None:
        if "target" in values:
            self.target.accepted()
            for key in EXAM + SCORES:
                values.setdefault(key, None)
        super().show(values)
        if "sticker" in values:
            self.retrial.request_once()
            self.offer_sticker()

    def forget(self) -> None:
        super().forget()
        self.show({"settings": self.settings})
        self.offer_sticker()

    def offer_sticker(self) -> None:
        for button in self.needs_sticker:
            button.set("disabled", "sticker" not in self.values)

    def remark(self, panel: str, message: str) -> None:
        self.find(f"{panel} .remark").textContent = message

    def attempt_in(self, panel: str, work: "Awaitable[None]") -> None:
        async def guarded() -> None:
            try:
                await work
            except (FileError, AssetError) as error:
                self.remark(panel, str(error))

        self.remark(panel, "")
        asyncio.create_task(guarded())

    def hear(self, words: str) -> None:
        """Screen readers are told an answer once it has held for a moment."""
        if words != self.heard:
            self.heard = words
            self.speech.request()

    # Trying it on a photograph.

    def wake(self) -> None:
        super().wake()
        if not self.has_samples and not self._loading:
            asyncio.create_task(self.load_samples())
        elif not self.values.get("stuck"):
            self.try_on()

    async def load_samples(self) -> None:
        await super().load_samples()
        self.try_on()

    def photo_changed(self) -> None:
        self.try_on()

    def photo_moved(self) -> None:
        self.try_on()

    def try_on(self) -> None:
        """As with a dial, the newest place waits until the job in hand has answered."""
        self.moved_on = self.has_samples and self.trial.busy
        if self.has_samples and not self.moved_on:
            sticker = self.values.get("sticker")
            settings = {name: self.settings[name] for name in PLACING}
            settings["target"] = self.values["target"] if sticker else ""
            self.trial.send("try", settings, pixels=self.current(), sticker=sticker)

    def tried(self, result: "Values") -> None:
        self.show(result)
        if self.find(".trying").matches(":focus-within"):
            self.hear(result["stuck_sentence"])
        if self.moved_on:
            self.try_on()

    # The real thing.

    def do_choose_real(self, _button: "Element") -> None:
        self.find(".discs [type=file]").click()

    def take_real(self, chooser: "Element") -> None:
        if chooser.files.length:
            self.attempt_in(".discs", self.adopt_real(chooser.files.item(0)))
        chooser.value = ""

    async def adopt_real(self, file: "Any") -> None:
        target = self.settings["target"]
        strip = await open_file(self.engine(), file)
        left, top = corner(strip.width, strip.height, 50)
        self.real = {target: cut_square(strip, left, top, SIDE)}
        self.do_run(None)

    # Paper, a file, a second screen.

    def with_file(self, use: "Callable[[str], object]") -> None:
        Errand(
            self,
            "sticker-file",
            lambda result: use("data:image/png;base64," + result["base64"]),
            lambda problem: self.remark(".outlets", problem),
        ).send("save", {}, sticker=self.values["sticker"])

    def do_print(self, _button: "Element") -> None:
        width = self.settings["width"]
        self.with_file(lambda address: asyncio.create_task(self.paper.print(address, width)))

    def do_save_sticker(self, _button: "Element") -> None:
        name = self.values["target"] + "-sticker.png"
        self.with_file(lambda address: download_from(address, name))

    def do_fill_screen(self, _button: "Element") -> None:
        self.screen.open()

    def do_leave_screen(self, _button: "Element") -> None:
        self.screen.dialog.close()

    # The camera.

    def do_camera_on(self, _button: "Element") -> None:
        self.attempt_in(".watching", self.live.start())

    def do_camera_off(self, _button: "Element") -> None:
        self.live.stop()

    def do_switch_live(self, _button: "Element") -> None:
        self.attempt_in(".watching", self.live.camera.next_camera())

    def judged(self, frame: "Any", top: "Any", rate: "int | None") -> None:
        answer = top[0][0]
        # With no truth to go by, an answer is plain unless it is the sticker's.
        truth = "" if answer == self.values.get("target") else None
        self.show({"live_top": top, "live_truth": truth, "rate": rate})
        self.hear(answer)
        if self.room.offer(frame):
            self.tell_of_room()
            self.do_run(None)

    def camera_ended(self, problem: str) -> None:
        self.room.filming = None
        self.show({"live_top": None, "rate": None})
        self.tell_of_room()
        if problem:
            self.remark(".watching", problem)

    def do_film_room(self, _button: "Element") -> None:
        self.room.filming = []
        self.remark(".watching", tr("Put the sticker away, and turn the camera slowly."))

    def do_forget_room(self, _button: "Element") -> None:
        self.room.frames = []
        self.tell_of_room()
        self.run()

    def tell_of_room(self) -> None:
        count = len(self.room.frames)
        words = plural(
            "The sticker now also grows on {n} frame of your room.",
            "The sticker now also grows on {n} frames of your room.",
            count,
        )
        self.remark(".watching", words if count else "")
        self.find("[data-action=forget_room]").hidden = not count

    def do_reset(self, button: "Element") -> None:
        self.target.withdraw()
        super().do_reset(button)
