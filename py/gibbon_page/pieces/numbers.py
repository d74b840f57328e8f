"""Numbers and words: inline values, headline numbers, bars and a network's confidences."""

from gibbon.data.classes import CLASSES
from gibbon.lab.formats import confidence
from gibbon.lab.messages import FORMATS, class_label, tr
from gibbon_page.dom import Spot, spots
from gibbon_page.pieces.piece import Piece, look_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Values

LABELS = [class_label(name) for name in CLASSES]
FOR_IDENTIFIERS = ("class", "yes_no")  # any other format leaves a text as it is


class Text(Piece):
    def paint(self, value: "Any", values: "Values") -> None:
        style = self.spec["format"]
        as_text = isinstance(value, str) and style not in FOR_IDENTIFIERS
        self.element.textContent = value if as_text else FORMATS[style](value)

    def clear(self) -> None:
        self.element.textContent = ""

    def rows(self, values: "Values") -> "list[list[object]]":
        return [[self.key, self.label(), "", look_up(values, self.key)]]


class Output(Text):
    """A headline: it also holds its value unrounded."""

    def paint(self, value: "Any", values: "Values") -> None:
        super().paint(value, values)
        self.element.setAttribute("data-value", value)

    def clear(self) -> None:
        super().clear()
        self.element.removeAttribute("data-value")


class Bar(Piece):
    def setup(self) -> None:
        self.top = float(self.element.closest(".bars").getAttribute("data-top"))

    def paint(self, value: "Any", values: "Values") -> None:
        self.element.setAttribute("style", f"--share:{min(max(value / self.top, 0), 1):.4f}")

    def clear(self) -> None:
        self.paint(0, {})


class Answers(Piece):
    """A network's answers: shares in class order, or [name, share] pairs."""

    def answers(self, value: "Any") -> "tuple[Any, ...]":
        """The names, what a reader calls them, and their shares."""
        if type(value[0]) is not list:
            return CLASSES, LABELS, value
        names, shares = zip(*value)
        return names, names, shares

    def tone(self, winner: str, values: "Values") -> str:
        truth = look_up(values, self.spec["keys"][1])
        if truth is None:
            return "tone-plain"
        return "tone-right" if winner == truth else "tone-fooled"

    def rows(self, values: "Values") -> "list[list[object]]":
        _, labels, shares = self.answers(look_up(values, self.key))
        subject = self.label()
        return [[self.key, label, subject, share] for label, share in zip(labels, shares)]


class Verdict(Answers):
    def setup(self) -> None:
        self.whole = Spot(self.element)
        self.name, self.share = spots(self.element, "span")
        self.answer = ""

    def paint(self, value: "Any", values: "Values") -> None:
        names, labels, shares = self.answers(value)
        best = shares.index(max(shares))
        self.whole.set("className", "verdict " + self.tone(names[best], values))
        if self.answer != labels[best]:
            self.answer = labels[best]
            self.name.set("textContent", tr("“{answer}”", answer=self.answer))
        self.share.set("textContent", tr("{sure:confidence} sure", sure=shares[best]))

    def clear(self) -> None:
        self.answer = ""
        self.name.set("textContent", "")
        self.share.set("textContent", "")


class Confidences(Answers):
    def setup(self) -> None:
        self.lines = [(line, spots(line.element, "span")) for line in spots(self.element, "div")]

    def paint(self, value: "Any", values: "Values") -> None:
        names, labels, shares = self.answers(value)
        best = shares.index(max(shares))
        for index, share in enumerate(shares[: len(self.lines)]):
            tone = self.tone(names[best], values) if index == best else ""
            self._write(index, labels[index], share, confidence(share), tone)

    def clear(self) -> None:
        for index in range(len(self.lines)):
            self._write(index, "", 0, "", "")

    def _write(self, index: int, name: str, share: float, words: str, tone: str) -> None:
        line, (name_cell, track, value_cell) = self.lines[index]
        line.set("className", tone)
        name_cell.set("textContent", name)
        track.set("style", f"--share:{share:.4f}")
        value_cell.set("textContent", words)
