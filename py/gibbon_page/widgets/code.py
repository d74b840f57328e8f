"""The code lab. The lesson's worker shows the model answer; a reader's code gets its own."""

import asyncio

from pyscript import document, window

from gibbon_page.dom import download, make, on
from gibbon_page.drafts import Draft
from gibbon_page.engine import LATE_PACKS, AssetError, Engine, js_module
from gibbon_page.pieces.pictures import captioned
from gibbon_page.widget import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Event, Values

PATIENCE = 30  # seconds for which a reader's code may run without a pause
KEPT = "Your drafts stay in this browser."
NOT_KEPT = "This browser will not store your draft. Download it to keep it."
LOST_WORKER = (
    f"Your code crashed Python, or ran for {PATIENCE} seconds without finishing. "
    "Your text is safe, and the next run starts afresh."
)


class Code(Widget):
    def setup(self) -> None:
        self.drafts: dict[str, Draft] = {}
        self.codemirror: Any = None
        self.own_engine: Engine | None = None
        self.submitted: str | None = None  # the reader's text, if the latest job was to mark it
        self.in_readers_code = False
        self.show_exercise()
        self.set_marking(False)
        on(self.find(".desk"), "focusin", self.warm_up)
        for kind in ("storage", "pageshow"):
            on(document.defaultView, kind, self.catch_up)
        on(document.defaultView, "beforeunload", self.leaving)

    # The model answer, and the editors.

    def run(self) -> None:
        self.forget()
        self.submitted = None
        if self.drafts:
            super().run()
        else:
            self.set_state("running")
            asyncio.create_task(self.open_editors())

    async def open_editors(self) -> None:
        try:
            codemirror = await js_module("codemirror")
        except AssetError as error:
            self.on_error(str(error))
            return
        await asyncio.sleep(0.01)  # let the browser in
        self.codemirror = codemirror
        self.draft()
        self.tell_if_kept()
        if self.state == "running":
            super().run()

    def changed(self, names: list[str]) -> None:
        self.show_exercise()
        super().changed(names)

    def show_exercise(self) -> None:
        for part in self.find_all("[data-exercise]"):
            part.hidden = part.getAttribute("data-exercise") != self.settings["exercise"]
        if self.drafts:
            self.draft()

    def forget(self) -> None:
        self.abandon()
        super().forget()
        self.show_exercise()
        self.show_report({})

    # The reader's code.

    def warm_up(self, event: "Event") -> None:
        if event.target.closest(".cm-editor") is not None:
            self.worker()

    def worker(self) -> Engine:
        if self.own_engine is None:
            self.own_engine = Engine(packs=LATE_PACKS, patience=PATIENCE)
            self.own_engine.watch(self.worker_changed)
        return self.own_engine

    def worker_changed(self, status: str, fraction: float, message: str) -> None:
        if self.marking and status != "failed":
            self.in_readers_code = status == "ready"
            self.on_progress(fraction, message, None)

    def do_mark(self, _button: "Element" = None) -> None:
        if not self.drafts:
            return
        self.abandon()
        self.engine().cancel(self.name)
        self.submitted = self.draft().editor.read()
        self.draft().editor.blame(0)
        self.set_state("running")
        self.set_marking(True)
        self.show_report({})
        for piece in self.pieces:
            piece.outdate()
        inputs = {"source": window.TextEncoder.new().encode(self.submitted)}
        self.worker().submit(self.name, self.name, self.settings, self, inputs)
        self.in_readers_code = self.worker().status == "ready"

    def abandon(self) -> None:
        """Code in an endless loop hears no request to stop, so its worker has to go."""
        if self.marking and self.in_readers_code:
            self.worker().restart()
        elif self.marking:
            self.worker().cancel(self.name)
        self.set_marking(False)

    def set_marking(self, marking: bool) -> None:
        self.marking = marking
        self.find('.desk [data-action="stop"]').setAttribute(
            "aria-disabled", str(not marking).lower()
        )

    def do_stop(self, button: "Element") -> None:
        if self.state == "running":
            self.abandon()
            super().do_stop(button)

    def do_run(self, _button: "Element") -> None:
        if self.submitted is None:
            self.run()
        else:
            self.do_mark()

    def on_result(self, result: "Values") -> None:
        self.set_marking(False)
        result["attempts"] = list(map(captioned, result["examples"], result["truths"]))
        whose = "What your attack did" if "score" in result else "What to aim for"
        result["whose"] = f"{whose}, at ε = {result['epsilon']}"
        super().on_result(result)
        self.show_report(result)

    def on_error(self, message: str) -> None:
        if self.marking and self.in_readers_code:
            self.show_report({"fault": {"line": 0, "message": message}})
            self.worker().stop()
            message = LOST_WORKER
        self.set_marking(False)
        super().on_error(message)

    def show_report(self, result: "Values") -> None:
        printed, fault = result.get("output", ""), result.get("fault")
        place = f"Line {fault['line']}: " if fault and fault["line"] else ""
        self.find(".printed").textContent = printed
        self.find(".fault").textContent = place + fault["message"] if fault else ""
        console = self.find(".console")
        console.hidden = not (printed or fault)
        console.scrollTop = console.scrollHeight
        self.find(".shown").hidden = not result.get("shown")
        checks = self.find(".checks")
        checks.textContent = ""
        for check in result.get("checks", []):
            make("li", "kept" if check["passed"] else "broken", check["text"], checks)
        if fault and self.draft().editor.read() == self.submitted:
            self.draft().editor.blame(fault["line"])

    # Drafts.

    def draft(self) -> Draft:
        """The chosen exercise's. An editor is slow to make, so each waits until it is shown."""
        name = self.settings["exercise"]
        if name not in self.drafts:
            holder = self.find(f'[data-exercise="{name}"] > .editor')
            self.drafts[name] = Draft(
                name, holder, self.codemirror, self.tell_if_kept, self.do_mark
            )
        return self.drafts[name]

    def do_undo(self, _button: "Element") -> None:
        if self.drafts:
            self.draft().editor.undo()

    def do_start_again(self, _button: "Element") -> None:
        if self.drafts:
            self.draft().editor.write(self.draft().starter)
            self.say("The starter code is back. Undo brings back yours.")

    def do_download(self, _button: "Element") -> None:
        if self.drafts:
            name = f"attack-{self.settings['exercise']}.py"
            download(name, self.draft().editor.read(), "text/x-python")

    def all_kept(self) -> bool:
        return all(draft.is_kept() for draft in self.drafts.values())

    def tell_if_kept(self) -> None:
        note, words = self.find(".storage"), KEPT if self.all_kept() else NOT_KEPT
        if note.textContent != words:  # a screen reader hears every change
            note.textContent = words
            note.classList.toggle("warning", words == NOT_KEPT)

    def catch_up(self, _event: "Event") -> None:
        for draft in self.drafts.values():
            draft.catch_up()

    def leaving(self, event: "Event") -> None:
        if not self.all_kept():
            event.preventDefault()
