"""The student's name, and the files in which their code leaves the page and comes back."""

import asyncio

from pyscript import window

from gibbon.chapters.code import widget_hand_in as hand_in
from gibbon.chapters.code.settings import EXERCISES
from gibbon.chapters.code.widget_drafts import KEY
from gibbon.errors import InputError
from gibbon.lab.messages import plural, tr
from gibbon_page.dom import download, on
from gibbon_page.engine import AssetError, settled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon.chapters.code.widget import Code
    from gibbon_page.dom import Event

NAMES = [name for name, _ in EXERCISES]
NAME_KEY = KEY + "name"
MOST_BYTES = 1_000_000
NOT_CODE = tr("This file is not a hand-in, nor a download from the code lab.")


async def text_of(file: "Any") -> str:
    """Windows editors may save as UTF-16, or in the old Western encoding."""
    content = window.Uint8Array.new(await settled(file.arrayBuffer()))
    marks = {(255, 254): "utf-16le", (254, 255): "utf-16be"}
    start = (content.at(0), content.at(1)) if content.length > 1 else (0, 0)
    text = str(window.TextDecoder.new(marks.get(start, "utf-8")).decode(content))
    if "\ufffd" in text and start not in marks:
        return str(window.TextDecoder.new("windows-1252").decode(content))
    return text


class Files:
    def __init__(self, widget: "Code") -> None:
        self.widget, self.storage = widget, widget.codemirror
        self.student, self.note = widget.find(".student"), widget.find(".filed")
        self.chooser = widget.find('input[type="file"]')
        self.student.value = self.student.value or self.storage.load(NAME_KEY) or ""
        on(self.student, "input", self.keep_name)
        on(self.chooser, "change", self.chosen)

    def keep_name(self, _event: "Event" = None) -> None:
        self.storage.store(NAME_KEY, self.student.value)

    def save(self, file_name: str, exercises: list[str]) -> None:
        codes = [(name, self.widget.draft(name).editor.read()) for name in exercises]
        download(file_name, hand_in.written(self.student.value, codes), "text/x-python")

    def save_all(self) -> None:
        if not self.student.value.strip():
            self.note.textContent = tr("Write your name first.")
            self.student.focus()
            return
        self.save("homework.py", NAMES)
        self.note.textContent = tr("homework.py holds your name and all your code. Hand it in.")

    def chosen(self, _event: "Event") -> None:
        if self.chooser.files.length:
            asyncio.create_task(self.open(self.chooser.files.item(0)))

    async def open(self, file: "Any") -> None:
        try:
            if file.size > MOST_BYTES:
                raise InputError(NOT_CODE)
            self.note.textContent = self.restore(file.name, await text_of(file))
        except AssetError:
            self.note.textContent = tr("This is a folder, or a file that can’t be read.")
        except InputError as error:
            self.note.textContent = str(error)
        self.chooser.value = ""

    def restore(self, file_name: str, text: str) -> str:
        """An exercise that the file leaves unattempted keeps the draft that is here."""
        name, found = hand_in.read(text) or ("", [])
        bare = "" if found else hand_in.exercise_named_in(file_name, NAMES)
        codes = [(bare, text)] if bare else [each for each in found if each[0] in NAMES]
        if not codes:
            raise InputError(NOT_CODE)
        codes = [each for each in codes if each[1] != self.widget.draft(each[0]).starter]
        for exercise, code in codes:
            self.widget.draft(exercise).editor.write(code)
        self.student.value = name or self.student.value
        self.keep_name()
        if codes and self.widget.settings["exercise"] not in dict(codes):
            self.widget.change(exercise=codes[0][0])
        return plural(
            "Opened {n} exercise. Undo brings back the draft that it replaced.",
            "Opened {n} exercises. In each, Undo brings back the draft that it replaced.",
            len(codes),
        )
