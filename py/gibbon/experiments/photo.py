"""The same attack on a real network and a real photograph."""

from functools import lru_cache
from itertools import islice
from typing import TypedDict

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.attacks.gradient import climb, random_signs
from gibbon.attacks.sturdy import RandomWear
from gibbon.experiments.lab import Lab
from gibbon.experiments.photo_case import Case, Crossing, Model, Outcome, TopFive, load
from gibbon.experiments.photo_wear import Handling, Wear, sturdy_attack
from gibbon.experiments.reporting import counted, sureness
from gibbon.nets.convolution import Depthwise, Residual
from gibbon.nets.mobilenet import mobilenet
from gibbon.nets.network import Network
from gibbon.nets.scores import softmax
from gibbon.pictures.levels import from_bytes, to_bytes, to_levels
from gibbon.pictures.photo import from_rows
from gibbon.pictures.wear import WholeLevels
from gibbon.progress import Progress, Run, stage


class Before(TypedDict):
    original: Picture
    before: str
    before_top: TopFive
    target: str
    epsilon: int


class Control(TypedDict):
    noisy: Picture
    noise_top: TopFive
    noise_truth: str  # the first answer, or the close rival that the noise tipped it to


class Result(Before, Outcome, Crossing, Control, Wear):
    sentence: str


def attack(case: Case, steps: int) -> Run[tuple[Outcome, Crossing]]:
    """Climb, showing the network only pictures that a file could hold."""
    network = Network([WholeLevels(), case.model.network])
    step = case.epsilon / min(steps, 4)
    walk = climb(network, case.photo, case.goal(), epsilon=case.epsilon, step=step)
    history: list[Array] = []
    for latest in islice(walk, steps + 1 if case.epsilon else 1):
        history.append(softmax(latest.scores)[0])
        outcome = case.outcome(to_levels(latest.before), history[-1])
        curves = case.crossing(history, steps)
        done = len(history) - 1
        yield Progress(done / steps, f"Step {done} of {steps}", {**outcome, **curves})
    return outcome, curves


def noise_control(case: Case, rng: np.random.Generator) -> Run[Control]:
    yield None
    noise = case.judge(random_signs(case.photo, epsilon=case.epsilon, rng=rng))
    names = case.model.classes.names
    close = case.plausible[names.index(noise["after"])]
    truth = noise["after"] if close else names[case.first_answer]
    return Control(noisy=noise["attacked"], noise_top=noise["after_top"], noise_truth=truth)


@lru_cache(maxsize=1)
def first_look(model: Model, pixels: bytes) -> tuple[Array, Array]:
    photo = from_bytes(from_rows(pixels)[None])
    return photo, model.network.confidences(photo)[0]


@lru_cache(maxsize=1)
def aim_of(model: Model, target: str) -> int | None:
    return None if target.lower() == "any" else model.classes.find(target)


@lru_cache(maxsize=1)
def case_of(model: Model, pixels: bytes, target: int | None, epsilon: int) -> Case:
    return Case(model, *first_look(model, pixels), target, epsilon)


def run(
    lab: Lab,
    *,
    target: str,
    epsilon: int,
    steps: int,
    jpeg: int,
    turn: int,
    crop: int,
    blur: float,
    sturdy: bool,
    weights: bytes,
    classes: bytes,
    pixels: bytes,
) -> Run[Result]:
    """`pixels` is a prepared photograph, row by row, as RGB or RGBA."""
    model = load(weights, classes)
    aim = aim_of(model, target)
    case = case_of(model, pixels, aim, epsilon)
    top = model.top_five(case.confidences)
    before = Before(
        original=to_bytes(case.photo[0]),
        before=top[0][0],
        before_top=top,
        target="best other answer" if aim is None else model.classes.names[aim],
        epsilon=epsilon,
    )
    afresh = not lab.knows("photo: attack", version=(case, steps))
    if afresh:  # step 0 needs no new look, so it can keep up with a dial
        untouched = case.outcome(case.photo, case.confidences)
        start = {**before, **untouched, **case.crossing([case.confidences], steps)}
        yield Progress(0, "Looking", start)
    control = yield from lab.remember(
        "photo: noise", lambda: noise_control(case, lab.rng("photo: noise")), version=case
    )
    if afresh:
        yield Progress(0, "Looking", control)

    share = 0.2 if sturdy else 0.85
    attacking = lab.remember("photo: attack", lambda: attack(case, steps), version=(case, steps))
    outcome, curves = yield from stage(attacking, 0, share)
    sentence = describe(before, outcome, control, steps)

    # The worn pictures go first: they can keep up with a dial, and their verdicts cannot.
    handling = Handling(lab, case, (jpeg, turn, crop, blur))
    worn = yield from handling.preview(outcome["attacked"], sturdy)
    yield Progress(share, "Handling it roughly", {"worn_pictures": worn})
    so_far = {**before, **control, **outcome, **curves, "sentence": sentence}
    yield Progress(share, "Handling it roughly", so_far)
    wear = yield from stage(handling.wear_out(outcome["attacked"], sturdy), share, 1)
    return Result(**before, **outcome, **curves, **control, **wear, sentence=sentence)


def describe(before: Before, outcome: Outcome, control: Control, steps: int) -> str:
    first, change = before["before"], outcome["largest_change"]
    verdict = f"“{outcome['after']}” ({sureness(outcome['confidence'])} sure)"
    if first == before["target"]:
        sure = sureness(before["before_top"][0][1])
        return f"The network says “{first}” ({sure} sure) already, before any nudge."
    if before["epsilon"] == 0:
        return f"At ε = 0 no pixel moves, so the attack fails: the answer is still {verdict}."
    size = f"no value moved by more than {counted(change, 'level')} in 255 ({change / 255:.2%})"
    story = (
        f"In {counted(steps, 'step')}, {size}, and “{first}” became {verdict}."
        if outcome["fooled"]
        else f"The attack failed: after {counted(steps, 'step')} the answer is {verdict}. "
        "Try more steps or a larger ε."
    )
    noisy = control["noise_top"][0][0]
    if noisy == first:
        return f"{story} Random noise of the same size left the answer alone."
    effect = "only tipped a close call, to" if noisy == control["noise_truth"] else "changed it to"
    return f"{story} Random noise of the same size {effect} “{noisy}”."


LISTING = (attack, sturdy_attack, RandomWear, mobilenet, Depthwise, Residual)
