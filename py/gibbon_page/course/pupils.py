"""The pupils' route: its cards, its slip, and the file that holds them."""

import asyncio
import json

from pyscript import document, window
from pyscript.ffi import to_js

from gibbon.errors import InputError, SettingError
from gibbon.lab.messages import tr
from gibbon.lab.settings import SHARED, settings_of
from gibbon_page.course.slip import items_of, slip_of
from gibbon_page.course.tasks import TASKS, ByHand
from gibbon_page.dom import Spot, download, find_all, on, root, spots
from gibbon_page.engine import AssetError, settled
from gibbon_page.notices import mention, notify
from gibbon_page.work import KEY, STORAGE, WORK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.course.tasks import Task
    from gibbon_page.dom import Element, Event, Values
    from gibbon_page.page import Page

LARGEST_FILE = 1_000_000  # bytes; a slip with every box full is a tenth of that
STARTS = {"setting.sketch.epsilon": ByHand.BUDGET}  # where the route's differ from the lesson's
NOT_IN_FILE_NAMES = '<>:"/\\|?*.'


def bind(field: "Element") -> None:
    """Keep a box, or a place on the slip, the same as its item."""
    item = field.getAttribute("data-work")
    part = "value" if field.matches("input, textarea") else "textContent"

    def recall() -> None:
        text = WORK.get(item, str) or ""
        if getattr(field, part) != text:  # a needless write would move the caret
            setattr(field, part, text)

    if part == "value":
        on(field, "input", lambda _: WORK.put(item, field.value or None))
        field.readOnly = False
    WORK.watch(item, recall)


def kept_setting(chapter: str, name: str) -> object:
    item, setting = f"setting.{chapter}.{name}", settings_of(chapter)[name]
    start, text = STARTS.get(item, setting.default), WORK.get(item, str)
    try:
        return start if text is None else setting.parse(text)
    except SettingError:
        return start


class Card:
    """Shows how one task stands: under its figure, in the list of tasks, and on the slip."""

    def __init__(self, task: "Task", page: "Page") -> None:
        self.task, self.page = task, page
        self.section = task.card.closest(".chapter")
        self.places = find_all(document, f'[data-task="{task.name}"]')
        self.outcomes = spots(document, f'[data-task="{task.name}"] .achieved')
        self.marks = spots(document, f'[data-task="{task.name}"] .standing')
        self.advice = Spot(task.card.querySelector(".advice"))
        watched = to_js({"attributeFilter": ["data-state"]})
        window.MutationObserver.new(lambda _changes, _: self.check()).observe(self.section, watched)
        for button in find_all(task.card, ".claim"):
            on(button, "click", lambda _: self.check())
        self.check()

    def check(self) -> None:
        widget = self.task.widget = self.page.widgets.get(self.section.id)
        if widget is not None and widget.state == "done":
            self.task.check(widget.settings, widget.values)
            self.advice.set("textContent", self.task.advice)

    def show(self) -> None:
        found, done = self.task.found(), self.task.done()
        for place in self.places:
            place.toggleAttribute("data-done", done)
        for mark in self.marks:
            mark.set("textContent", tr("Done") if done else tr("Begun") if found else tr("To do"))
        for outcome in self.outcomes:
            outcome.set("textContent", self.task.summary(found) if found else "")


class Route:
    def __init__(self, page: "Page") -> None:
        self.link = page.link
        self.copying = False  # settings, to the work or from it
        self.in_a_file: Values = {}  # the work that was last saved or opened
        WORK.watch("setting.", self.restore_settings)
        self.link.watch(self.keep_settings)
        self.tasks = [
            TASKS[card.getAttribute("data-task")](card) for card in find_all(root, ".route-task")
        ]
        self.cards = [Card(task, page) for task in self.tasks]
        self.can_store = STORAGE.write(KEY, "null")
        STORAGE.remove(KEY)
        for field in find_all(document, "[data-work]"):
            bind(field)
        WORK.watch("task.", self.show)
        WORK.watch("quiz.", self.show)
        WORK.watch("", self.tell_if_kept)

        chooser = document.getElementById("slip-file")
        on(chooser, "change", lambda _: asyncio.create_task(self.open(chooser)))
        on(document.defaultView, "beforeunload", self.leaving)
        for name, action in (
            ("save", lambda _: self.save()),
            ("open", lambda _: chooser.click()),
            ("print", lambda _: window.print()),
        ):
            for button in find_all(document, f'[data-slip="{name}"]'):
                on(button, "click", action)
        root.setAttribute("data-route", "live")

    def show(self) -> None:
        for card in self.cards:
            card.show()
        done, count = sum(task.done() for task in self.tasks), len(self.tasks)
        label = document.getElementById("whereabouts")
        label.firstElementChild.textContent = tr("Done: {n} of {count}", n=done, count=count)
        label.setAttribute("style", f"--share:{done / count:.3f}")

    def tell_if_kept(self) -> None:
        root.toggleAttribute("data-unkept", bool(WORK.unkept) or not self.can_store)

    # The drawing, the nudge and the other settings are work too.

    def keep_settings(self, chapter: str, names: list[str]) -> None:
        if self.copying:
            return
        self.copying = True
        for name in set(names) - set(SHARED) if chapter else []:
            text = settings_of(chapter)[name].text(self.link.value(chapter, name))
            WORK.put(f"setting.{chapter}.{name}", text)
        self.copying = False

    def restore_settings(self) -> None:
        if self.copying:
            return
        self.copying = True
        for chapter in self.link.chapters:
            for name in set(settings_of(chapter)) - set(SHARED):
                self.link.change(chapter, {name: kept_setting(chapter, name)})
        self.copying = False

    # The file.

    def save(self) -> None:
        self.in_a_file = WORK.items()
        slip = slip_of(self.in_a_file, {task.name: task.record() for task in self.tasks})
        text = window.JSON.stringify(window.JSON.parse(json.dumps(slip)), None, 2)
        letters = [" " if letter in NOT_IN_FILE_NAMES else letter for letter in slip["name"][:50]]
        file = "-".join(["slip"] + "".join(letters).split()) + ".json"
        download(file, text, "application/json")
        if slip["name"].strip():
            mention(tr("Saved as {file}.", file=file))
        else:
            notify(tr("Saved, but with no name. Write yours and save again before you hand it in."))

    async def open(self, chooser: "Element") -> None:
        file, chooser.value = chooser.files.item(0), ""  # so that the same file can be chosen again
        if file is None:
            return
        try:
            items = items_of(await json_in(file))
        except InputError as error:
            facts = {"file": file.name, "problem": str(error)}
            notify(tr("{file} was not opened, and your work is as it was. {problem}", **facts))
            return
        here = WORK.items()
        at_stake = any(value != items.get(item) for item, value in here.items())
        question = tr("Replace the work on this device with the work in {file}?", file=file.name)
        if at_stake and not window.confirm(question):
            return
        for item in set(here) | set(items):
            WORK.put(item, items.get(item))
        self.in_a_file = items
        mention(tr("Opened {file}.", file=file.name))

    def leaving(self, event: "Event") -> None:
        if any(value != self.in_a_file.get(item) for item, value in WORK.unkept.items()):
            event.preventDefault()


async def json_in(file: "Any") -> object:
    """None if it holds no JSON. The browser reads it, because MicroPython's reader is lax."""
    if file.size > LARGEST_FILE:
        return None
    try:
        text = await settled(window.Response.new(file).json().then(window.JSON.stringify))
    except AssetError:
        return None
    return json.loads(text)
