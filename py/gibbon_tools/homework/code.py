"""Each exercise's starter code and answer."""

from gibbon_tools.site import CHAPTERS

FOLDER = CHAPTERS / "code" / "exercises"


def starter(exercise: str) -> str:
    return (FOLDER / f"{exercise}.starter.txt").read_text(encoding="utf-8")


def answer(exercise: str) -> str:
    return (FOLDER / f"{exercise}.answer.txt").read_text(encoding="utf-8")
