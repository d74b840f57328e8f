"""The hand-in: one Python file with a student's name and code, which also runs and marks itself.

The page writes and reads it on MicroPython, and `gibbon mark` reads it on CPython.
"""

from gibbon.errors import InputError
from gibbon.lab.messages import tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

HEADING = "# gibbon-hand-in version "
VERSION = "1"
NAME, SECTION = "# name:", "# %% exercise "
SETUP = ["from gibbon.homework import Homework", "homework = Homework(globals())"]
MOST_SECTIONS = 100


def check_line(exercise: str) -> str:
    return f'homework.check("{exercise}")'


def is_like_section(line: str) -> bool:
    """Such a line of a student's own is written with one more #."""
    return line.startswith("#") and ("#" + line.lstrip("#")).startswith(SECTION)


def written(name: str, codes: list[tuple[str, str]]) -> str:
    # Python would take a name on the second line for an encoding, if it read "coding: x".
    lines = [HEADING + VERSION, "#", NAME + " " + " ".join(name.split()), SETUP[0], "", SETUP[1]]
    for exercise, code in codes:
        lines += ["", SECTION + exercise]
        lines += ["#" * is_like_section(line) + line for line in code.split("\n")]
        lines.append(check_line(exercise))
    return "\n".join(lines) + "\n"


def read(text: str) -> tuple[str, list[tuple[str, str]]] | None:
    """The name, and each exercise with its code. None if this is no hand-in."""
    head: list[str] = []
    sections: list[tuple[str, list[str]]] = []
    for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n"):
        if line.startswith(SECTION):
            sections.append((line[len(SECTION) :].strip(), []))
        else:
            (sections[-1][1] if sections else head).append(line[is_like_section(line) :])
    versions = [line[len(HEADING) :].strip() for line in head if line.startswith(HEADING)]
    if not versions:
        return None
    if versions[0] != VERSION:
        raise InputError(tr("This hand-in was written by a newer release."))
    names = [line[len(NAME) :].strip() for line in head if line.startswith(NAME)]
    # An import that was added at the top, in an editor, belongs to every exercise.
    shared = [line for line in head if line.strip() and line[0] != "#" and line not in SETUP]
    codes = []
    for exercise, lines in sections[:MOST_SECTIONS]:
        ends = [at for at, line in enumerate(lines) if line.rstrip() == check_line(exercise)]
        codes.append((exercise, "\n".join(shared + (lines[: ends[-1]] if ends else lines))))
    return names[0] if names else "", codes


def exercise_named_in(file_name: str, exercises: "Iterable[str]") -> str | None:
    """A file of bare code says which exercise it answers only by its name: `attack-steps.py`."""
    for part in reversed(file_name.lower().split("attack-")[1:]):
        for exercise in exercises:
            if part.startswith(exercise) and not part[len(exercise) :][:1].isalpha():
                return exercise
    return None
