"""The live view. The camera is on only while the view is open and on the screen."""

import js
from pyscript.ffi import to_js

from gibbon.chapters.patch.widget_errands import Errand
from gibbon.data.photo_size import SIDE
from gibbon_page.dom import Debounced, draw, erase, make
from gibbon_page.engine import Picture
from gibbon_page.real.camera import Viewfinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gibbon_page.dom import Values
    from gibbon_page.real.widget import RealWidget

FRAME_MS = 40
LANES = 2  # frames with the worker at once, so that a growing sticker holds up no more than one


class LiveView:
    """Calls `judged(frame, top)` with each frame that the network has seen, in order."""

    def __init__(
        self,
        widget: "RealWidget",
        judged: "Callable[[Picture, Any], object]",
        ended: "Callable[[str], object]",
    ) -> None:
        self.judged, self.ended = judged, ended
        self.camera = Viewfinder(widget.find(".live dialog"), modal=False)
        self.screen = widget.find(".live dialog canvas")
        scratch = make("canvas")
        scratch.width = scratch.height = SIDE
        self.context = scratch.getContext("2d", to_js({"willReadFrequently": True}))
        self.context.imageSmoothingQuality = "high"
        self.lanes = [self.lane(widget, number) for number in range(LANES)]
        self.frames: dict[int, tuple[int, Picture]] = {}
        self.sent = self.shown = 0
        self.ticker = Debounced(self.tick, FRAME_MS)
        self.in_view = True
        js.IntersectionObserver.new(self.moved).observe(widget.find(".live"))

    def lane(self, widget: "RealWidget", number: int) -> Errand:
        def answered(result: "Values") -> None:
            serial, frame = self.frames[number]
            if serial > self.shown and self.camera.dialog.open:
                self.shown = serial
                self.judged(frame, result["top"])

        return Errand(widget, f"watch {number}", answered, self.stop)

    async def start(self) -> None:
        await self.camera.open()
        if not self.in_view:  # the reader left while the browser was asking
            self.camera.close()
        self.tick()

    def stop(self, problem: str = "") -> None:
        self.camera.close()
        self.ticker.cancel()
        erase(self.screen)
        self.ended(problem)

    def moved(self, entries: "Any", _observer: object) -> None:
        self.in_view = list(entries)[-1].isIntersecting
        if not self.in_view:
            self.camera.close()

    def tick(self) -> None:
        if not self.camera.dialog.open:
            self.stop()
            return
        self.ticker.request()
        if self.camera.video.readyState < 2:  # it has no frame yet
            return
        frame = self.middle_square()
        draw(self.screen, frame)
        for number, lane in enumerate(self.lanes):
            if not lane.busy:
                self.sent += 1
                self.frames[number] = (self.sent, frame)
                lane.send("watch", {}, pixels=frame)
                return

    def middle_square(self) -> Picture:
        video = self.camera.video
        side = min(video.videoWidth, video.videoHeight)
        left, top = (video.videoWidth - side) // 2, (video.videoHeight - side) // 2
        self.context.drawImage(video, left, top, side, side, 0, 0, SIDE, SIDE)
        return Picture(self.context.getImageData(0, 0, SIDE, SIDE).data, 0, SIDE, SIDE)
