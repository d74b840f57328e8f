"""The two attackers' walks arrive whole, and a dial picks the step to show."""

from gibbon_page.widget import Widget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Values

PRICE = ("trained_clean", "curve_trained", "price_sentence")


class Defences(Widget):
    def affects(self, setting: str, key: str) -> bool:
        if setting == "training_epsilon":
            return key in PRICE
        return key not in PRICE and not key.startswith("curve_")

    def show(self, values: "Values") -> None:
        known, strides = dict(self.values, **values), self.settings["strides"]
        if "naive_walk" in known and ("naive_walk" in values or "settings" in values):
            values["naive_ball"] = known["naive_walk"][strides]
            values["bpda_ball"] = known["bpda_walk"][strides]
        super().show(values)

    def do_stride(self, _button: "Element") -> None:
        self.advance("strides")
