"""Everything that a link holds: the seed, the settings, the chosen chapters and presenter mode."""

from gibbon.errors import SettingError, quoted
from gibbon.lab.messages import tr
from gibbon.lab.settings import Switch, settings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gibbon_page.dom import Values

SHARED_KEYS = {"seed": "seed", "whitening": "train.whitening"}
PRESENT = Switch(tr("Presenter mode"), False)
PRESENT.name = "present"
# The last two lack their chapter.
PLAIN_KEYS = ["chapters", "embed", "present", "whitening", "epsilon"]


def key_of(chapter: str, name: str) -> str:
    return SHARED_KEYS.get(name, f"{chapter}.{name}")


def slips(word: str) -> set[str]:
    """Two words that share one of these are a slip of the finger apart."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def any_of(words: list[str]) -> str:
    text = words[0]
    for word in words[1:]:
        text = tr("{one} or {another}", one=text, another=word)
    return text


class Link:
    """The page's state. Controls write to it; widgets and the address bar follow it."""

    def __init__(self, all_chapters: list[str], on_this_page: "list[str] | None" = None) -> None:
        self.all_chapters = all_chapters
        self.chapters = self.on_this_page = on_this_page or all_chapters
        self.presenting = False
        self._settings = {
            key_of(chapter, name): setting
            for chapter in all_chapters
            for name, setting in settings_of(chapter).items()
        }
        self._values = {key: setting.default for key, setting in self._settings.items()}
        self._saved: list[str] = []  # the keys that a saved copy opens with
        self._private: list[str] = []  # the keys that no address may hold
        self._watchers: list[Callable[[str, list[str]], object]] = []

    def read(self, parameters: list[tuple[str, str]]) -> list[str]:
        """Apply the parameters that make sense, and return a complaint for each mangled one."""
        complaints = []
        for key, text in parameters:
            try:
                self._read_parameter(key.strip().lower(), text)
            except SettingError as error:
                complaints.append(
                    tr("{subject}: {problem}", subject=quoted(key), problem=str(error))
                )
        return complaints

    def read_saved(self, parameters: list[tuple[str, str]]) -> None:
        """Start from a saved copy's choices. Its address must then name them to undo them."""
        self.read(parameters)
        self._saved = [key for key, _ in parameters]

    def _read_parameter(self, key: str, text: str) -> None:
        if key in self._settings:
            self._values[key] = self._settings[key].parse(text)
        elif key == "present":
            self.presenting = bool(PRESENT.parse(text))
        elif key == "chapters":
            names = [name.strip().lower() for name in text.split(",")]
            known = [name for name in self.all_chapters if name in names]
            self.chapters = known or self.on_this_page
            unknown = [quoted(name) for name in names if name not in known]
            if unknown:
                raise SettingError(tr("there is no chapter called {name}", name=any_of(unknown)))
        elif key != "embed" and self._meant_for_us(key):  # static/js/page/first.js reads that one
            raise SettingError(tr("there is no such setting"))

    def _meant_for_us(self, key: str) -> bool:
        """Mail, social sites and school portals add parameters of their own."""
        key = key.split("amp;")[-1]  # an "&" that was escaped once too often
        chapter, dot, name = key.partition(".")
        known = any(name in settings_of(each) for each in self.all_chapters)
        if dot and (known or chapter in self.all_chapters):
            return True
        alike = [ours for ours in list(self._settings) + PLAIN_KEYS if ours[0] == key[:1]]
        return any(abs(len(ours) - len(key)) < 2 and slips(ours) & slips(key) for ours in alike)

    def choices(self) -> list[tuple[str, str]]:
        """The settings and chapters that differ from their defaults."""
        choices = [
            (key, self._settings[key].text(value))
            for key, value in sorted(self._values.items())
            if value != self._settings[key].default or key in self._saved
            if key not in self._private
        ]
        if self.chapters and (self.chapters != self.on_this_page or "chapters" in self._saved):
            choices.append(("chapters", ",".join(self.chapters)))
        return choices

    def parameters(self) -> list[tuple[str, str]]:
        """The seed, the other choices, and presenter mode."""
        parameters = [("seed", str(self._values["seed"]))]
        parameters += [choice for choice in self.choices() if choice[0] != "seed"]
        if self.presenting:
            parameters.append(("present", "1"))
        return parameters

    def values(self, chapter: str) -> "Values":
        return {name: self.value(chapter, name) for name in settings_of(chapter)}

    def value(self, chapter: str, name: str) -> "Any":
        return self._values[key_of(chapter, name)]

    def change(self, chapter: str, values: "Values") -> None:
        """Set some of a chapter's settings: all of them or, on a `SettingError`, none."""
        keys = {name: key_of(chapter, name) for name in values}
        parsed = {name: self._settings[keys[name]].parse(value) for name, value in values.items()}
        names = [name for name in parsed if parsed[name] != self._values[keys[name]]]
        for name in names:
            self._values[keys[name]] = parsed[name]
        if names:
            self._tell(chapter, names)

    def confine(self, chapters: list[str]) -> None:
        """An embedded figure and the pupils' route show these, whatever the address says."""
        self.chapters = self.on_this_page = chapters
        self.presenting = False
        self._saved = [key for key in self._saved if key != "chapters"]

    def keep_private(self) -> None:
        """On the pupils' route, settings are answers, which a link must not pass on."""
        self._private = [key for key in self._settings if key not in SHARED_KEYS.values()]
        for key in self._private:
            self._values[key] = self._settings[key].default

    def choose_chapters(self, chapters: list[str]) -> None:
        self.chapters = chapters
        self._tell("", ["chapters"])

    def show_chapter(self, chapter: str) -> None:
        if chapter not in self.chapters:
            wanted = self.chapters + [chapter]
            self.choose_chapters([name for name in self.all_chapters if name in wanted])

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self._tell("", ["present"])

    def watch(self, watcher: "Callable[[str, list[str]], object]") -> None:
        """After each change, call `watcher` with the chapter it came from and the names changed."""
        self._watchers.append(watcher)

    def _tell(self, chapter: str, names: list[str]) -> None:
        for watcher in self._watchers:
            watcher(chapter, names)
