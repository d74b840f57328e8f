"""Code can change anything in the interpreter that runs it. So `attempt` needs a new interpreter
each time, and `run` marks in another, which is given nothing but the returned array.
"""

from copy import deepcopy
from typing import Any, NamedTuple, TypedDict

from gibbon.arrays import Array, Picture, Shape
from gibbon.chapters.code.marking import Check, Exam, Outcome, as_array, marked, pass_mark_for
from gibbon.chapters.code.program import Fault, Program
from gibbon.chapters.code.table import EXERCISES
from gibbon.chapters.code.toolbox import MOST_SHOWN, belongings, drawn, toolbox
from gibbon.lab.messages import tr
from gibbon.lab.progress import Progress
from gibbon.lab.reporting import Verdict
from gibbon.lab.shared import Lab, lab_for
from gibbon.steps import Steps


class Result(TypedDict, total=False):
    model: float  # the model answer's score
    noise: float
    pass_mark: float
    count: int
    epsilon: int
    examples: list[Verdict]  # of the reader's answer, or else of the model answer
    nudges: list[Picture]
    # These are None unless there is an array to mark:
    passed: bool | None
    score: float | None
    checks: list[Check] | None


class Attempt(TypedDict):
    returned: Array | None  # None if there was a fault
    output: str
    shown: list[Picture]
    fault: Fault | None


class Paper(NamedTuple):
    """All of an exam that the interpreter which runs a reader's code needs."""

    function: str
    given: tuple[object, ...]
    shape: Shape

    def answered_by(self, names: dict[str, Any]) -> Array:
        if not callable(function := names.get(self.function)):
            raise NameError(tr("there is no function called {name} to mark", name=self.function))
        return as_array(function(*deepcopy(self.given)), self.shape, self.function)


def exam_lab(seed: int) -> Lab:
    return lab_for(seed, True)  # the budgets are chosen to suit the whitened network


def exam_for(seed: int, exercise: str) -> Steps[Exam]:
    lab, task = exam_lab(seed), EXERCISES[exercise]
    return lab.remember(("code: exam", exercise), lambda: task.exam(lab, task.epsilon))


def paper_for(seed: int, exercise: str) -> Steps[Paper]:
    exam = yield from exam_for(seed, exercise)
    return Paper(EXERCISES[exercise].function, exam.given, exam.shape)


def standards(seed: int, exercise: str) -> Steps[tuple[Outcome, Outcome]]:
    """How the model answer does, and how the control does."""

    def judge_both() -> Steps[tuple[Outcome, Outcome]]:
        exam = yield from exam_for(seed, exercise)
        return exam.judge((yield from exam.answer())), exam.judge((yield from exam.noise()))

    return exam_lab(seed).remember(("code: standards", exercise), judge_both)


def sit(paper: Paper, owned: dict[str, object], source: bytes) -> Steps[Attempt]:
    """Run a reader's code, then call its function."""
    sheet: list[Picture] = []

    def show(pictures: Array) -> None:
        sheet.extend(drawn(pictures)[: MOST_SHOWN - len(sheet)])

    program = Program(source, toolbox(owned, show))
    yield Progress(1, tr("Running your code"), {"started": True})
    yield from program.run()
    returned = None
    if not program.fault:
        with program.watched():
            returned = paper.answered_by(program.names)
    output = program.output.getvalue()
    return Attempt(returned=returned, output=output, shown=sheet, fault=program.fault)


def attempt(seed: int, *, exercise: str, source: bytes) -> Steps[Attempt]:
    paper = yield from paper_for(seed, exercise)
    owned = yield from belongings(exam_lab(seed), hardened=b"hardened" in source)
    return (yield from sit(paper, owned, source))


def run(lab: Lab, *, exercise: str, returned: Array | None = None) -> Steps[Result]:
    """What the model answer achieves, and the mark of what a reader's function `returned`."""
    task, exam = EXERCISES[exercise], (yield from exam_for(lab.seed, exercise))
    best, noise = yield from standards(lab.seed, exercise)
    pass_mark, mark = pass_mark_for(best.score), None
    if returned is not None:
        mark = marked(exam, as_array(returned, exam.shape, task.function), pass_mark)
    return Result(
        model=best.score,
        noise=noise.score,
        pass_mark=pass_mark,
        count=exam.cases,
        epsilon=task.epsilon,
        **(mark.outcome if mark else best).gallery,
        passed=mark.passed if mark else None,
        score=mark.outcome.score if mark else None,
        checks=mark.checks if mark else None,
    )
