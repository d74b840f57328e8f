"""Three real networks answer side by side. Each answer is coloured and stamped."""

from gibbon_page.engine import LESSON, Engine
from gibbon_page.real.photo_files import save
from gibbon_page.real.photo_widget import PhotoWidget, tone_of
from gibbon_page.real.target_box import TargetBox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Values

FINISHED_BY = {"varied": "sentence", "both": "aim_sentence"}  # a picture, and what comes after it


class Surrogate(PhotoWidget):
    def setup(self) -> None:
        super().setup()
        self.target = TargetBox(self, "gibbon")
        self.cells = [
            (cell, cell.getAttribute("data-trial"), cell.getAttribute("data-network"))
            for cell in self.find_all(".answer")
        ]

    def opener(self) -> Engine:
        return LESSON  # three networks leave their own worker no room for a panorama

    def run(self) -> None:
        self.target.sending()
        self.withhold_pictures()
        super().run()

    def forget(self) -> None:
        super().forget()
        self.withhold_pictures()

    def changed(self, names: list[str]) -> None:
        if "target" in names:
            self.target.withdraw()
        super().changed(names)

    def on_progress(self, fraction: float, label: str, partial: "Values | None") -> None:
        if not self.target.refused(partial):
            super().on_progress(fraction, label, partial)

    def show(self, values: "Values") -> None:
        if "wanted" in values:
            self.target.accepted()
        for cell, key, network in self.cells:
            if key in values:
                answer = values[key] and values[key]["answers"][network]
                for tone in ("fooled", "other", "right"):
                    cell.classList.toggle(f"tone-{tone}", bool(answer) and tone == tone_of(answer))
                cell.toggleAttribute("data-surrogate", bool(answer and answer["surrogate"]))
        super().show(values)
        for key, last in FINISHED_BY.items():
            if last in values:
                self.find(f"button[value={key}]").disabled = not self.values.get(key)

    def withhold_pictures(self) -> None:
        for button in self.find_all("[data-action=download]"):
            button.disabled = True

    def do_reset(self, button: "Element") -> None:
        self.target.withdraw()
        super().do_reset(button)

    def do_download(self, button: "Element") -> None:
        picture = self.values[button.value]["picture"]
        self.attempt(save(self.engine(), picture, f"surrogate-{button.value}.png"))
