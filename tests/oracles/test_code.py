"""The starter code, the answers and typical mistakes, marked as a reader's would be.

benchmarks/exercises.py does the same on many seeds.
"""

import numpy as np
import pytest
import torch

from exercises import candidates, mark
from gibbon.chapters.code import settings
from gibbon.chapters.code.experiment import attempt, exam_for
from gibbon.chapters.code.table import EXERCISES
from gibbon.steps import finish
from gibbon_tools.homework.code import answer


def test_the_titles_are_the_tables_and_every_exercise_has_hints():
    assert list(dict(settings.EXERCISES)) == list(EXERCISES)
    assert all(len(exercise.hints) >= 2 for exercise in EXERCISES.values())


@pytest.mark.parametrize("exercise", EXERCISES)
def test_the_answer_passes_and_the_starter_and_the_mistakes_fail(exercise):
    marks = {name: mark(1, exercise, code) for name, code in candidates(exercise).items()}
    assert [name for name, result in marks.items() if result["passed"]] == ["answer"]
    ran = {name for name, result in marks.items() if result["checks"]}
    assert marks.keys() - ran <= {"too many questions"}
    assert marks["answer"]["noise"] < marks["answer"]["pass_mark"] / 2


@pytest.mark.parametrize("exercise", ["steps", "rounding", "l2"])
def test_the_first_answer_solves_no_later_exercise(exercise):
    assert mark(1, exercise, answer("fgsm"))["passed"] is False


def test_the_true_gradient_is_torchs():
    *weights, pictures, labels = map(torch.tensor, finish(exam_for(1, "gradient")).given)
    w1, b1, w2, b2 = weights
    logits = torch.relu(pictures.requires_grad_() @ w1 + b1) @ w2 + b2
    torch.nn.functional.cross_entropy(logits, labels, reduction="sum").backward()
    assert finish(exam_for(1, "gradient")).judge(pictures.grad.numpy()).score == 1


def test_the_last_question_is_answered_and_the_next_is_not():
    source = (
        "def attack(ask, pictures, labels, epsilon, questions):\n"
        "    ask(np.tile(pictures, (questions, 1)))\n"
        "    ask(pictures[0])"
    )
    fault = finish(attempt(1, exercise="queries", source=source.encode()))["fault"]
    assert (fault["line"], "run out" in fault["message"]) == (3, True)


@pytest.mark.parametrize("weight", [0, 1e30])
def test_a_dead_or_overflowing_network_is_not_robust(weight):
    exam = finish(exam_for(1, "hardening"))
    source = f"def harden(*_): return np.full({exam.shape}, {weight})"
    result = mark(1, "hardening", source)
    assert result["passed"] is False
    assert np.isfinite(result["examples"][0]["confidence"])
