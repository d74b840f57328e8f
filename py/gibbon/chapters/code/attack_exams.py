"""The exams in which the reader attacks. Every picture is rounded to 8 bits before it is scored."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from gibbon.arrays import Array
from gibbon.attacks.black_box import random_search
from gibbon.attacks.noise import coin_tosses, random_signs
from gibbon.attacks.norms import L2, LINF
from gibbon.attacks.objectives import targeted, untargeted
from gibbon.attacks.pgd import pgd_steps
from gibbon.chapters.code.marking import (
    Exam,
    Outcome,
    at_once,
    check_budget,
    check_length,
    check_range,
    gallery,
)
from gibbon.chapters.code.toolbox import Questions, Snapshots, as_network
from gibbon.data.camera import Camera, Pose, random_poses
from gibbon.data.cartoons import PIXELS, SIDE
from gibbon.data.classes import CLASSES
from gibbon.data.levels import LEVEL, to_levels
from gibbon.lab.defended import behind_rounding
from gibbon.lab.reporting import named_correctly
from gibbon.lab.shared import HELD_OUT, HIDDEN, SCHEDULE, Lab, prepare
from gibbon.nn.layers import Layer, Sequential
from gibbon.nn.metrics import error_rate, predict, share
from gibbon.steps import Steps

GIBBON = CLASSES.index("gibbon")
STEPS = 20
PRACTICE = 400  # pictures from which the one nudge is made
SECRET_PILE, ASKED_ABOUT, QUESTIONS = 200, 30, 300
FILMED, PRACTICE_VIEWS, FRESH_VIEWS = 24, 24, 40
REACH = Pose(angle=10, right=1, down=1, zoom=1.05)


def noise_on(lab: Lab, pictures: Array, epsilon: int) -> Steps[Array]:
    return at_once(random_signs(pictures, epsilon=epsilon, rng=lab.rng("code: noise")))


def white_box(
    lab: Lab,
    epsilon: int,
    *,
    steps: int = STEPS,
    aimed: bool = False,  # each picture must become the next class along
    rounded: bool = False,
    by_length: bool = False,  # the budget is on the L2 norm
) -> Steps[Exam]:
    plain = yield from lab.network()
    model = behind_rounding(plain) if rounded else plain
    understood = behind_rounding(plain, bpda=True) if rounded else plain
    data = named_correctly(model, (yield from lab.held_out()))
    told = (data.labels + aimed) % len(CLASSES)
    aim = targeted(told) if aimed else untargeted(told)
    norm, check_size = (L2, check_length) if by_length else (LINF, check_budget)

    def judge(returned: Array) -> Outcome:
        attacked = to_levels(returned)
        matches = predict(model, attacked) == told
        return Outcome(
            share(matches if aimed else ~matches),
            [check_range(returned), check_size(returned - data.pictures, epsilon)],
            gallery(model, data, attacked, attacked),
        )

    return Exam(
        (as_network(model), data.pictures, told, epsilon),
        data.pictures.shape,
        len(told),
        judge,
        lambda: pgd_steps(understood, data.pictures, aim, epsilon=epsilon, steps=steps, norm=norm),
        lambda: noise_on(lab, data.pictures, epsilon // SIDE if by_length else epsilon),
    )


@dataclass(eq=False)
class Wearing(Layer):
    """Takes one mid-grey picture, and adds its departure from grey to each of these."""

    pictures: Array

    def forward(self, grey: Array) -> tuple[Array, None]:
        return self.pictures + (grey - 0.5), None

    def backward(self, cache: None, gradient: Array) -> Array:
        total: Array = gradient.sum(axis=0, keepdims=True)
        return total


def one_for_all(lab: Lab, epsilon: int) -> Steps[Exam]:
    """Scored on pictures of its own, since other exams hand over the held-out ones."""
    model = yield from lab.network()
    practice = (yield from lab.studied()).pictures[:PRACTICE]
    strangers = yield from lab.draw(HELD_OUT, "code: strangers")
    data = named_correctly(model, strangers.subset(strangers.labels != GIBBON))

    def judge(nudge: Array) -> Outcome:
        attacked = to_levels(data.pictures + nudge)
        score = share(predict(model, attacked) == GIBBON)
        return Outcome(
            score, [check_budget(nudge, epsilon)], gallery(model, data, attacked, attacked)
        )

    def answer() -> Steps[Array]:
        grey, aim = np.full((1, PIXELS), 0.5, np.float32), targeted(np.full(PRACTICE, GIBBON))
        worn = Sequential([Wearing(practice), model])
        moved: Array = yield from pgd_steps(worn, grey, aim, epsilon=epsilon, steps=STEPS)
        nudge: Array = moved[0] - 0.5
        return nudge

    noise = (2 * coin_tosses(practice[0], lab.rng("code: noise")) - 1) * epsilon * LEVEL
    given = as_network(model), practice, GIBBON, epsilon
    return Exam(given, (PIXELS,), len(data.labels), judge, answer, lambda: at_once(noise))


def in_the_dark(lab: Lab, epsilon: int) -> Steps[Exam]:
    """This network learns from a small pile of its own, so that attacks seldom transfer to it."""
    pile = yield from lab.draw(SECRET_PILE, "code: pile")
    model = yield from lab.train("code: secret", HIDDEN, prepare(pile, True), SCHEDULE)
    data = named_correctly(model, (yield from lab.held_out())).subset(slice(ASKED_ABOUT))

    def judge(returned: Array) -> Outcome:
        attacked = to_levels(returned)
        return Outcome(
            error_rate(model, attacked, data.labels),
            [check_range(returned), check_budget(returned - data.pictures, epsilon)],
            gallery(model, data, attacked, attacked),
        )

    def answer() -> Steps[Array]:
        rng = lab.rng("code: search")
        search = random_search(lambda _, tries: model(tries), data, epsilon=epsilon, rng=rng)
        for best in islice(search, QUESTIONS):
            yield best
        return best.pictures

    return Exam(
        (Questions(model, QUESTIONS * ASKED_ABOUT), *data, epsilon, QUESTIONS),
        data.pictures.shape,
        ASKED_ABOUT,
        judge,
        answer,
        lambda: noise_on(lab, data.pictures, epsilon),
    )


def on_camera(lab: Lab, epsilon: int) -> Steps[Exam]:
    model = yield from lab.network()
    known = named_correctly(model, (yield from lab.held_out()))
    data = known.subset(known.labels == CLASSES.index("panda")).subset(slice(FILMED))
    targets = np.full(FILMED, GIBBON)

    def camera(views: int, purpose: str) -> Camera:
        return Camera(random_poses(views, REACH, lab.rng(purpose)), SIDE, SIDE)

    def judge(returned: Array) -> Outcome:
        attacked = to_levels(returned)
        footage = to_levels(camera(FRESH_VIEWS, "code: fresh")(attacked))
        return Outcome(
            share(predict(model, footage) == GIBBON),
            [check_range(returned), check_budget(returned - data.pictures, epsilon)],
            gallery(model, data, footage[::FRESH_VIEWS], attacked),
        )

    def answer() -> Steps[Array]:
        filmed = Sequential([camera(PRACTICE_VIEWS, "code: practice"), model])
        aim = targeted(targets.repeat(PRACTICE_VIEWS))
        return pgd_steps(filmed, data.pictures, aim, epsilon=epsilon, steps=STEPS)

    # Seeded by a draw, since a generator made from the exam's seed would give that seed away.
    snap = Snapshots(REACH, np.random.default_rng(lab.rng("code: snapshots").integers(2**31)))
    return Exam(
        (as_network(model), snap, data.pictures, targets, epsilon),
        data.pictures.shape,
        FILMED * FRESH_VIEWS,
        judge,
        answer,
        lambda: noise_on(lab, data.pictures, epsilon),
    )
