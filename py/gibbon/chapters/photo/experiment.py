from functools import lru_cache, partial
from typing import TypedDict

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.attacks.noise import random_signs
from gibbon.chapters.photo.case import Case, Crossing, Model, Outcome, TopFive
from gibbon.chapters.photo.views import attack_as_saved
from gibbon.chapters.photo.wear import Handling, Wear
from gibbon.data.levels import from_bytes, to_bytes, to_levels
from gibbon.data.photo import from_rows
from gibbon.lab.downloads import Downloads
from gibbon.lab.messages import tr
from gibbon.lab.progress import Progress
from gibbon.lab.shared import Lab
from gibbon.models.imagenet import TargetError
from gibbon.nn.layers import Layer
from gibbon.nn.losses import softmax
from gibbon.steps import Steps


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
    wanted_confidence: float  # where `curve_wanted` ends


def attack(case: Case, steps: int) -> Steps[tuple[Outcome, Crossing]]:
    history: list[Array] = []
    for step in attack_as_saved(
        case.model.network, case.photo, case.objective(), case.epsilon, steps
    ):
        done = len(history)
        history.append(softmax(step.logits)[0])
        curves = case.crossing(history, steps)
        news = {**case.outcome(to_levels(step.before), history[-1]), **curves}
        yield Progress(done / steps, tr("Step {done} of {steps}", done=done, steps=steps), news)
    return case.judge(to_levels(step.before)), curves  # alone, as it will be once saved


def noise_control(case: Case, rng: np.random.Generator) -> Steps[Control]:
    yield None
    noise = case.judge(random_signs(case.photo, epsilon=case.epsilon, rng=rng))
    return Control(
        noisy=noise["attacked"], noise_top=noise["after_top"], noise_truth=noise["after_truth"]
    )


@lru_cache(maxsize=1)
def first_look(model: Model, pixels: bytes) -> tuple[Array, Array]:
    photo = from_bytes(from_rows(pixels)[None])
    return photo, model.confidences(photo)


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
    downloads: Downloads,
    pixels: bytes,
    network: Layer | None = None,
) -> Steps[Wear]:
    """`pixels` is a prepared photograph, row by row, as RGB or RGBA."""
    model = Model(network or downloads.model("mobilenetv2"), downloads.classes)
    try:
        aim = aim_of(model, target)
    except TargetError as error:
        yield {"candidates": error.candidates}  # for the page to offer
        raise
    case = case_of(model, pixels, aim, epsilon)
    top = model.top_five(case.confidences)
    before = Before(
        original=to_bytes(case.photo[0]),
        before=top[0][0],
        before_top=top,
        target=tr("best other answer") if aim is None else model.classes.names[aim],
        epsilon=epsilon,
    )
    afresh = not lab.knows("photo: attack", version=(case, steps))
    if afresh:  # step 0 needs no new look, so it can keep up with a dial
        untouched = case.outcome(case.photo, case.confidences)
        yield {**before, **untouched, **case.crossing([case.confidences], steps)}
    control = yield from lab.remember(
        "photo: noise", lambda: noise_control(case, lab.rng("photo: noise")), version=case
    )
    if afresh:
        yield control
    attacking = partial(attack, case, steps)
    outcome, curves = yield from lab.remember("photo: attack", attacking, version=(case, steps))

    # The worn pictures go first: they can keep up with a dial, and their verdicts cannot.
    handling = Handling(lab, case, (jpeg, turn, crop, blur))
    yield Wear(worn_pictures=(yield from handling.preview(outcome["attacked"], sturdy)))
    yield Progress(1, tr("Handling it roughly"))
    yield {
        **before,
        **control,
        **outcome,
        **curves,
        "wanted_confidence": curves["curve_wanted"][-1],
    }
    return (yield from handling.wear_out(outcome, sturdy))
