"""The live view. The camera is on only while the view is open and on the screen."""

import js
from pyscript.ffi import to_js

from gibbon.chapters.patch.widget_errands import Errand
from gibbon.data.photo_size import SIDE
from gibbon_page.dom import Debounced, draw, erase, make
from gibbon_page.engine import Picture
from gibbon_page.real.camera import Viewfinder
from gibbon_page.real.photo_files import bytes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gibbon_page.dom import Values
    from gibbon_page.real.widget import RealWidget

FRAME_MS = 40
ROOM_FRAMES, ROOM_GAP_MS = 8, 400
LANES = 2  # frames with the worker at once, so that a growing sticker holds up no more than one


class LiveView:
    """Calls `judged(frame, top, verdicts a second)` for each frame that the network has seen."""

    def __init__(
        self,
        widget: "RealWidget",
        judged: "Callable[[Picture, Any, int | None], object]",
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
        self.frames: dict[int, tuple[float, Picture]] = {}  # by lane, with when each was sent
        self.free_at = [0.0] * LANES
        self.shown = 0.0
        self.times: list[float] = []
        self.rate: int | None = None
        self.ticker = Debounced(self.tick, FRAME_MS)
        self.in_view = True
        js.IntersectionObserver.new(self.moved).observe(widget.find(".live"))

    def lane(self, widget: "RealWidget", number: int) -> Errand:
        def answered(result: "Values") -> None:
            (sent, frame), now = self.frames[number], js.performance.now()
            # A new job goes first, so on a slow device the frames would starve a growing sticker.
            late = now - sent - LANES * FRAME_MS
            self.free_at[number] = now + 2 * late if widget.state == "running" else now
            if sent > self.shown and self.camera.dialog.open:
                self.shown = sent
                self.judged(frame, result["top"], self.count())

        return Errand(widget, f"watch {number}", answered, self.stop)

    def count(self) -> "int | None":
        """Note a verdict. The rate changes once a second, so that it can be read."""
        self.times.append(js.performance.now())
        elapsed = self.times[-1] - self.times[0]
        if elapsed >= 1000:
            self.rate, self.times = round(1000 * (len(self.times) - 1) / elapsed), self.times[-1:]
        return self.rate

    async def start(self) -> None:
        await self.camera.open()
        if not self.in_view:  # the reader left while the browser was asking
            self.camera.close()
        self.tick()

    def stop(self, problem: str = "") -> None:
        self.camera.close()
        self.ticker.cancel()
        erase(self.screen)
        self.times, self.rate = [], None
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
        frame, now = self.middle_square(), js.performance.now()
        draw(self.screen, frame)
        for number, lane in enumerate(self.lanes):
            if not lane.busy and now >= self.free_at[number]:
                self.frames[number] = (now, frame)
                lane.send("watch", {}, pixels=frame)
                return

    def middle_square(self) -> Picture:
        video = self.camera.video
        side = min(video.videoWidth, video.videoHeight)
        left, top = (video.videoWidth - side) // 2, (video.videoHeight - side) // 2
        self.context.drawImage(video, left, top, side, side, 0, 0, SIDE, SIDE)
        return Picture(self.context.getImageData(0, 0, SIDE, SIDE).data, 0, SIDE, SIDE)


class Room:
    """Frames for the sticker to grow on. They are kept in memory, and nowhere else."""

    def __init__(self) -> None:
        self.frames: list[Picture] = []
        self.filming: list[Picture] | None = None
        self.due = 0.0

    def offer(self, frame: Picture) -> bool:
        """Keep a frame now and then, while filming. True once there are enough."""
        if self.filming is None or js.performance.now() < self.due:
            return False
        self.due = js.performance.now() + ROOM_GAP_MS
        self.filming.append(frame)
        if len(self.filming) == ROOM_FRAMES:
            self.frames, self.filming = self.filming, None
        return self.filming is None

    def packed(self) -> "Any":
        size = 4 * SIDE * SIDE
        packed = js.Uint8Array.new(size * len(self.frames))
        for index, frame in enumerate(self.frames):
            packed.set(bytes_of(frame), size * index)
        return packed
