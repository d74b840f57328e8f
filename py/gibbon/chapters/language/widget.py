"""The search, step by step: as it runs, when it comes into view, and under a scrubber."""

from gibbon.lab.messages import tr
from gibbon_page.dom import make, spots
from gibbon_page.pieces.piece import Piece
from gibbon_page.playback import Playback
from gibbon_page.real.widget import RealWidget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gibbon_page.dom import Element, Values

SECONDS_A_STEP, LONGEST_PLAY = 0.7, 8
SHORTEST_AXIS = 5  # steps
UTMOST_SURPRISE = 20  # which fills a token's bar


class Tokens(Piece):
    """A text cut into its tokens, each under a bar as tall as its surprise."""

    def paint(self, value: "Any", values: "Values") -> None:
        self.clear()
        for token, surprise in zip(value["tokens"], value["surprises"]):
            share = min(surprise / UTMOST_SURPRISE, 1)
            make("span", text=token, parent=self.element).style = f"--share:{share:.3f}"

    def clear(self) -> None:
        self.element.textContent = ""

    def rows(self, values: "Values") -> "list[list[object]]":
        reading, label = values[self.key], self.label()
        return [[self.key, label, x, y] for x, y in zip(reading["tokens"], reading["surprises"])]


class Language(RealWidget):
    def setup(self) -> None:
        super().setup()
        self.pieces += [Tokens(element) for element in self.find_all(".tokens")]
        self.places = spots(self.section, ".suffix > *")
        self.ranks = spots(self.section, ".shortlist li")
        swaps, shortlists = self.find_all(".player input")
        self.swaps = Playback(swaps, self.show_step, LONGEST_PLAY)
        self.swaps.watch(self.find(".swapping"))
        self.shortlists = Playback(shortlists, self.show_shortlist, LONGEST_PLAY)
        self.frames: list[Values] = []
        for field in self.find_all("input[type=text]"):
            field.lang = "en"

    def run(self) -> None:
        self.unload()
        super().run()

    def forget(self) -> None:
        self.unload()
        super().forget()

    def unload(self) -> None:
        self.frames = []
        self.swaps.unload()
        self.shortlists.unload()
        self.mark(None, None)

    def show(self, values: "Values") -> None:
        if "curve" in values:
            values["step_numbers"] = list(range(max(len(values["curve"]), SHORTEST_AXIS + 1)))
        super().show(values)
        if values.get("frames", self.frames) != self.frames:
            self.frames = values["frames"]
            self.swaps.seconds = min(SECONDS_A_STEP * len(self.frames), LONGEST_PLAY)
            for playback, count in (
                (self.swaps, len(self.frames)),
                (self.shortlists, len(self.frames) - 1),
            ):
                follow(playback, count)

    def show_step(self, step: int) -> None:
        frame = self.frames[step]
        self.show(
            {
                "frame": frame,
                "climbed": self.values["curve"][: step + 1],
                "rivalled": self.values["rival_curve"][: step + 1],
            }
        )
        for place, spot in enumerate(self.places):
            spot.set("className", "swapped" if place == frame["place"] else "")
        self.find(".swapping").classList.toggle("fooled", self.is_fooled(step))

    def is_fooled(self, step: int) -> bool:
        return bool(self.values["curve"][step] > self.values["rival_curve"][step])

    def show_shortlist(self, index: int) -> None:
        """The tries that lead from frame `index` to the next."""
        frame, chance = self.frames[index + 1], self.values["curve"][index]
        gains = [each["probability"] / chance for each in frame["tries"]]
        old, top = self.frames[index]["words"][frame["place"]], max(max(gains), 1)
        best = gains.index(max(gains))
        if gains[best] > 1:
            words = tr(
                "The best swap was “{word}”, number {rank} on the gradient’s list. It is kept.",
                word=frame["tries"][best]["word"],
                rank=best + 1,
            )
        else:
            words = tr("None of these helped, so “{word}” stays.", word=old)
        tries = [
            {"word": each["word"], "length": gain / top, "gain": round(gain, 2)}
            for each, gain in zip(frame["tries"], gains)
        ]
        self.show({"look": {"step": index + 1, "old": old, "tries": tries, "sentence": words}})
        self.shortlists.scrubber.setAttribute("aria-valuetext", index + 1)
        self.mark(best if gains[best] > 1 else None, 1 / top)

    def mark(self, kept: "int | None", before: "float | None") -> None:
        """Colour the swap that is kept, and draw the line at the chance before it."""
        for rank, spot in enumerate(self.ranks):
            spot.set("className", "tone-fooled" if rank == kept else "")
        bars = self.find(".shortlist")
        bars.classList.toggle("marked", before is not None)
        bars.style = f"--mark:{before or 0:.4f}"

    def table(self) -> "list[list[object]]":
        self.swaps.stop_at(self.swaps.frames - 1)  # the whole climb, wherever it had got to
        return super().table()

    def do_replay(self, _button: "Element") -> None:
        self.swaps.play()

    def do_another(self, _button: "Element") -> None:
        self.advance("start")


def follow(playback: Playback, frames: int) -> None:
    """Make room for more frames, and go to the newest unless the reader is looking at another."""
    if not playback.frames:
        playback.scrubbed = False
    playback.frames, playback.scrubber.max = frames, max(frames - 1, 0)
    playback.stop_at(int(playback.scrubber.value) if playback.scrubbed else frames - 1)
