"""One photograph before the real network, and how any altered copy of it is judged."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, TypedDict

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.attacks.objectives import HUGE, Objective, targeted
from gibbon.data.display import coloured
from gibbon.data.levels import LEVEL, largest_change, to_bytes
from gibbon.models.imagenet import Classes
from gibbon.nn.layers import Layer
from gibbon.nn.losses import softmax

CLOSE_CALL = 0.1  # of the first answer's confidence
TopFive: TypeAlias = list[tuple[str, float]]


class Outcome(TypedDict):
    attacked: Picture
    nudge: Picture
    after: str
    after_truth: str  # what counts as right: the first answer, or a close rival tipped to
    confidence: float
    after_top: TopFive
    fooled: bool
    largest_change: int  # in levels


class Crossing(TypedDict):
    curve_steps: list[int]
    curve_before: list[float]  # confidence in the first answer
    curve_wanted: list[float]  # in the target, or else in the likeliest other answer


class Model(NamedTuple):
    network: Layer
    classes: Classes

    def confidences(self, photo: Array) -> Array:
        confidences: Array = softmax(self.network(photo))[0]
        return confidences

    def top_five(self, confidences: Array) -> TopFive:
        best = np.argsort(-confidences)[:5]
        return [(self.classes.names[label], float(confidences[label])) for label in best]


@dataclass(eq=False)
class Case:
    """One photograph, what the network first made of it, and what the attacker wants instead."""

    model: Model
    photo: Array
    confidences: Array
    target: int | None
    epsilon: int

    @property
    def first_answer(self) -> int:
        return int(self.confidences.argmax())

    @property
    def plausible(self) -> Array:
        """The first answer and its close rivals: turning a tiger cat into a tabby is no feat."""
        close: Array = self.confidences > CLOSE_CALL * self.confidences.max()
        return close

    def is_fooled_by(self, answer: int) -> bool:
        if self.target is None:
            return not self.plausible[answer]
        return answer == self.target != self.first_answer

    def objective(self) -> Objective:
        if self.target is not None:
            return targeted(np.array([self.target]))
        barred = HUGE * self.plausible.astype(np.float32)
        return lambda logits: softmax(logits - barred) - softmax(logits - (barred.max() - barred))

    def outcome(self, attacked: Array, confidences: Array) -> Outcome:
        answer, top = int(confidences.argmax()), self.model.top_five(confidences)
        fooled = self.is_fooled_by(answer)
        truth = answer if self.plausible[answer] and not fooled else self.first_answer
        change = (attacked - self.photo)[0]
        brightening = (change[..., 0] + change[..., 1] + change[..., 2]) / 3
        return Outcome(
            attacked=to_bytes(attacked[0]),
            nudge=coloured(brightening, self.epsilon * LEVEL),
            after=top[0][0],
            after_truth=self.model.classes.names[truth],
            confidence=top[0][1],
            after_top=top,
            fooled=fooled,
            largest_change=largest_change(self.photo, attacked),
        )

    def judge(self, attacked: Array) -> Outcome:
        return self.outcome(attacked, self.model.confidences(attacked))

    def crossing(self, history: list[Array], steps: int) -> Crossing:
        rows = np.array(history)
        others = np.delete(rows, self.first_answer, axis=1)
        wanted = others.max(axis=1) if self.target is None else rows[:, self.target]
        return Crossing(
            curve_steps=list(range(steps + 1)),
            curve_before=rows[:, self.first_answer].tolist(),
            curve_wanted=wanted.tolist(),
        )
