"""Five networks' verdicts on the same pictures."""

from gibbon.lab.messages import tr
from gibbon_page.widget import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Values


class Transfer(Widget):
    def affects(self, setting: str, key: str) -> bool:
        return not key.startswith("curve_")

    def show(self, values: "Values") -> None:
        if "epsilon" in values:
            values["added"] = (
                tr("Each has random noise added, ±{n} of 255.", n=values["epsilon"])
                if self.settings["noise"]
                else tr("Each has A’s nudge added, ±{n} of 255.", n=values["epsilon"])
            )
        super().show(values)

    def do_another(self, _button: "Element") -> None:
        self.advance("sample")
