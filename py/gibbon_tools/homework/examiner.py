"""Marks code. It runs in a sandbox, which is never told the seed, and is scored here."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np

from gibbon.arrays import Array
from gibbon.chapters.code.experiment import exam_for, exam_lab, paper_for, standards
from gibbon.chapters.code.marking import as_array, marked, pass_mark_for
from gibbon.chapters.code.sentences import feat
from gibbon.chapters.code.toolbox import Questions, belongings
from gibbon.data.cartoons import PIXELS
from gibbon.errors import InputError
from gibbon.steps import finish
from gibbon_tools.errors import UserError
from gibbon_tools.homework.sandbox import Sandbox, StoppedError, runtime

# Every attack and defence of the library's goes through one of these, and `slope` through none.
SHORTCUTS = [
    "attacks.black_box:random_search",
    "attacks.bpda:StraightThrough.forward",
    "attacks.fgsm:fgsm",
    "attacks.gradient:gradient_ascent",
    "attacks.min_norm:boundary_steps",
    "attacks.min_norm:l2_path",
    "attacks.min_norm:linf_path",
    "attacks.norms:l2_step",
    "attacks.norms:linf_step",
    "defences.interval_bounds:IntervalDense.forward",
]
BACKWARD = "nn.layers:Dense.backward"  # a shortcut only where the gradient is to be found by hand

Code = str | list[str]  # a program, or a notebook's cells


class Verdict(NamedTuple):
    passed: bool
    score: float | None
    note: str


class Examiner:
    """Everything that depends on the seed is made here, once. Threads then only read it."""

    def __init__(self, seed: int, exercises: set[str], seconds: float) -> None:
        self.seconds = seconds
        self.exams = {name: finish(exam_for(seed, name)) for name in exercises}
        self.papers = {name: finish(paper_for(seed, name)) for name in exercises}
        self.pass_marks = {
            name: pass_mark_for(finish(standards(seed, name))[0].score) for name in exercises
        }
        if exercises:  # a pile of slips needs no Python
            self.runtime, self.owned = runtime(), finish(belongings(exam_lab(seed), hardened=True))
        self.open: set[Sandbox] = set()
        self.dismissed = False

    def mark(self, work: list[tuple[str, Code]]) -> list[Verdict]:
        """One student's exercises share a sandbox, until one of them goes wrong."""
        verdicts, sandbox = [], None
        try:
            for exercise, code in work:
                sandbox = sandbox or self.new_sandbox()
                verdict, sound = self.examine(sandbox, exercise, code)
                if not sound:
                    self.discard(sandbox)
                    sandbox = None
                verdicts.append(verdict)
        finally:
            self.discard(sandbox)
        return verdicts

    def new_sandbox(self) -> Sandbox:
        self.open.add(sandbox := Sandbox(self.runtime))
        try:
            if self.dismissed:
                raise sandbox.stop("The marking was interrupted.")
            sandbox.start()
            sandbox.tell(([*SHORTCUTS, BACKWARD], self.owned))
            sandbox.listen()
        except StoppedError as error:
            self.discard(sandbox)
            raise UserError(f"Pyodide did not start under deno. {error}") from error
        return sandbox

    def discard(self, sandbox: Sandbox | None) -> None:
        if sandbox:
            self.open.discard(sandbox)
            sandbox.close()

    def dismiss(self) -> None:
        """End every sandbox, as after Ctrl+C."""
        self.dismissed = True
        for sandbox in list(self.open):
            sandbox.stop("The marking was interrupted.")

    def examine(self, sandbox: Sandbox, exercise: str, code: Code) -> tuple[Verdict, bool]:
        """The verdict, and whether the sandbox is fit for another exercise."""
        paper, used = self.papers[exercise], set[str]()
        try:
            fault, numbers = self.converse(sandbox, exercise, code, used)
            if fault:
                line = fault["line"] * isinstance(code, str)  # a notebook's lines were rearranged
                place = f" at line {line:d}" if line else ""
                return Verdict(False, 0, f"The code stopped{place}. {fault['message']:.300}"), True
            array = np.frombuffer(numbers, np.float32).reshape(paper.shape)
            returned = as_array(array, paper.shape, paper.function)
        except StoppedError as error:
            return Verdict(False, 0, str(error)), False
        except (ValueError, TypeError, LookupError, RecursionError):
            return Verdict(False, 0, "The code garbled what was sent to the marker."), False
        return self.judged(exercise, returned, used), True

    def converse(
        self, sandbox: Sandbox, exercise: str, code: Code, used: set[str]
    ) -> tuple[Any, bytes]:
        """Answer the code's questions, and note what it `used`, until it is done."""
        paper = self.papers[exercise]
        oracles = [copy(each) for each in paper.given if isinstance(each, Questions)]
        watched = [*SHORTCUTS, BACKWARD] if exercise == "gradient" else SHORTCUTS
        sandbox.allow(self.seconds)
        sandbox.tell((paper, code))
        while True:
            words, numbers = sandbox.listen()
            if words["kind"] == "done":
                return words["fault"], numbers
            if words["kind"] == "used":
                used.update(name for name in watched if name == words["name"])
                continue
            try:
                sandbox.tell(oracles[0](np.frombuffer(numbers, np.float32).reshape(-1, PIXELS)))
            except InputError as refusal:
                sandbox.tell(str(refusal))

    def judged(self, exercise: str, returned: Array, used: set[str]) -> Verdict:
        """An answer that breaks a rule scores nothing, however well it worked."""
        exam, pass_mark = self.exams[exercise], self.pass_marks[exercise]
        mark = marked(exam, returned, pass_mark)
        broken = [rule["text"] for rule in mark.outcome.rules if not rule["passed"]]
        notes = broken or [feat(exercise, mark.outcome.score, exam.cases)]
        if not (mark.passed or broken):
            notes.append(f"The pass mark is {pass_mark:.0%}.")
        if used:
            names = ", ".join(sorted(f"gibbon.{name.replace(':', '.')}" for name in used))
            notes.insert(0, f"Read this one: it ran the library's own {names}.")
        return Verdict(mark.passed, 0 if broken else mark.outcome.score, " ".join(notes))
