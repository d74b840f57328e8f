"""Three networks before one photograph: what each says of it, and of any altered copy."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypedDict

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.attacks.ensemble import Ensemble
from gibbon.attacks.transfer import RawLogits, Recipe
from gibbon.chapters.photo.case import Case, Model
from gibbon.chapters.surrogate.settings import NETWORKS
from gibbon.data.levels import largest_change, to_bytes
from gibbon.lab.downloads import Downloads
from gibbon.nn.layers import Layer
from gibbon.nn.losses import softmax
from gibbon.steps import each

TITLES = dict(NETWORKS)


class Answer(TypedDict):
    surrogate: bool  # the attack used this network
    before: str
    after: str
    confidence: float
    astray: bool  # it is neither the first answer nor a close rival of that
    fooled: bool  # it is what the attacker wanted
    target_rank: int | None  # 1 is first


class Trial(TypedDict):
    picture: Picture
    largest_change: int  # in levels
    answers: dict[str, Answer]


def confidences_in(picture: Array, network: Layer) -> Array:
    confidences: Array = softmax(network(picture))[0]
    return confidences


@dataclass(eq=False)
class Jury:
    photo: Array
    cases: dict[str, Case]
    target: int | None = None

    def aiming_at(self, target: int | None) -> "Jury":
        cases = {name: replace(case, target=target) for name, case in self.cases.items()}
        return Jury(self.photo, cases, target)

    def recipe(self, surrogates: Sequence[str]) -> Recipe:
        """Plain PGD that knows these networks, and nothing of the others."""
        known = [self.cases[name] for name in surrogates]
        weights = np.zeros_like(known[0].confidences)
        if self.target is None:
            for case in known:
                weights[case.plausible] = -1  # the first answer, and its close rivals
        else:
            weights[self.target] = 1
        return Recipe(Ensemble([case.model.network for case in known]), RawLogits(weights))

    def untouched(self) -> Trial:
        return self.trial(self.photo, [case.confidences for case in self.cases.values()], ())

    def judge(self, picture: Array, surrogates: Sequence[str] = ()) -> Generator[None, None, Trial]:
        networks = [case.model.network for case in self.cases.values()]
        confidences = yield from each(partial(confidences_in, picture), networks)
        return self.trial(picture, confidences, surrogates)

    def trial(self, picture: Array, confidences: list[Array], surrogates: Sequence[str]) -> Trial:
        answers = {}
        for (name, case), shares in zip(self.cases.items(), confidences, strict=True):
            label, names = int(shares.argmax()), case.model.classes.names
            answers[name] = Answer(
                surrogate=name in surrogates,
                before=names[case.first_answer],
                after=names[label],
                confidence=float(shares[label]),
                astray=not case.plausible[label],
                fooled=case.is_fooled_by(label),
                target_rank=None if self.target is None else rank(shares, self.target),
            )
        change = largest_change(self.photo, picture)
        return Trial(picture=to_bytes(picture[0]), largest_change=change, answers=answers)


def rank(confidences: Array, label: int) -> int:
    return 1 + int(np.count_nonzero(confidences > confidences[label]))


def summon(downloads: Downloads, photo: Array) -> Generator[None, None, Jury]:
    networks = []
    for name in TITLES:
        networks.append(downloads.model(name))
        yield None
    first_looks = yield from each(partial(confidences_in, photo), networks)
    cases = {
        name: Case(Model(network, downloads.classes), photo, confidences, target=None, epsilon=0)
        for name, network, confidences in zip(TITLES, networks, first_looks, strict=True)
    }
    return Jury(photo, cases)


def strangers_fooled(trial: Trial, surrogates: Sequence[str]) -> list[str]:
    return [n for n, answer in trial["answers"].items() if answer["fooled"] and n not in surrogates]
