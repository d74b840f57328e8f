"""The code lab's exercises in a notebook or a script, marked as the page marks them.

>>> homework = Homework(globals())  # defines slope, plain, studied and the rest
>>> def attack(network, pictures, labels, epsilon): ...
>>> homework.check("fgsm")
"""

import builtins
from typing import Any

from gibbon import chapters
from gibbon.api.inputs import argument
from gibbon.api.notebook import Sheet
from gibbon.arrays import Array
from gibbon.chapters.code.experiment import exam_lab, paper_for
from gibbon.chapters.code.settings import SETTINGS
from gibbon.chapters.code.toolbox import belongings, drawn, toolbox
from gibbon.lab.settings import SHARED
from gibbon.steps import finish


def show(pictures: Array) -> None:
    display = getattr(builtins, "display", print)  # which a notebook provides
    display(Sheet([[(picture, str(row)) for row, picture in enumerate(drawn(pictures))]]))


class Homework:
    """Puts the code lab's names among `names`, where `check` looks for the student's functions."""

    def __init__(self, names: dict[str, Any], *, seed: int = 1) -> None:
        self.names, self.seed = names, argument("seed", SHARED["seed"], seed)
        self.passed: dict[str, bool] = {}  # at each exercise's latest check
        names.update(toolbox(finish(belongings(exam_lab(self.seed), hardened=True)), show))

    def check(self, exercise: str) -> None:
        """Call the exercise's function as it is now defined, and print its mark."""
        exercise = argument("exercise", SETTINGS["exercise"], exercise)
        self.passed[exercise] = False
        returned = finish(paper_for(self.seed, exercise)).answered_by(self.names)
        settings = {"seed": self.seed, "exercise": exercise}
        result = finish(chapters.start("code", settings, returned=returned))
        self.passed[exercise] = result["passed"]
        print(f"{exercise}: {result['sentence']}")
