"""The box in which a reader names one of ImageNet's classes, as the setting `target`."""

import asyncio

import js

from gibbon.lab.messages import tr
from gibbon_page.dom import make, on
from gibbon_page.engine import AssetError, asset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Event, Values
    from gibbon_page.widget import Widget


class TargetBox:
    """A name that is no one class costs nothing: the last good one comes back, with suggestions."""

    def __init__(self, widget: "Widget", default: str) -> None:
        self.widget, self.box = widget, widget.find("[name=target]")
        self.candidates = widget.find(".candidates")
        self.good = self.sent = default
        self.listing = asyncio.create_task(self.list_classes())
        on(self.box, "focus", lambda _: self.box.select())
        on(self.box, "input", lambda _: self.withdraw())
        on(self.candidates, "click", self.picked)

    async def list_classes(self) -> None:
        try:
            lines = js.TextDecoder.new().decode(await asset("files/classes"))
        except AssetError:
            return  # the experiment needs the same file, and will say so
        options = self.widget.find("datalist")
        # Not sorted(key=...): MicroPython would call the key anew for every comparison.
        names = sorted([(line.lower(), line.split(",")[0]) for line in lines.split("\n")])
        for count, (_, name) in enumerate(names):
            if count % 100 == 0:
                await asyncio.sleep(0.01)  # sleep(0) would not let the browser in
            make("option", parent=options).value = name

    def sending(self) -> None:
        self.sent = self.widget.settings["target"]

    def accepted(self) -> None:
        self.good = self.sent

    def refused(self, partial: "Values | None") -> bool:
        """Did the experiment yield `candidates`? If so they are offered, and its job replaced."""
        typed = self.widget.settings["target"]
        if not partial or "candidates" not in partial or typed != self.sent:
            return False
        self.widget.change(target=self.good)
        self.offer(typed, partial["candidates"])
        return True

    def offer(self, typed: str, names: list[str]) -> None:
        message = (
            tr("No one class is called “{name}”. Is it one of these?", name=typed)
            if names
            else tr(
                "No class is called “{name}”. Type a few letters to search the list.", name=typed
            )
        )
        self.withdraw()
        make("p", "label", message, self.candidates).setAttribute("role", "alert")
        buttons = make("div", "buttons", parent=self.candidates)
        for _, name in sorted([(name.lower(), name) for name in names]):
            make("button", "button", name, buttons).value = name

    def withdraw(self) -> None:
        self.candidates.textContent = ""

    def picked(self, event: "Event") -> None:
        if event.target.matches("button"):
            self.widget.change(target=event.target.value)
            self.withdraw()
            self.box.focus()  # the button that had the focus is gone
