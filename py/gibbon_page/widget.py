"""What every widget does: run its experiment, paint what comes back, and answer its buttons."""

import asyncio
import json

from pyscript import window

from gibbon.lab.messages import tr
from gibbon.lab.settings import SHARED, settings_of
from gibbon_page.address import address_of, copy_link
from gibbon_page.dom import Debounced, find_all, on
from gibbon_page.drag import Drag
from gibbon_page.engine import LESSON
from gibbon_page.notices import announce, mention
from gibbon_page.pieces import pieces_in
from gibbon_page.status import Status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Event, Values
    from gibbon_page.engine import Engine
    from gibbon_page.link import Link

STATUS_BUTTONS = {"running": tr("Stop"), "error": tr("Retry")}


class Widget:
    starts_itself = True
    depends_on: "tuple[str, ...]" = tuple(SHARED)  # the shared settings that change its result

    def __init__(self, section: "Element", link: "Link") -> None:
        self.section = section
        self.name: str = section.id
        self.link = link
        self.settings = link.values(self.name)
        self.values: Values = {}
        self.state = "waiting"
        self.near = False
        self.pieces = pieces_in(section)
        self._status = Status(section)
        self._due = self.starts_itself
        self._engine: Engine | None = None
        self._engine_failed = False
        self._behind = False  # a dial has moved on since the job in hand was sent
        self._ran_with: Values = {}
        self._drag = Drag(section, self._catch_up)
        self._has_result = False  # but is not done until every panel shows it
        self._announcement = Debounced(self._announce_result, 600)
        # Most runs are over in a moment, and dimming for those would only flicker.
        self._dimming = Debounced(self._dim_outdated, 125)
        # Emptying every figure in one go would freeze the page, so far ones take turns.
        self._forgetting = Debounced(self.forget, 0)
        link.watch(self._link_changed)
        on(section, "click", self._clicked)
        self._show_departures()
        self.setup()

    # For subclasses to override.

    def setup(self) -> None:
        """Find elements and add listeners."""

    def engine(self) -> "Engine":
        return LESSON

    def inputs(self) -> "Values | None":
        return None

    def affects(self, setting: str, key: str) -> bool:
        """Can this setting change that value? If not, its pieces stay bright during a run."""
        return True

    def run(self) -> None:
        engine = self.engine()
        self.set_state("running")
        settings = settings_of(self.name)
        sent = {name: value for name, value in self.settings.items() if not settings[name].view}
        engine.submit(self.name, self.name, sent, self, self.inputs())
        self._outdate()
        self._dimming.request_once()
        if engine is not self._engine:
            self._engine = engine
            engine.watch(self._engine_changed)
        self.show({"settings": self.settings})

    def changed(self, names: list[str]) -> None:
        settings = settings_of(self.name)
        if all(settings[name].view for name in names):
            self.show({"settings": self.settings})
        elif self.starts_itself or self.state != "waiting":
            self.follow()

    def show(self, values: "Values") -> None:
        self.values.update(values)
        for piece in self.pieces:
            if not piece.roots.isdisjoint(values):
                piece.offer(values, self.values, later=self._drag.skips(piece.panel))

    def forget(self) -> None:
        self.values = {}
        for piece in self.pieces:
            piece.empty()

    def table(self) -> "list[list[object]]":
        """Rows of key, label, x and value."""
        rows = [row for piece in self.pieces if piece.filled for row in piece.rows(self.values)]
        listed = {row[0] for row in rows}
        quoted = [key for key in sorted(self.values) if type(self.values[key]) in (int, float)]
        return rows + [[key, "", "", self.values[key]] for key in quoted if key not in listed]

    def settings_used(self) -> list[str]:
        """The settings that an export names."""
        return [name for name in self.settings if name not in SHARED or name in self.depends_on]

    def dress(self, copy: "Element") -> None:
        """Finish the copy of a panel that is about to be saved as a PNG."""

    # The engine's listener.

    def on_progress(self, fraction: float, label: str, partial: "Values | None") -> None:
        if partial:
            self.show(partial)
        self._status.progress(fraction, label)
        if self._behind:
            self.run()

    def on_result(self, result: "Values") -> None:
        self._dimming.cancel()
        self.show(result)
        self._drop_outdated()
        behind = self._behind
        self._has_result = True
        self._conclude()
        if behind:
            self.run()

    def on_error(self, message: str) -> None:
        self._drop_outdated()
        self.set_state("error", message)
        if self.near:
            self.say(message)

    # Buttons.

    def do_run(self, _button: "Element") -> None:
        self.run()

    def do_stop(self, _button: "Element") -> None:
        self._cancel()
        self._drop_outdated()
        self.set_state("waiting", tr("Stopped."), tr("Run"))

    def do_reset(self, _button: "Element") -> None:
        """Restore the chapter's own settings, and the shared ones that it has controls for."""
        defaults = {
            name: setting.default
            for name, setting in settings_of(self.name).items()
            if name not in SHARED or self.find(f'[name="{name}"]:not(output)') is not None
        }
        self.change(**defaults)
        for piece in self.pieces:
            piece.reset()
        if self.starts_itself and self.state == "waiting":  # it had been stopped
            self.run()

    def do_restore(self, button: "Element") -> None:
        self.change(**{button.value: SHARED[button.value].default})

    def do_another(self, _button: "Element") -> None:
        self.advance("picture")

    def do_preset(self, button: "Element") -> None:
        self.change(**json.loads(button.getAttribute("data-settings")))

    def do_copy_link(self, _button: "Element") -> None:
        copy_link(address_of(self.link, self.name), mention)

    def do_save_png(self, button: "Element") -> None:
        from gibbon_page.export import save_png, sheet_of  # not needed for the first screen

        if self._is_finished():
            sheet = sheet_of(button.closest(".widget"), self._spelt_out(), self.dress)
            asyncio.create_task(save_png(sheet))

    def do_save_csv(self, _button: "Element") -> None:
        from gibbon_page.export import save_csv

        if self._is_finished():
            save_csv(self.name, self._spelt_out(), self.table())

    # For subclasses and the page to call.

    def find(self, selector: str) -> "Element":
        return self.section.querySelector(selector)

    def find_all(self, selector: str) -> "list[Element]":
        return find_all(self.section, selector)

    def change(self, **values: object) -> None:
        self.link.change(self.name, values)

    def follow(self) -> None:
        """Run again, but only once the job in hand has answered.

        Otherwise a dial that moves faster than the worker would replace every job unseen.
        """
        if self._engine is not None:
            self._drag.move()
        if self._engine is not None and self._engine.owes_answer(self.name):
            self._behind = True
            self.show({"settings": self.settings})
        else:
            self.run()

    def advance(self, name: str) -> None:
        """Add one to a whole-number setting, going round from its top to its bottom."""
        setting, value = settings_of(self.name)[name], self.settings[name]
        self.change(**{name: value + 1 if value < setting.high else setting.low})

    def say(self, text: str) -> None:
        announce(text)

    def set_state(self, state: str, message: str = "", button: str = "") -> None:
        self._due = self._behind = self._has_result = False
        if state == self.state == "running":
            return
        self.state = state
        self._status.set(state, message, button or STATUS_BUTTONS.get(state, ""))

    def wake(self) -> None:
        """Run, unless the result is up to date or the reader has stopped the widget."""
        self._forgetting.flush()
        if self._due:
            self._due = False
            self.run()

    def _is_finished(self) -> bool:
        if self.state != "done":
            mention(tr("This figure has no finished result. Run it to the end, then save it."))
        return self.state == "done"

    def _spelt_out(self) -> list[tuple[str, str]]:
        table, used = settings_of(self.name), sorted(self.settings_used())
        return [(name, table[name].text(self.settings[name])) for name in used]

    def _clicked(self, event: "Event") -> None:
        button = event.target.closest("[data-action]")
        if button is not None:
            self._forgetting.flush()
            getattr(self, "do_" + button.getAttribute("data-action"))(button)

    def _link_changed(self, chapter: str, names: list[str]) -> None:
        network_changed = any(name in self.depends_on for name in names)
        if chapter == self.name or network_changed:
            self._forgetting.flush()
            self.settings = self.link.values(self.name)
        if network_changed:
            self._show_departures()
            self._cancel()
            self.set_state("waiting")
            self._due = self.starts_itself
            self._forgetting.request()
            if self.near or chapter == self.name:
                self.wake()
        elif chapter == self.name:
            self.changed(names)

    def _show_departures(self) -> None:
        self._status.show_departures({name: self.settings[name] for name in self.depends_on})

    def _engine_changed(self, status: str, fraction: float, message: str) -> None:
        recovering = self._engine_failed and status != "failed"
        self._engine_failed = status == "failed"
        if recovering and self.state == "error":  # One Retry serves every widget that was hit.
            self.run()
        elif self.state == "running" and status == "loading":
            self._status.progress(fraction, message)

    def _cancel(self) -> None:
        if self._engine is not None:
            self._engine.cancel(self.name)

    def _outdate(self) -> None:
        before, self._ran_with = self._ran_with, dict(self.settings)
        moved = [name for name, value in self.settings.items() if before.get(name) != value]
        for piece in self.pieces:
            if len(moved) != 1 or self.affects(moved[0], piece.root):
                piece.outdate()

    def _catch_up(self) -> None:
        for piece in self.pieces:
            if not self._drag.skips(piece.panel):
                piece.catch_up(self.values)
        self._conclude()

    def _conclude(self) -> None:
        if self._has_result and not self._drag.under_way:
            self.set_state("done")
            self._announcement.request()

    def _dim_outdated(self) -> None:
        if [piece for piece in self.pieces if piece.age()]:
            self._dimming.request()

    def _drop_outdated(self) -> None:
        for piece in self.pieces:
            if piece.outdated:
                piece.empty()

    def _announce_result(self) -> None:
        box = self.section.getBoundingClientRect()
        in_view = box.bottom > 0 and box.top < window.innerHeight
        secret = (
            self.section.matches(".veiled") or self.find(".sentence[data-withheld]") is not None
        )
        if self.state == "done" and in_view and not secret:
            self.say(self.values.get("sentence", ""))
