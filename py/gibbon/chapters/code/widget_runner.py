"""The worker that runs a reader's code. It is replaced after every run, patches and all."""

from pyscript import window

from gibbon.lab.messages import tr
from gibbon_page.dom import Debounced
from gibbon_page.engine import Engine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon.chapters.code.widget import Code
    from gibbon_page.dom import Values

ENTRY = "gibbon.chapters.code.handover"
STAGE = "code"  # of the worker's Python, which no other chapter waits for
SECONDS = 30  # for which a reader's code may run, pauses included
TOO_SLOW = tr("Your code ran for {n} seconds without finishing. Your text is safe.", n=SECONDS)
CRASHED = tr("Your code crashed Python. Your text is safe, and the next run starts afresh.")


class Runner:
    """Listens in the widget's stead, so that nothing from this worker is painted as a result."""

    def __init__(self, widget: "Code") -> None:
        self.widget = widget
        self.busy = False
        self.started = False  # the reader's own code has begun
        self.limit = Debounced(lambda: self.fail(TOO_SLOW), 1000 * SECONDS)
        # A worker in a loop is silent too, and the limit has the better message.
        self.engine = Engine(packs=("lesson", STAGE, "library"), entry=ENTRY, patience=2 * SECONDS)
        self.engine.watch(self.worker_changed)

    def start(self, settings: "Values", source: str) -> None:
        self.stop()
        inputs = {"source": window.TextEncoder.new().encode(source)}
        self.engine.submit("code", "attempt", settings, self, inputs)
        self.busy = True

    def stop(self) -> None:
        """The next worker starts now, while the reader reads and edits."""
        used = self.started or (self.busy and self.engine.status == "ready")
        self.busy = self.started = False
        self.limit.cancel()
        if used:
            self.engine.restart()
        else:
            self.engine.cancel("code")

    def fail(self, message: str) -> None:
        self.stop()
        self.widget.on_error(message)

    def worker_changed(self, status: str, fraction: float, message: str) -> None:
        if self.busy and status == "loading":
            self.widget.on_progress(fraction, message, None)

    def on_progress(self, fraction: float, label: str, partial: "Values | None") -> None:
        if partial and partial.get("started"):
            self.started = True
            self.limit.request_once()
        self.widget.on_progress(fraction, label, None)

    def on_result(self, result: "Values") -> None:
        self.stop()
        self.widget.attempted(result)

    def on_error(self, message: str) -> None:
        if self.started:
            self.widget.show_console({"fault": {"line": 0, "message": message}})
        self.fail(CRASHED if self.started else message)
