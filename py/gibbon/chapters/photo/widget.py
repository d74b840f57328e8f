"""A real network and the reader's own photograph, in a worker of their own."""

from gibbon.chapters.photo.settings import STURDY_EPSILON
from gibbon.chapters.photo.widget_magnifier import Magnifier
from gibbon.lab.messages import tr
from gibbon_page.real.photo_files import save
from gibbon_page.real.photo_widget import PhotoWidget, tone_of
from gibbon_page.real.target_box import TargetBox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Values

STAMPS = {"fooled": tr("Fooled"), "other": tr("Confused"), "right": tr("Not fooled")}
WEAR_ROWS = ("worn_original", "worn_attacked", "worn_sturdy")
WEAR_DIALS = ("jpeg", "turn", "crop", "blur")
WEAR_KEYS = WEAR_ROWS + ("worn_pictures", "stamps", "wear_sentence", "rebuilding")


class Photo(PhotoWidget):
    def setup(self) -> None:
        super().setup()
        self.attack_over = False
        self.step_zero: Values = {}
        self.target = TargetBox(self, "gibbon")
        self.magnifier = Magnifier(self.find(".lens-map"), self.magnify)

    def run(self) -> None:
        self.attack_over = False
        self.target.sending()
        super().run()

    def affects(self, setting: str, key: str) -> bool:
        return setting not in WEAR_DIALS or key in WEAR_KEYS

    def forget(self) -> None:
        super().forget()
        self.step_zero = {}

    def changed(self, names: list[str]) -> None:
        if "target" in names:
            self.target.withdraw()
        if "target" in names or "position" in names:
            self.step_zero = {}
        too_small_to_last = self.settings["epsilon"] < STURDY_EPSILON
        if names == ["sturdy"] and self.settings["sturdy"] and too_small_to_last:
            self.change(epsilon=STURDY_EPSILON)
        else:
            super().changed(names)
            if self.step_zero and self.state == "running" and names in (["epsilon"], ["steps"]):
                self.show_step_zero()

    def show_step_zero(self) -> None:
        """Every attack starts from the photo itself, so this need not wait for a busy worker."""
        steps = list(range(self.settings["steps"] + 1))
        self.show(dict(self.step_zero, epsilon=self.settings["epsilon"], curve_steps=steps))

    def on_progress(self, fraction: float, label: str, partial: "Values | None") -> None:
        if partial and "before" in partial and len(partial["curve_before"]) == 1:
            self.step_zero = self.step_zero if self._behind else partial
        if not self.target.refused(partial):
            super().on_progress(fraction, label, partial)

    def show(self, values: "Values") -> None:
        if "before" in values:
            self.target.accepted()
            names = (values["before"], values["target"])
            for label, name in zip(self.find_all(".line-label"), names):
                label.textContent = name
        self.attack_over |= "sentence" in values
        for row in WEAR_ROWS:
            if row in values:
                self.colour_answers(row, values[row])
        if "worn_attacked" in values:
            shown = values.get("worn_sturdy") or values["worn_attacked"]
            values["worn_pictures"] = [trial["picture"] for trial in shown]
            values["stamps"] = [STAMPS[tone_of(trial)] for trial in shown]
            self.colour_answers("worn", shown)
        super().show(values)
        if "attacked" in values:
            self.magnify()

    def colour_answers(self, row: str, trials: "list[Values] | None") -> None:
        for cell, trial in zip(self.find_all(f"[data-row={row}]"), trials or []):
            cell.className = f"tone-{tone_of(trial)}"

    def magnify(self) -> None:
        if "attacked" in self.values:
            before, after = (
                self.magnifier.view(self.values[key]) for key in ("original", "attacked")
            )
            moves = [new - old for old, new in zip(before["colours"], after["colours"])]
            after["moves"] = [f"{move:+d}".replace("-", "−") if move else "±0" for move in moves]
            super().show({"lens_before": before, "lens_after": after})

    def do_reset(self, button: "Element") -> None:
        self.target.withdraw()
        super().do_reset(button)

    def do_download(self, _button: "Element") -> None:
        self.download(self.values)

    def do_download_sturdy(self, _button: "Element") -> None:
        self.download(self.values["sturdy"])

    def download(self, outcome: "Values") -> None:
        self.attempt(save(self.engine(), outcome["attacked"], f"{outcome['after']}.png"))

    def set_state(self, state: str, message: str = "", button: str = "") -> None:
        super().set_state(state, message, button)
        if state != "running":
            self.show({"rebuilding": None})
        # Stopping the rebuild leaves the plain attack whole.
        self.find("[data-action=download]").disabled = state == "running" or not self.attack_over
        rebuilt = state == "done" and self.values["sturdy"]
        self.find("[data-action=download_sturdy]").disabled = not rebuilt
