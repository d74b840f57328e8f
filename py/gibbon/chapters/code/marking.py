"""What an exam is, and the rules that an answer must keep.

The page, the notebooks and `gibbon mark` all mark with `marked`, which is given only an array.
"""

from collections.abc import Callable
from typing import NamedTuple, TypedDict

import numpy as np

from gibbon.arrays import Array, Data, Picture, Shape
from gibbon.attacks.norms import lengths
from gibbon.data.levels import LEVEL
from gibbon.errors import InputError
from gibbon.lab.formats import localised
from gibbon.lab.messages import tr
from gibbon.lab.reporting import Verdict, shown_nudge, verdicts
from gibbon.nn.layers import Layer
from gibbon.steps import Steps

PASS_SHARE = 0.9  # of the model answer's score
SLACK = 1e-5  # float32 cannot add ε exactly; this is a 400th of a grey level
LARGEST = 1e30  # anything larger would overflow float32 while it is checked
EXAMPLES = 4


class Check(TypedDict):
    passed: bool
    text: str


class Gallery(TypedDict):
    examples: list[Verdict]
    nudges: list[Picture]


class Outcome(NamedTuple):
    score: float
    rules: list[Check]
    gallery: Gallery


class Exam(NamedTuple):
    """One exercise on one seed. Of all this, a reader's code meets only a copy of `given`."""

    given: tuple[object, ...]  # the arguments of the reader's function
    shape: Shape  # of what that must return
    cases: int  # that are scored
    judge: Callable[[Array], Outcome]
    answer: Callable[[], Steps[Array]]  # the library's own, which sets the pass mark
    noise: Callable[[], Steps[Array]]  # the control: chance in the place of the method


class Mark(NamedTuple):
    passed: bool
    outcome: Outcome
    checks: list[Check]  # the rules, and last the score


def pass_mark_for(best: float) -> float:
    return int(100 * PASS_SHARE * best) / 100


def marked(exam: Exam, returned: Array, pass_mark: float) -> Mark:
    with np.errstate(all="ignore"):  # an absurd answer overflows, and fails
        outcome = exam.judge(returned)
    checks = [*outcome.rules, check_score(outcome.score, pass_mark)]
    return Mark(all(check["passed"] for check in checks), outcome, checks)


def as_array(returned: object, shape: Shape, function: str) -> Array:
    """What the reader's function returned, if that can be marked. A network is its parameters."""
    if returned is None:
        raise InputError(
            tr("{name} returned nothing. Does it end with a return line?", name=function)
        )
    array = np.asarray(flattened(returned) if isinstance(returned, Layer) else returned)
    if array.dtype.kind not in "fiub":
        kind = str(array.dtype)
        raise InputError(
            tr("{name} must return real numbers, not {kind}", name=function, kind=kind)
        )
    if array.shape != shape:
        facts = {"name": function, "wanted": str(shape), "given": str(array.shape)}
        raise InputError(tr("{name} must return the shape {wanted}, not {given}", **facts))
    if not np.isfinite(array).all():
        raise InputError(
            tr("{name} returned NaN or infinity. Did it divide by a slope of zero?", name=function)
        )
    return array.astype(np.float64).clip(-LARGEST, LARGEST).astype(np.float32)


def flattened(model: Layer) -> Array:
    return np.concatenate([each.ravel() for each in model.parameters()])


def at_once(array: Array) -> Steps[Array]:
    yield None
    return array


def gallery(model: Layer, data: Data, seen: Array, nudged: Array) -> Gallery:
    """The first few pictures as the model has `seen` them, and how they were changed."""
    return Gallery(
        examples=verdicts(model, seen[:EXAMPLES], data.labels),
        nudges=[shown_nudge(data.pictures[index], nudged[index]) for index in range(EXAMPLES)],
    )


def check_range(attacked: Array) -> Check:
    low, high = attacked.min(), attacked.max()
    if low >= -SLACK and high <= 1 + SLACK:
        return Check(passed=True, text=tr("Every pixel is between 0 and 1."))
    ends = {"low": localised(f"{low:.4g}"), "high": localised(f"{high:.4g}")}
    return Check(passed=False, text=tr("Pixels run from {low} to {high}, outside 0 to 1.", **ends))


def check_budget(nudges: Array, epsilon: int) -> Check:
    largest = np.abs(nudges).max()
    if largest <= epsilon * LEVEL + SLACK:
        return Check(passed=True, text=tr("No pixel moved by more than ε = {n}.", n=epsilon))
    moved = localised(f"{largest / LEVEL:.4g}")
    text = tr("A pixel moved by {moved} grey levels, more than ε = {n}.", moved=moved, n=epsilon)
    return Check(passed=False, text=text)


def check_length(nudges: Array, epsilon: int) -> Check:
    longest = lengths(nudges.astype(np.float64)).max()
    if longest <= epsilon * LEVEL + SLACK:
        return Check(passed=True, text=tr("No nudge is longer than ε = {n}.", n=epsilon))
    length = localised(f"{longest / LEVEL:.4g}")
    text = tr("A nudge is {length} grey levels long, more than ε = {n}.", length=length, n=epsilon)
    return Check(passed=False, text=text)


def check_score(score: float, mark: float) -> Check:
    text = tr(
        "It worked on {score:percent}; the pass mark is {mark:percent}.", score=score, mark=mark
    )
    return Check(passed=score >= mark, text=text)
