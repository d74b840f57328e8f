"""An invitation to guess. What follows it is withheld until a guess, a click or a scroll."""

from pyscript import window
from pyscript.ffi import to_js

from gibbon.lab.messages import FORMATS, tr
from gibbon_page.address import EMBEDDED
from gibbon_page.dom import find_all, on
from gibbon_page.pieces.piece import Piece
from gibbon_page.work import NUMBER, WORK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Event, Values

# Everything above the top fifth of the window, so that a jump past the question counts too.
SCROLLED_PAST = "1000000px 0px -80% 0px"
FOLLOWING = 4  # Node.DOCUMENT_POSITION_FOLLOWING


class Guess(Piece):
    def setup(self) -> None:
        self.buttons = find_all(self.element, "button[value]")
        self.outcome = self.element.querySelector(".outcome")
        self.item = f"guess.{self.element.closest('.chapter').id}.{self.key}."
        self.choice: int | None = None
        self.measured: float | None = None
        self.marked = False
        self.withheld: list[Element] = []
        for button in self.buttons:
            on(button, "click", self.choose)
        # An embedded figure asks no questions, since it cannot be scrolled past.
        if self.element.querySelector(".reveal") is not None and not EMBEDDED:
            self._withhold()
        WORK.watch(self.item, self._recall)

    def choose(self, event: "Event") -> None:
        if not self.marked:
            WORK.put(self.item + "choice", int(event.currentTarget.value))
            self._mark()
        self.reveal()

    def reveal(self) -> None:
        for element in self.withheld:
            element.removeAttribute("data-withheld")
        self.withheld = []

    def reset(self) -> None:
        WORK.put(self.item + "choice", None)
        WORK.put(self.item + "result", None)

    def paint(self, value: "Any", values: "Values") -> None:
        self.measured = value
        self._mark()

    def clear(self) -> None:
        self.measured = None

    def outdate(self) -> None:
        """The question stays in plain view while a new result is on its way."""
        self.empty()

    def _withhold(self) -> None:
        chapter, button = self.element.closest(".chapter"), self.element.querySelector(".reveal")
        pieces = find_all(chapter, "[data-piece]")
        self.withheld = [button] + [piece for piece in pieces if self._precedes(piece)]
        for element in self.withheld:
            element.toggleAttribute("data-withheld", True)
        on(button, "click", lambda _: self.reveal())
        on(chapter, "input", self._dialled)
        options = to_js({"rootMargin": SCROLLED_PAST})
        window.IntersectionObserver.new(self._scrolled, options).observe(button)

    def _precedes(self, element: "Element") -> bool:
        return bool(self.element.compareDocumentPosition(element) == FOLLOWING)

    def _dialled(self, event: "Event") -> None:
        if self.withheld and self._precedes(event.target):
            self.reveal()

    def _scrolled(self, entries: "Any", _observer: object) -> None:
        if any(entry.isIntersecting for entry in entries):
            self.reveal()

    def _mark(self) -> None:
        """A guess is marked once, on the settings that it was made for."""
        if self.choice is not None and self.measured is not None and not self.marked:
            WORK.put(self.item + "result", self.measured)

    def _recall(self) -> None:
        choice, result = WORK.get(self.item + "choice", int), WORK.get(self.item + "result", NUMBER)
        self.choice = choice if choice in range(len(self.buttons)) else None
        self.marked = self.choice is not None and result is not None
        for index, button in enumerate(self.buttons):
            button.setAttribute("aria-pressed", "true" if index == choice else "false")
        self.outcome.textContent = "" if self.choice is None else self._words(choice, result)
        if self.choice is not None:
            self.reveal()

    def _words(self, choice: int, result: "float | None") -> str:
        guess = self.buttons[choice].textContent
        if result is None:
            return tr("You guessed “{guess}”.", guess=guess)
        facts = {"guess": guess, "result": FORMATS[self.spec["format"]](result)}
        if choice == sum(result > bound for bound in self.spec["bounds"]):
            return tr("You guessed “{guess}”, and it came out at {result}: well called.", **facts)
        return tr("You guessed “{guess}”, and it came out at {result}: a surprise.", **facts)
