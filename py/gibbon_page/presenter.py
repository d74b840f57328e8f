"""Presenter mode: the same chapters and widgets, one slide a screen."""

from pyscript import document, window

from gibbon.lab.messages import tr
from gibbon_page.controls import ONE_LINE, TAKES_LETTERS
from gibbon_page.dom import Debounced, find_all, on, root
from gibbon_page.fit import fitting, shrink
from gibbon_page.notices import announce
from gibbon_page.work import WORK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gibbon_page.dom import Element, Event
    from gibbon_page.page import Page

# Clickers send Page Up and Page Down, or the arrows.
STEPS = {"ArrowRight": 1, "ArrowDown": 1, "PageDown": 1, " ": 1}
STEPS.update({"ArrowLeft": -1, "ArrowUp": -1, "PageUp": -1})
USES_KEYS = f"dialog, input, {TAKES_LETTERS}, [tabindex='0'], .squares"
FULL_SCREEN = getattr(document, "fullscreenEnabled", False)  # iPhones have none

NARROWEST_REMS = 44  # any narrower, and figures would take their phone layout


class Slide:
    """A chapter, or one of the parts that it is cut into."""

    def __init__(self, section: "Element", part: "Element") -> None:
        self.section = section
        self.elements = [section] if part is None else [section, part]
        self.guesses = find_all(self.elements[-1], ".guess")
        self.answers = find_all(self.elements[-1], "details[data-reveal]")

    def mark_current(self, current: bool) -> None:
        for element in self.elements:
            element.classList.toggle("current", current)
        self.section.classList.toggle("veiled", current and self.veiled())

    def is_folded_away(self) -> bool:
        return self.elements[-1].querySelector(":scope.fold > details:not([open])") is not None

    def veiled(self) -> bool:
        return any(not guess.hasAttribute("data-revealed") for guess in self.guesses)

    def holds_back(self) -> bool:
        return self.veiled() or not all(answer.open for answer in self.answers)

    def go_on(self) -> bool:
        """Give up a result, or make a game's next move. False if there is nothing left to do."""
        if self.holds_back():
            for guess in self.guesses:
                guess.toggleAttribute("data-revealed", True)
            for answer in self.answers:
                answer.open = True
            return True
        move = self.elements[-1].querySelector("[data-clicker]:enabled")
        if move is None or self.section.getAttribute("data-state") == "error":
            return False
        move.click()
        return True


def slides_of(section: "Element") -> list[Slide]:
    return [Slide(section, part) for part in find_all(section, ".slide:not(.reader-only)")]


def wants(field: "Element", key: str) -> bool:
    """Has the focused element a use for this key? A text box has none for an arrow at its end."""
    if key.startswith("Page"):
        return False
    if key.startswith("Arrow") and field.matches(f":is({ONE_LINE}):not([list])"):
        end = {"ArrowLeft": 0, "ArrowRight": len(field.value)}.get(key)
        return end is not None and not field.selectionStart == field.selectionEnd == end
    return field.closest(USES_KEYS + (", button, summary" if key == " " else "")) is not None


class Fitter:
    """Sizes the type to the screen, one layout to a task. The slide is unseen until it fits."""

    def __init__(self) -> None:
        self.trials: Iterator[None] = iter(())
        self.next_trial = Debounced(self._try, 0)
        self.shrinking = Debounced(self._shrink, 30)
        self.growth = window.ResizeObserver.new(
            lambda _entries, _observer: self.shrinking.request()
        )

    def start(self) -> None:
        root.toggleAttribute("data-fitting", True)
        self.trials = fitting(min(window.innerWidth / NARROWEST_REMS, window.innerHeight / 24))
        self.next_trial.request()

    def stop(self) -> None:
        self.growth.disconnect()
        self.next_trial.cancel()
        self.shrinking.cancel()
        root.removeAttribute("data-fitting")
        root.style.fontSize = ""

    def _try(self) -> None:
        for _ in self.trials:
            self.next_trial.request()
            return
        if shrink():  # results came in between two trials
            self.next_trial.request()
        else:
            root.removeAttribute("data-fitting")
            self.growth.observe(document.body)

    def _shrink(self) -> None:
        if not self.next_trial.timer and shrink():
            self.shrinking.request()


class Presenter:
    def __init__(self, page: "Page") -> None:
        self.page = page
        self.every_slide = [slide for one in find_all(root, ".chapter") for slide in slides_of(one)]
        self.slides: list[Slide] = []
        self.index = 0
        self.way_back: tuple[Slide, Slide] | None = None  # where a link led, and where it was
        self.pointing = False  # the latest thing used was a mouse or a finger
        self.next_button = document.getElementById("next-slide")
        self.refit = Debounced(self._refit, 30)
        self.fitter = Fitter()
        on(self.next_button, "click", lambda _: self.step(1))
        on(document.getElementById("previous-slide"), "click", lambda _: self.step(-1))
        on(document.getElementById("full-screen"), "click", lambda _: self.toggle_full_screen())
        on(document.getElementById("leave-presenter"), "click", lambda _: self.leave())
        for kind, handler in (
            ("resize", lambda _: self.refit.request()),
            ("pointerdown", lambda _: setattr(self, "pointing", True)),
            ("click", self._clicked),
            ("change", self._changed),
            ("popstate", lambda _: self._follow_address()),
        ):
            on(document.defaultView, kind, handler)
        # On its way down, before an editor can take a clicker's key for itself.
        document.defaultView.addEventListener("keydown", self._key_pressed, True)
        page.link.watch(self._link_changed)
        document.getElementById("full-screen").hidden = not FULL_SCREEN

    def enter(self) -> None:
        link = self.page.link
        # A link names the place in its address; a reader's place is the chapter in view.
        from_link, in_view = link.presenting, self._chapter_in_view()
        self.slides = self._chosen_slides() or [Slide(self.page.sections[link.chapters[0]], None)]
        self.index, self.way_back = 0, None
        root.toggleAttribute("data-present", True)
        link.present(True)
        WORK.set_aside(True)  # a class must not see its teacher's answers, or the last class's
        self.show(self._slide_in_address() if from_link else self._slide_at(in_view, 0))
        self.next_button.focus()

    def leave(self) -> None:
        slide = self.slides[self.index]
        slide.mark_current(False)
        self.slides = []
        self.fitter.stop()
        window.gibbon.foldAround(slide.section)  # static/js/page/unfold.js
        root.removeAttribute("data-present")
        self.page.link.present(False)
        WORK.set_aside(False)
        if FULL_SCREEN and document.fullscreenElement is not None:
            document.exitFullscreen()
        document.getElementById("present").focus()
        slide.section.scrollIntoView()
        window.gibbon.unfold()

    def step(self, direction: int, skipping: bool = False) -> None:
        """Forward, a slide first gives up its result. Back undoes a link that was followed."""
        slide = self.slides[self.index]
        if direction > 0 and not skipping and slide.go_on():
            self.show(self.index)
        elif direction < 0 and self.way_back and self.way_back[0] is slide:
            self.show(self.slides.index(self.way_back[1]))
        else:
            self.show(min(max(self.index + direction, 0), len(self.slides) - 1))

    def show(self, index: int) -> None:
        self.slides[self.index].mark_current(False)
        self.index, slide = index, self.slides[index]
        slide.mark_current(True)
        if self.way_back and self.way_back[0].section.id != slide.section.id:
            self.way_back = None
        self.next_button.textContent = tr("Reveal") if slide.holds_back() else tr("Next")
        document.getElementById("slide-number").textContent = f"{index + 1} / {len(self.slides)}"
        title, count = slide.section.querySelector("h2").textContent, len(self.slides)
        announce(tr("Slide {n} of {count}: {title}", n=index + 1, count=count, title=title))
        self.page.address.point_at(slide.section.id, index - self._slides_of(slide.section.id)[0])
        self.page.start_chapter(slide.section.id)
        self.fitter.start()

    def toggle_full_screen(self) -> None:
        if document.fullscreenElement is None:
            root.requestFullscreen()
        else:
            document.exitFullscreen()

    def _refit(self) -> None:
        if self.slides:
            self.fitter.start()

    def _chosen_slides(self) -> list[Slide]:
        chosen = [
            slide for slide in self.every_slide if slide.section.id in self.page.link.chapters
        ]
        return [slide for slide in chosen if not slide.is_folded_away()]

    def _slides_of(self, name: str) -> list[int]:
        return [index for index, slide in enumerate(self.slides) if slide.section.id == name]

    def _slide_at(self, name: str, number: int) -> int:
        indices = self._slides_of(name) or [self.index]
        return indices[min(number, len(indices) - 1)]

    def _slide_in_address(self) -> int:
        return self._slide_at(window.location.hash[1:], window.history.state or 0)

    def _chapter_in_view(self) -> str:
        for name in self.page.link.chapters:
            if self.page.sections[name].getBoundingClientRect().bottom > window.innerHeight / 3:
                return name
        return ""

    def _link_changed(self, _chapter: str, names: list[str]) -> None:
        """A link has brought a hidden chapter back."""
        chosen = self._chosen_slides() if self.slides and "chapters" in names else []
        if chosen:
            slide = self.slides[self.index]
            slide.mark_current(False)
            self.slides, self.index = chosen, chosen.index(slide) if slide in chosen else 0
            chosen[self.index].mark_current(True)

    def _follow_address(self) -> None:
        if self.slides:
            left, is_new = self.slides[self.index], window.history.state is None
            self.show(self._slide_in_address())
            reached = self.slides[self.index]
            self.way_back = (reached, left) if is_new and reached is not left else None

    def _key_pressed(self, event: "Event") -> None:
        self.pointing = False
        modified = event.altKey or event.ctrlKey or event.metaKey
        if not self.slides or modified or wants(event.target, event.key):
            return
        key = event.key
        if key in STEPS:
            event.preventDefault()
            event.stopPropagation()
            self.next_button.focus()  # which also enters whatever was being typed
            self.step(STEPS[key], skipping=event.shiftKey)
        elif key in ("Home", "End"):
            self.show(0 if key == "Home" else len(self.slides) - 1)
        elif key == "f" and FULL_SCREEN:
            self.toggle_full_screen()
        elif key == "Escape":
            self.leave()

    def _clicked(self, event: "Event") -> None:
        if not self.slides:
            return
        if event.target.closest(".veiled .guess button") is not None:
            self.step(1)
            self.next_button.focus()
        elif event.detail and not document.activeElement.matches(TAKES_LETTERS):
            self.next_button.focus()  # The mouse is done: give the keys back to the clicker.

    def _changed(self, event: "Event") -> None:
        """So is a text box once it is entered, and a menu once it is picked from."""
        done = f"{ONE_LINE}, select" if self.pointing else ONE_LINE
        if self.slides and event.target.matches(f":is({done}):focus"):
            self.next_button.focus()
