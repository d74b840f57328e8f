from functools import partial
from typing import TypedDict

import numpy as np

from gibbon.arrays import Array, Data, Labels
from gibbon.attacks.fgsm import fgsm
from gibbon.attacks.noise import random_signs
from gibbon.attacks.objectives import untargeted
from gibbon.lab.messages import tr
from gibbon.lab.progress import in_turn
from gibbon.lab.reporting import Verdict, verdicts
from gibbon.lab.shared import HIDDEN, SCHEDULE, STUDIED, Lab, prepare
from gibbon.nn.layers import Layer, Sequential
from gibbon.nn.metrics import predict, share
from gibbon.nn.training import Schedule
from gibbon.steps import Steps

LETTERS = "abcde"
SHOWN = 6
CURVE_EPSILONS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32)


class Result(TypedDict, total=False):
    epsilon: int
    count: int
    seen: dict[str, list[Verdict]]  # each network's verdicts on the pictures shown
    flipped_a: float
    flipped_b: float
    flipped_c: float
    flipped_d: float
    flipped_e: float
    noise_a: float
    noise_b: float
    noise_c: float
    noise_d: float
    noise_e: float
    own_e: float  # what a nudge made for E itself would flip: is it a stranger, or just tough?
    noise_flipped: float  # the largest of B's to E's
    curve_epsilons: list[int]
    curve_a: list[float]
    curve_b: list[float]
    curve_c: list[float]
    curve_d: list[float]
    curve_e: list[float]
    curve_noise: list[float]


def network(lab: Lab, letter: str) -> Steps[Sequential]:
    if letter == "d":  # twice the pictures for half the epochs, to depend less on the draw's luck
        fresh = prepare((yield from lab.draw(2 * STUDIED, "D: pictures")), lab.whitening)
        return (yield from lab.train("D", HIDDEN, fresh, Schedule(epochs=SCHEDULE.epochs // 2)))
    return (
        yield from {
            "a": lab.network(),
            "b": lab.network("B"),
            "c": lab.network("C", (48, 24)),
            "e": lab.network("B", whiten=not lab.whitening),
        }[letter]
    )


def witness(lab: Lab, letter: str, held_out: Data) -> Steps[tuple[Layer, Array]]:
    """A network, and which of the held-out pictures it names correctly."""
    model = yield from network(lab, letter)
    return model, predict(model, held_out.pictures) == held_out.labels


def perturb(source: Layer, data: Data, epsilon: int, rng: np.random.Generator) -> list[Array]:
    """The attack, which looks inside the source and nowhere else, and its control."""
    attacked = fgsm(source, data.pictures, untargeted(data.labels), epsilon=epsilon)
    return [attacked, random_signs(data.pictures, epsilon=epsilon, rng=rng)]


def flipped(victim: Layer, right: Array, pictures: Array, labels: Labels) -> float:
    """Of the pictures that this network had right, the share that it now gets wrong."""
    return share((predict(victim, pictures) != labels)[right])


def tally(
    lab: Lab, witnesses: dict[str, tuple[Layer, Array]], held_out: Data, epsilon: int
) -> Steps[dict[str, float]]:
    attacked, noisy = perturb(witnesses["a"][0], held_out, epsilon, lab.rng("transfer: noise"))
    shares = {}
    for letter, victim in witnesses.items():
        yield None
        shares[f"flipped_{letter}"] = flipped(*victim, attacked, held_out.labels)
        shares[f"noise_{letter}"] = flipped(*victim, noisy, held_out.labels)
    return shares | {"noise_flipped": max(shares[f"noise_{letter}"] for letter in LETTERS[1:])}


def run(lab: Lab, *, sample: int, epsilon: int, noise: bool) -> Steps[dict[str, object]]:
    held_out, source = (yield from lab.held_out()), (yield from lab.network())
    few = held_out.subset(np.arange(SHOWN) + sample * SHOWN)
    on_show = perturb(source, few, epsilon, lab.rng("transfer: noise"))[noise]
    witnesses = {}
    seen: dict[str, list[Verdict]] = {}
    for letter in LETTERS:
        if seen and not lab.knows(("transfer", letter)):
            yield Result(seen=dict(seen))
        summoning = partial(witness, lab, letter, held_out)
        witnesses[letter] = yield from lab.remember(("transfer", letter), summoning)
        seen[letter] = verdicts(witnesses[letter][0], on_show, few.labels)

    shares = yield from tally(lab, witnesses, held_out, epsilon)
    yield {**Result(seen=seen, epsilon=epsilon, count=len(held_out.labels)), **shares}
    own = fgsm(witnesses["e"][0], held_out.pictures, untargeted(held_out.labels), epsilon=epsilon)
    yield {"own_e": flipped(*witnesses["e"], own, held_out.labels)}

    def sweep() -> Steps[list[dict[str, float]]]:
        tallies = [tally(lab, witnesses, held_out, size) for size in CURVE_EPSILONS]
        return in_turn(tallies, tr("Trying other sizes of nudge"))

    points = yield from lab.remember("transfer: curves", sweep)
    lines = {letter: f"flipped_{letter}" for letter in LETTERS} | {"noise": "noise_flipped"}
    curves = {f"curve_{line}": [point[key] for point in points] for line, key in lines.items()}
    return {"curve_epsilons": list(CURVE_EPSILONS), **curves}
