"""Settings: controls, links, flags, validation and the docs' tables all come from these.

Each chapter's `settings.py` holds its own. This module also runs in the page, on MicroPython.
"""

import sys

from gibbon.data.classes import CLASSES
from gibbon.errors import SettingError, quoted
from gibbon.lab.formats import typed_number
from gibbon.lab.messages import class_label, tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNITS = {"levels": " grey levels", "degrees": "°", "pixels": " pixels", "hundredths": "%"}


class Setting:
    """One thing a reader can change. A `view` setting never reaches the experiment."""

    kind = ""

    def __init__(self, label: str, default: object, *, view: bool = False) -> None:
        self.name = ""  # filled in by the table
        self.label = label
        self.default = default
        self.view = view

    def allowed(self) -> str:
        """The values it takes, for `--help` and the docs."""
        raise NotImplementedError

    def refusal(self, value: str) -> str:
        raise NotImplementedError

    def read(self, text: str) -> object:
        """The value that `text` spells. Raises ValueError if there is none."""
        raise NotImplementedError

    def text(self, value: object) -> str:
        """The spelling of `value` in a link."""
        return str(value)

    def parse(self, value: object) -> object:
        try:
            return self.read(str(value).strip())
        except ValueError:
            pass
        raise SettingError(self.refusal(quoted(value)))


class Number(Setting):
    """A number in a range: a whole one, unless the control's `step` is a float.

    `unit` names the format that it is read out in.
    """

    kind = "number"

    def __init__(
        self,
        label: str,
        default: float,
        low: float,
        high: float,
        *,
        step: float = 1,
        unit: str = "number",
        view: bool = False,
    ) -> None:
        super().__init__(label, default, view=view)
        self.low = low
        self.high = high
        self.step = step
        self.unit = unit
        self.whole = isinstance(step, int)

    def allowed(self) -> str:
        return f"{self.text(self.low)} to {self.text(self.high)}{UNITS.get(self.unit, '')}"

    def refusal(self, value: str) -> str:
        facts = {
            "name": self.name,
            "low": self.text(self.low),
            "high": self.text(self.high),
            "value": value,
        }
        if self.unit == "levels":
            return tr(
                "{name} must be a whole number from {low} to {high} (grey levels), not {value}",
                **facts,
            )
        if self.whole:
            return tr("{name} must be a whole number from {low} to {high}, not {value}", **facts)
        return tr("{name} must be a number from {low} to {high}, not {value}", **facts)

    def read(self, text: str) -> float:
        number = typed_number(text)
        if not self.low <= number <= self.high or (self.whole and number != int(number)):
            raise ValueError
        return int(number) if self.whole else number

    def text(self, value: object) -> str:
        return str(value) if self.whole else f"{value:.10g}"


class Choice(Setting):
    """One of a few words. `options` maps each word to its label; the first is the default."""

    kind = "choice"

    def __init__(
        self, label: str, options: list[tuple[str, str]], *, default: str = "", view: bool = False
    ) -> None:
        super().__init__(label, default or options[0][0], view=view)
        self.options = options  # pairs, because MicroPython's dicts do not keep their order

    def allowed(self) -> str:
        return ", ".join([word for word, _ in self.options])

    def refusal(self, value: str) -> str:
        return tr(
            "{name} must be one of {words}, not {value}",
            name=self.name,
            words=self.allowed(),
            value=value,
        )

    def read(self, text: str) -> str:
        for word, _ in self.options:
            if word.lower() == text.lower():
                return word
        raise ValueError


class Switch(Setting):
    kind = "switch"

    def allowed(self) -> str:
        return "on, off"

    def refusal(self, value: str) -> str:
        return tr("{name} must be on or off, not {value}", name=self.name, value=value)

    def read(self, text: str) -> bool:
        if text.lower() in ("on", "true", "yes", "1"):
            return True
        if text.lower() in ("off", "false", "no", "0"):
            return False
        raise ValueError

    def text(self, value: object) -> str:
        return "on" if value else "off"


class Text(Setting):
    kind = "text"

    def __init__(self, label: str, default: str, *, longest: int = 200, view: bool = False) -> None:
        super().__init__(label, default, view=view)
        self.longest = longest

    def allowed(self) -> str:
        return f"text of at most {self.longest} characters"

    def refusal(self, value: str) -> str:
        return tr(
            "{name} must be at most {n} characters long, not {value}",
            name=self.name,
            n=self.longest,
            value=value,
        )

    def read(self, text: str) -> str:
        if len(text) > self.longest:
            raise ValueError
        return text


def grey_levels(default: int, high: int = 64, *, low: int = 0, label: str = "") -> Number:
    """An ε dial. Pictures are 8-bit, so a budget is a whole number of grey levels."""
    return Number(label or tr("Nudge size ε"), default, low, high, unit="levels")


CLASS_OPTIONS = [(name, class_label(name)) for name in CLASSES]
PLAIN, HARDENED, TWIN = (
    ("plain", tr("yours")),
    ("hardened", tr("hardened")),
    ("twin", tr("its twin")),
)
# These decide which pictures and networks exist, so every chapter has them.
SHARED: dict[str, Setting] = {
    "seed": Number(tr("Seed"), 1, 0, 4_294_967_295),
    "whitening": Switch(tr("Whitening"), True),
}
_tables: "dict[str, dict[str, Any]]" = {}


def settings_of(chapter: str) -> "dict[str, Any]":
    """The shared settings, and the chapter's own."""
    if chapter not in _tables:
        module = f"gibbon.chapters.{chapter}.settings"
        __import__(module)  # MicroPython has no importlib
        _tables[chapter] = dict(SHARED, **sys.modules[module].SETTINGS)
        for name, setting in _tables[chapter].items():
            setting.name = name
    return _tables[chapter]


def downloads_of(chapter: str) -> tuple[str, ...]:
    """The files from outside the package that the chapter's experiment reads."""
    settings_of(chapter)
    return getattr(sys.modules[f"gibbon.chapters.{chapter}.settings"], "DOWNLOADS", ())


def experiment_settings(chapter: str) -> dict[str, Setting]:
    """Those that reach the chapter's experiment."""
    return {name: setting for name, setting in settings_of(chapter).items() if not setting.view}


def settle(chapter: str, given: dict[str, object]) -> dict[str, object]:
    """Check the `given` values, and give every other setting its default."""
    table = experiment_settings(chapter)
    for name in given:
        if name not in table:
            raise SettingError(
                f"{chapter} has no setting {quoted(name)}; it has {', '.join(table)}"
            )
    return {
        name: setting.parse(given[name]) if name in given else setting.default
        for name, setting in table.items()
    }
