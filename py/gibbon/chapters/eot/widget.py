"""The moving camera: a drive-past that plays, and a viewfinder to drag."""

from gibbon.lab.messages import tr
from gibbon.lab.settings import settings_of
from gibbon_page.dom import on
from gibbon_page.playback import Playback
from gibbon_page.surface import ARROWS
from gibbon_page.widget import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Event, Values

SECONDS = 3.6  # for nine frames: style.css glides the car from each to the next
KEY_STRIDE = 0.3  # in the picture's pixels, as are all distances here
# Where the nudges work in about half the views, so that either could be seen to do better.
WHITENED_EPSILON, UNWHITENED_EPSILON = 6, 13
DEGREES_A_PIXEL = ZOOM_A_PIXEL = 3.3
CAMERA = ("angle", "right", "down", "zoom")


class Eot(Widget):
    def setup(self) -> None:
        self.drive, self.frame = self.find(".drive"), 0
        self.playback = Playback(self.find(".scene input"), self.show_frame, SECONDS)
        self.playback.watch(self.find(".car"))
        self.grip: tuple[float, float, Values] | None = None
        self.viewfinder = self.find(".viewfinder")
        on(self.viewfinder, "pointerdown", self.grab)
        on(self.viewfinder, "pointermove", self.drag)
        on(self.viewfinder, "lostpointercapture", self.let_go)
        on(self.viewfinder, "keydown", self.key_pressed)

    def affects(self, setting: str, key: str) -> bool:
        return setting not in CAMERA or key in ("seen", "camera_sentence")

    def show(self, values: "Values") -> None:
        super().show(values)
        if "drive_past" in values:
            if self.playback.frames:  # A dial leaves the car where it is.
                self.show_frame(self.frame)
            else:
                self.playback.load(len(values["drive_past"][0]))

    def set_state(self, state: str, message: str = "", button: str = "") -> None:
        if state in ("waiting", "error"):
            self.playback.unload()
        super().set_state(state, message, button)

    def do_drive(self, _button: "Element") -> None:
        self.playback.play()

    def do_equalise(self, _button: "Element") -> None:
        whitened = self.settings["whitening"]
        self.change(equal=True, epsilon=WHITENED_EPSILON if whitened else UNWHITENED_EPSILON)

    def show_frame(self, index: int) -> None:
        self.frame, reels = index, self.values["drive_past"]
        self.drive.style.setProperty("--frame", index)
        place = tr("Frame {n} of {count}", n=index + 1, count=len(reels[0]))
        self.playback.scrubber.setAttribute("aria-valuetext", place)
        self.show({"frame": [reel[index] for reel in reels], "frame_number": index + 1})

    def grab(self, event: "Event") -> None:
        if event.button == 0:
            self.viewfinder.setPointerCapture(event.pointerId)
            self.grip = event.clientX, event.clientY, dict(self.settings)

    def drag(self, event: "Event") -> None:
        if self.grip is not None:
            x, y, start = self.grip
            canvas = self.viewfinder.querySelector("canvas")
            scale = canvas.width / canvas.clientWidth
            self.move(
                start, (event.clientX - x) * scale, (event.clientY - y) * scale, event.shiftKey
            )

    def let_go(self, _event: "Event") -> None:
        self.grip = None

    def key_pressed(self, event: "Event") -> None:
        if event.key in ARROWS and not (event.altKey or event.ctrlKey or event.metaKey):
            event.preventDefault()
            across, down = ARROWS[event.key]
            self.move(self.settings, across * KEY_STRIDE, down * KEY_STRIDE, event.shiftKey)

    def move(self, start: "Values", across: float, down: float, turning: bool) -> None:
        if turning:
            changes = {"angle": across * DEGREES_A_PIXEL, "zoom": -down * ZOOM_A_PIXEL}
        else:
            changes = {"right": across, "down": down}
        self.change(**{name: nearest(name, start[name] + by) for name, by in changes.items()})


def nearest(name: str, value: float) -> float:
    """The closest value that the setting can take."""
    setting = settings_of("eot")[name]
    return float(round(min(max(value, setting.low), setting.high), 0 if setting.whole else 1))
