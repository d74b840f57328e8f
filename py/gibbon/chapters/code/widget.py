"""The code lab. A reader's code runs in a worker of its own, and the lesson's worker marks it."""

import asyncio

from pyscript import document

from gibbon.chapters.code.widget_drafts import Draft
from gibbon.chapters.code.widget_files import Files
from gibbon.chapters.code.widget_runner import ENTRY, STAGE, Runner
from gibbon.lab.messages import tr
from gibbon_page.dom import Spot, make, on
from gibbon_page.engine import AssetError, js_module
from gibbon_page.widget import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Event, Values

KEPT = tr("Your drafts stay in this browser.")
NOT_KEPT = tr("This browser will not store your draft. Download it to keep it.")


def unmarked(fault: "Values") -> str:
    line, error = fault["line"], fault["message"].split("\n")[0]
    if line:
        return tr("Not marked: your code stopped at line {n:text}. {error}", n=line, error=error)
    return tr("Not marked: your code stopped. {error}", error=error)


class Code(Widget):
    depends_on = ("seed",)

    def setup(self) -> None:
        self.drafts: dict[str, Draft] = {}
        self.codemirror: Any = None
        self.files: Files | None = None
        self.runner: Runner | None = None
        self.submitted: str | None = None  # the reader's text, while its outcome is wanted
        self.fault: Values | None = None
        self.shown: list[object] | None = None  # the pictures that the code asked to see
        self.storage_note = Spot(self.find(".storage"))  # a screen reader hears every write
        self.engine().require(self.name, STAGE)
        self.show_exercise()
        self.set_marking(False)
        on(self.find(".desk"), "focusin", self.warm_up)
        for kind in ("storage", "pageshow"):
            on(document.defaultView, kind, self.catch_up)
        on(document.defaultView, "beforeunload", self.leaving)

    # The model answer, and the editors.

    def run(self) -> None:
        self.forget()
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
        self.files = self.files or Files(self)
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
        self.show_console({})
        self.drop_mark()

    # The reader's code.

    def warm_up(self, event: "Event") -> None:
        if event.target.closest(".cm-editor") is not None:
            self.runner = self.runner or Runner(self)

    def do_mark(self, _button: "Element" = None) -> None:
        if not self.drafts:
            return
        self.abandon()
        self.drop_mark()
        self.show_console({})
        self.draft().editor.blame(0)
        self.set_state("running")
        self.set_marking(True)
        for piece in self.pieces:
            piece.outdate()
        self.submitted = source = self.draft().editor.read()
        self.runner = self.runner or Runner(self)
        self.runner.start(self.settings, source)

    def attempted(self, attempt: "Values") -> None:
        self.set_marking(False)
        self.show_console(attempt)
        if self.draft().editor.read() != self.submitted:
            self.edited()
        elif attempt["fault"]:
            self.fault = attempt["fault"]
            self.draft().editor.blame(attempt["fault"]["line"])
            super().run()
        else:
            inputs = {"rgba": attempt["returned"].image_data().data}
            self.engine().submit(self.name, "mark", self.settings, self, inputs, ENTRY)

    def edited(self) -> None:
        """A mark belongs to the text that earned it. What that text printed stays, to work from."""
        self.tell_if_kept()
        if not self.marking and self.submitted not in (None, self.draft().editor.read()):
            self.drop_mark()
            super().run()

    def drop_mark(self) -> None:
        self.submitted = self.fault = None
        self.show({"sentence": None, "score": None})
        self.find(".checks").textContent = ""

    def abandon(self) -> None:
        self.engine().cancel(self.name)
        if self.runner is not None:
            self.runner.stop()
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
        result["shown"] = self.shown
        if self.fault:
            result["sentence"] = unmarked(self.fault)
        for check in result["checks"] or []:
            make("li", "kept" if check["passed"] else "broken", check["text"], self.find(".checks"))
        super().on_result(result)

    def on_error(self, message: str) -> None:
        self.set_marking(False)
        super().on_error(message)

    def show_console(self, attempt: "Values") -> None:
        printed, fault = attempt.get("output", ""), attempt.get("fault")
        error = fault["message"] if fault else ""
        if fault and fault["line"]:
            error = tr("Line {n:text}: {error}", n=fault["line"], error=error)
        self.find(".printed").textContent = printed
        self.find(".fault").textContent = error
        console = self.find(".console")
        console.hidden = not (printed or fault)
        console.scrollTop = console.scrollHeight
        self.shown = attempt.get("shown")
        self.show({"shown": self.shown})
        self.find(".shown").hidden = not self.shown

    def dress(self, copy: "Element") -> None:
        """The editor draws only the lines in view, with styles of its own."""
        editor = copy.querySelector("[data-exercise]:not([hidden]) > .editor")
        editor.replaceWith(make("pre", "answer", self.draft().editor.read()))

    # Drafts.

    def draft(self, name: str = "") -> Draft:
        """The chosen exercise's, by default. An editor is slow to make, so each waits its turn."""
        name = name or self.settings["exercise"]
        if name not in self.drafts:
            holder = self.find(f'[data-exercise="{name}"] > .editor')
            self.drafts[name] = Draft(name, holder, self.codemirror, self.edited, self.do_mark)
        return self.drafts[name]

    def do_reset(self, button: "Element") -> None:
        """The mark goes, and the reader's text stays."""
        if self.submitted is not None:
            self.forget()
            self.run()
        super().do_reset(button)

    def do_undo(self, _button: "Element") -> None:
        if self.drafts:
            self.draft().editor.undo()

    def do_start_again(self, _button: "Element") -> None:
        if self.drafts:
            self.draft().editor.write(self.draft().starter)
            self.say(tr("The starter code is back. Undo brings back yours."))

    def do_download(self, _button: "Element") -> None:
        if self.files:
            self.files.save(f"attack-{self.settings['exercise']}.py", [self.settings["exercise"]])

    def do_hand_in(self, _button: "Element") -> None:
        if self.files:
            self.files.save_all()

    def do_open(self, _button: "Element") -> None:
        if self.files:
            self.files.chooser.click()

    def all_kept(self) -> bool:
        return all(draft.is_kept() for draft in self.drafts.values())

    def tell_if_kept(self) -> None:
        kept = self.all_kept()
        self.storage_note.set("textContent", KEPT if kept else NOT_KEPT)
        self.storage_note.element.classList.toggle("warning", not kept)

    def catch_up(self, _event: "Event") -> None:
        for draft in self.drafts.values():
            draft.catch_up()

    def leaving(self, event: "Event") -> None:
        if not self.all_kept():
            event.preventDefault()
