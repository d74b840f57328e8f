"""The network, drawn: values go forward along one lane, and the gradient comes back by another."""

from pyscript import window
from pyscript.ffi import to_js

from gibbon.data.classes import CLASSES
from gibbon.lab.formats import confidence, localised, number
from gibbon.lab.messages import class_label, tr
from gibbon_page.dom import draw, erase, find_all, on
from gibbon_page.pieces.piece import Piece
from gibbon_page.surface import Surface

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Event, Values
    from gibbon_page.surface import Cell

    Point = tuple[float, float]

ACROSS = 8  # neurons in a row
FORWARD, BACK = 0, 1


def signed(value: float) -> str:
    return localised(f"{value:+.2f}").replace("-", "−")


class Board:
    """The wires and discs of one layout. Its boxes are [x, y, width, height], from the template."""

    def __init__(self, under: "Element", over: "Element", boxes: "Values") -> None:
        self.under, self.over, self.boxes = under, over, boxes
        self.tall = under.matches(".tall")
        self.pen = 2 if self.tall else 1  # a narrow board has smaller units

    def centre(self, part: str, lane: int, index: int, columns: int, rows: int) -> "Point":
        x, y, width, height = self.boxes[part][lane]
        across, down = (index % columns + 0.5) / columns, (index // columns + 0.5) / rows
        return x + across * width, y + down * height

    def neuron(self, lane: int, index: int) -> "Point":
        return self.centre("neurons", lane, index, ACROSS, ACROSS)

    def score(self, lane: int, index: int) -> "Point":
        count = len(CLASSES)
        return self.centre("scores", lane, index, *((count, 1) if self.tall else (1, count)))

    def wire(self, start: "Point", end: "Point", load: int) -> str:
        (x0, y0), (x1, y1) = start, end
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        bends = (x0, y, x1, y) if self.tall else (x, y0, x, y1)
        path = "M{:.2f} {:.2f}C{:.1f} {:.1f} {:.1f} {:.1f} {:.2f} {:.2f}".format(
            *start + bends + end
        )
        width = (0.05 + abs(load) / 450) * self.pen
        tone = "minus" if load < 0 else "plus"
        return f'<path class="{tone}" d="{path}" stroke-width="{width:.2f}" pathLength="1"/>'

    def dot(self, at: "Point") -> str:
        return f'<circle cx="{at[0]:.2f}" cy="{at[1]:.2f}" r="{0.3 * self.pen:.2f}"/>'

    def wires(self, flow: "Values", back_to: str, only: "int | None" = None) -> str:
        """Four hops, in the order in which they are travelled."""
        hops, side = ["", "", "", ""], flow["picture"].width
        for neuron, pixel, forward, back in flow["pixel_wires"]:
            if only in (None, neuron):
                start = self.centre("pixels", FORWARD, pixel, side, side)
                end = self.centre(back_to, BACK, pixel, side, side)
                hops[0] += self.wire(start, self.neuron(FORWARD, neuron), forward)
                hops[3] += self.wire(self.neuron(BACK, neuron), end, back)
                if only is not None:
                    hops[0] += self.dot(start)
                    hops[3] += self.dot(end)
        for neuron, score, forward, back in flow["score_wires"]:
            if only in (None, neuron):
                hops[1] += self.wire(
                    self.neuron(FORWARD, neuron), self.score(FORWARD, score), forward
                )
                hops[2] += self.wire(self.score(BACK, score), self.neuron(BACK, neuron), back)
        return "".join(f'<g class="wires hop-{hop}">{paths}</g>' for hop, paths in enumerate(hops))

    def discs(self, hop: int, part: str, values: list[float], largest: float) -> str:
        """A ring for each value, and in it a disc whose area is the value's size."""
        lane, rings, discs = hop // 2, "", ""
        place = self.neuron if part == "neurons" else self.score
        radius = 0.42 * min(self.boxes[part][lane][2:]) / (ACROSS if part == "neurons" else 1)
        for index, value in enumerate(values):
            at = 'cx="{:.2f}" cy="{:.2f}"'.format(*place(lane, index))
            rings += f'<circle {at} r="{radius:.2f}"/>'
            if value:
                tone = "value" if lane == FORWARD else "minus" if value < 0 else "plus"
                size = radius * (abs(value) / largest) ** 0.5
                discs += f'<circle class="{tone}" {at} r="{size:.2f}"/>'
        return f'<g class="rings">{rings}</g><g class="discs hop-{hop}">{discs}</g>'

    def paint(self, flow: "Values", back_to: str) -> None:
        markup = self.wires(flow, back_to)
        for hop, key in enumerate(
            ("activations", "confidences", "score_gradient", "neuron_gradient")
        ):
            largest = 1 if key == "confidences" else max(map(abs, flow[key]))
            markup += self.discs(hop, "scores" if hop in (1, 2) else "neurons", flow[key], largest)
        self.under.innerHTML = markup


class Network(Piece):
    def setup(self) -> None:
        find = self.element.querySelector
        self.flow: Values | None = None
        self.back_to: str = self.spec["back_to"]
        self.boards = [
            Board(find(f".under.{name}"), find(f".over.{name}"), self.spec[name])
            for name in ("wide", "tall")
        ]
        self.canvases = find_all(self.element, "canvas")
        self.words = find_all(self.element, "[data-word]")
        self.grids = [Surface(grid, ACROSS, ACROSS) for grid in find_all(self.element, ".grid")]
        self.pointed = -1
        self.in_view = False
        for grid in self.grids:
            self._listen(grid)
        on(self.element.closest(".stage").querySelector(".replay"), "click", lambda _: self.play())
        watcher = window.IntersectionObserver.new(self._moved, to_js({"threshold": 0.5}))
        watcher.observe(self.element)

    def paint(self, value: "Any", values: "Values") -> None:
        if self.flow is not None and self.flow["activations"] == value["activations"]:
            return  # a dial that has nothing to do with the drawing has run the experiment again
        self.flow = value
        for canvas, key in zip(self.canvases, ("picture", "weights", "last_gradient")):
            draw(canvas, value[key])
        for board in self.boards:
            board.paint(value, self.back_to)
        gain = value["amplification"]
        self._write(
            [confidence(share) for share in value["confidences"]]
            + [number(value["loss"]) if value["loss"] >= 0.001 else "<" + number(0.001)]
            + [tr("for “{truth:class}”", truth=value["truth"])]
            + [tr("× {n}", n=gain) if gain > 1 else ""]
            + [signed(gain * slope) for slope in value["score_gradient"]]
        )
        self.pointed = -1
        self.reset()
        self.element.classList.remove("playing")  # out of sight, it waits to be seen
        if self.in_view:
            self.play()

    def clear(self) -> None:
        self.flow = None
        for canvas in self.canvases:
            erase(canvas)
        for board in self.boards:
            board.under.innerHTML = board.over.innerHTML = ""
        self._write([""] * len(self.words))

    def outdate(self) -> None:
        """It holds its own picture, so it stays true while the next result is on its way."""

    def reset(self) -> None:
        if self.flow is not None:
            self.point_at((self.flow["busiest"] % ACROSS, self.flow["busiest"] // ACROSS))

    def rows(self, values: "Values") -> "list[list[object]]":
        flow, classes = values[self.key], [class_label(name) for name in CLASSES]
        neurons, gain = range(1, ACROSS * ACROSS + 1), flow["amplification"]
        columns = [
            (tr("What each of the {n} neurons passes on", n=len(neurons)), neurons, "activations"),
            (tr("Confidence"), classes, "confidences"),
            (tr("Gradient on the scores"), classes, "score_gradient"),
            (tr("Gradient on the neurons"), neurons, "neuron_gradient"),
        ]
        rows = [[label, x, y] for label, xs, key in columns for x, y in zip(xs, flow[key])]
        amplified = tr("Gradient on the scores, × {n}", n=gain)
        rows += [
            [amplified, x, gain * y] for x, y in zip(classes, flow["score_gradient"]) if gain > 1
        ]
        rows.append([tr("Loss"), class_label(flow["truth"]), flow["loss"]])
        return [[self.key] + row for row in rows]

    def play(self) -> None:
        """The style sheet does the animating. Measuring in between makes it start again."""
        self.element.classList.remove("playing")
        self.element.getBoundingClientRect()
        self.element.classList.add("playing")

    def point_at(self, cell: "Cell | None") -> None:
        if cell is None or self.flow is None or cell[1] * ACROSS + cell[0] == self.pointed:
            return
        self.pointed = index = cell[1] * ACROSS + cell[0]
        for grid in self.grids:
            grid.move_to(cell)
        for board in self.boards:
            board.over.innerHTML = board.wires(self.flow, self.back_to, index)
        for box in find_all(self.element, ".weights-box"):
            box.style.setProperty("--tile", f"{index / (ACROSS * ACROSS - 1):.5%}")
        self.element.querySelector(".pointed").textContent = index + 1
        value, slope = self.flow["activations"][index], self.flow["neuron_gradient"][index]
        facts = {"n": index + 1, "value": value, "slope": slope}
        words = (
            tr("Neuron {n} passes on {value}, and gets back a gradient of {slope}.", **facts)
            if value
            else tr("Neuron {n} is silent, so no gradient passes back through it.", **facts)
        )
        self.grids[FORWARD].element.setAttribute("aria-valuenow", index + 1)
        self.grids[FORWARD].element.setAttribute("aria-valuetext", words)

    def _listen(self, grid: Surface) -> None:
        def follow(event: "Event") -> None:
            self.point_at(grid.under(event))

        on(grid.element, "pointerdown", follow)
        on(grid.element, "pointermove", follow)
        on(grid.element, "keydown", lambda event: self.point_at(grid.after_key(event)))

    def _write(self, texts: list[str]) -> None:
        for word in self.words:
            word.textContent = texts[int(word.getAttribute("data-word"))]

    def _moved(self, entries: "Any", _observer: object) -> None:
        self.in_view = list(entries)[-1].intersectionRatio >= 0.5
        if self.in_view and self.flow is not None and not self.element.matches(".playing"):
            self.play()
