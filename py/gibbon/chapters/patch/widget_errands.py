"""Side jobs, for `trying.py` in the worker."""

from gibbon_page.real.photo_files import bytes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gibbon_page.dom import Values
    from gibbon_page.real.widget import RealWidget


class Errand:
    """One channel, for one job at a time."""

    def __init__(
        self,
        widget: "RealWidget",
        channel: str,
        answered: "Callable[[Values], object]",
        failed: "Callable[[str], object]",
    ) -> None:
        self.widget, self.channel, self.answered, self.failed = widget, channel, answered, failed

    @property
    def busy(self) -> bool:
        return self.widget.engine().owes_answer(self.channel)

    def send(self, job: str, settings: "Values", **pictures: "Any") -> None:
        inputs = {name: bytes_of(picture) for name, picture in pictures.items() if picture}
        entry, downloads = "gibbon.chapters.patch.trying", job != "save"
        self.widget.engine().submit(self.channel, job, settings, self, inputs, entry, downloads)

    def on_progress(self, fraction: float, label: str, partial: "Values") -> None:
        """Only a download reports any."""

    def on_result(self, result: "Values") -> None:
        self.answered(result)

    def on_error(self, message: str) -> None:
        self.failed(message)
