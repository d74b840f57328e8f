"""The viewfinder. The camera is on only while its dialog is open and the page is in view."""

import js
from pyscript.ffi import to_js

from gibbon.lab.messages import tr
from gibbon_page.dom import on
from gibbon_page.real.photo_files import FileError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Values

REFUSALS = {
    "NotAllowedError": tr("Permission to use the camera was denied. Allow it, or choose a file."),
    "NotFoundError": tr("No camera was found. Choose a file instead."),
}
UNAVAILABLE = tr("The camera could not be started. Another program may be using it.")
INSECURE = tr("Browsers offer the camera only to https pages. Choose a file instead.")


class Viewfinder:
    def __init__(self, dialog: "Element", modal: bool = True) -> None:
        self.modal = modal
        self.dialog, self.video = dialog, dialog.querySelector("video")
        self.switch = dialog.querySelector("[data-action^=switch]")
        self.cameras: list[str] = []
        on(dialog, "close", lambda _: self.switch_off())
        on(js.document, "visibilitychange", lambda _: self.close())

    def close(self) -> None:
        """Chromium sends "close" with the next frame, and a hidden tab has none."""
        self.switch_off()
        self.dialog.close()

    async def open(self) -> None:
        if not js.Reflect.has(js.navigator, "mediaDevices"):
            raise FileError(INSECURE)
        await self.switch_on({"facingMode": "environment"})
        if js.document.hidden:  # the reader left while the browser was asking
            self.switch_off()
            return
        if self.modal:
            self.dialog.showModal()
        else:
            self.dialog.show()
        # Browsers list the cameras only once one has been allowed.
        devices = await js.navigator.mediaDevices.enumerateDevices()
        self.cameras = [device.deviceId for device in devices if device.kind == "videoinput"]
        self.switch.hidden = len(self.cameras) < 2

    async def next_camera(self) -> None:
        if self.video.srcObject is None:  # still answering the last click
            return
        current = self.video.srcObject.getTracks()[0].getSettings().deviceId
        index = self.cameras.index(current) + 1 if current in self.cameras else 0
        self.switch_off()  # a phone runs only one camera at a time
        try:
            await self.switch_on({"deviceId": {"exact": self.cameras[index % len(self.cameras)]}})
        except FileError:
            self.dialog.close()
            raise
        if not self.dialog.open:
            self.switch_off()

    async def switch_on(self, wanted: "Values") -> None:
        asking = js.navigator.mediaDevices.getUserMedia(to_js({"video": wanted}))
        outcome = (await js.Promise.allSettled(js.Array.of(asking)))[0]
        if outcome.status == "rejected":
            raise FileError(REFUSALS.get(outcome.reason.name, UNAVAILABLE))
        self.switch_off()  # a second click may have been granted first
        self.video.srcObject = outcome.value

    def switch_off(self) -> None:
        if self.video.srcObject is not None:
            for track in self.video.srcObject.getTracks():
                track.stop()
            self.video.srcObject = None
