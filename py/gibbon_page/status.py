"""A widget's status line: its state, its progress, and the button that stops or restarts it."""

from gibbon_page.dom import Spot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element


class Status:
    def __init__(self, section: "Element") -> None:
        self.section = section
        self.message = Spot(section.querySelector(".status .message"))
        self.bar = Spot(section.querySelector(".status progress"))
        self.button = section.querySelector(".status button")

    def set(self, state: str, message: str, button: str) -> None:
        self.section.setAttribute("data-state", state)
        self.progress(0, message)
        self.button.hidden = not button
        self.button.textContent = button
        self.button.setAttribute("data-action", "stop" if state == "running" else "run")

    def progress(self, fraction: float, label: str) -> None:
        self.bar.set("value", fraction)
        self.message.set("textContent", label)
