"""The exams on a network's insides: its gradient, its training and its bounds."""

from copy import deepcopy

import numpy as np

from gibbon.arrays import Array
from gibbon.attacks.gradient import input_gradient
from gibbon.attacks.noise import random_signs
from gibbon.attacks.norms import lengths, linf_step
from gibbon.attacks.objectives import untargeted
from gibbon.attacks.pgd import pgd, worst_case_steps
from gibbon.chapters.code.marking import (
    Check,
    Exam,
    Outcome,
    at_once,
    flattened,
    gallery,
)
from gibbon.chapters.code.toolbox import Learner, as_network
from gibbon.data.classes import CLASSES
from gibbon.data.levels import LEVEL
from gibbon.defences.adversarial_training import adversary
from gibbon.defences.interval_bounds import on_boxes
from gibbon.lab.messages import plural, tr
from gibbon.lab.progress import track
from gibbon.lab.shared import STUDIED, Lab
from gibbon.nn.layers import Dense, ReLU, Sequential
from gibbon.nn.losses import one_hot, softmax
from gibbon.nn.metrics import accuracy, share
from gibbon.nn.training import Augment, Schedule, training_steps
from gibbon.nn.whitening import Centring
from gibbon.steps import Steps, finish

SMALL = (32,)  # no network in the toolbox has this size, so none can stand in for these
CASES, ATTACKED = 100, 200
TOLERANCE = 0.01  # of a gradient's length, or of a bound's width
ROUNDING = 1e-3  # of a logit
HARDENING = Schedule(epochs=6, learning_rate=0.004)
STEPS = 10


def small_network(lab: Lab) -> Steps[Sequential]:
    """In float64, where a sure network's gradient does not round to zero."""
    trained = yield from lab.network("code: small", SMALL, whiten=False)
    w1, b1, w2, b2 = (each.astype(np.float64) for each in trained.parameters())
    return Sequential([Dense(w1, b1), ReLU(), Dense(w2, b2)])


def by_hand(lab: Lab, _epsilon: int) -> Steps[Exam]:
    model = yield from small_network(lab)
    data = (yield from lab.held_out()).subset(slice(CASES))
    pictures, wanted = data.pictures.astype(np.float64), one_hot(data.labels, len(CLASSES))
    _, truth = input_gradient(model, pictures, lambda logits: softmax(logits) - wanted)

    def judge(returned: Array) -> Outcome:
        close = lengths(returned - truth) <= TOLERANCE * lengths(truth)
        drawn = returned / (np.abs(returned).max(axis=1, keepdims=True) + np.float32(1e-37))
        return Outcome(share(close), [], gallery(model, data, data.pictures, data.pictures + drawn))

    noise = lab.rng("code: noise").standard_normal(truth.shape) * truth.std(axis=1, keepdims=True)
    given = (*model.parameters(), pictures, data.labels)
    return Exam(given, truth.shape, CASES, judge, lambda: at_once(truth), lambda: at_once(noise))


def hardening(lab: Lab, epsilon: int) -> Steps[Exam]:
    studied = yield from lab.studied()
    data = (yield from lab.held_out()).subset(slice(ATTACKED))
    untrained = Sequential([Centring(0.5), *lab.untrained("code: pupil", SMALL).layers])

    def judge(parameters: Array) -> Outcome:
        model = deepcopy(untrained)
        ends = np.cumsum([each.size for each in model.parameters()])
        for array, values in zip(model.parameters(), np.split(parameters, ends[:-1]), strict=True):
            array[...] = values.reshape(array.shape)
        first = pgd(model, data.pictures, untargeted(data.labels), epsilon=epsilon, steps=STEPS)
        rng = lab.rng("code: restarts")
        worst = finish(worst_case_steps(model, data, first, epsilon=epsilon, steps=STEPS, rng=rng))
        if not np.isfinite(model(worst)).all():  # the weights overflow
            return Outcome(0, [], gallery(untrained, data, data.pictures, data.pictures))
        return Outcome(accuracy(model, worst, data.labels), [], gallery(model, data, worst, worst))

    def trained(on_attacks: bool) -> Steps[Array]:
        model, rng = deepcopy(untrained), lab.rng("code: noise")

        def noisy(pictures: Array, *_: object) -> Array:
            return random_signs(pictures, epsilon=epsilon, rng=rng)

        augment: Augment | None = adversary(model, epsilon, 1, 2) if on_attacks else noisy
        lessons = training_steps(model, studied, HARDENING, lab.rng("code: order"), augment)
        yield from track(lessons, HARDENING.steps(STUDIED), tr("Training"))
        return flattened(model)

    network = as_network(untrained)
    given = network, Learner(network, HARDENING.learning_rate), *studied, epsilon
    shape = flattened(untrained).shape
    return Exam(given, shape, ATTACKED, judge, lambda: trained(True), lambda: trained(False))


def extremes(model: Sequential, pictures: Array, sizes: Array, logit: int, way: int) -> Array:
    """Pictures that push one logit as far up (1) or down (−1) as their budgets allow."""
    push, reached = way * one_hot(np.full(len(pictures), logit), len(CLASSES)), pictures
    for _ in range(STEPS):
        _, gradient = input_gradient(model, reached, lambda _: push)
        reached = linf_step(reached, gradient, pictures, sizes / 3, sizes)  # type: ignore[arg-type]
    return reached


def bounding(lab: Lab, epsilon: int) -> Steps[Exam]:
    """A bound must hold wherever an attack can reach, and be no looser than intervals are."""
    model = yield from small_network(lab)
    data = (yield from lab.held_out()).subset(slice(CASES))
    pictures = data.pictures.astype(np.float64)
    sizes = np.geomspace(epsilon / 100, epsilon, CASES)[::-1, None]  # no one margin suits them all
    box = np.clip([pictures - sizes * LEVEL, pictures + sizes * LEVEL], 0, 1)
    intervals = Sequential(map(on_boxes, model.layers))(box)
    pushed = []
    for logit in range(len(CLASSES)):
        pushed += [extremes(model, pictures, sizes, logit, way) for way in (-1, 1)]
        yield None
    reached = np.array([model(each) for each in pushed])

    def judge(returned: Array) -> Outcome:
        lowest, highest = returned
        holds = ((lowest - ROUNDING <= reached) & (reached <= highest + ROUNDING)).all(axis=(0, 2))
        tight = (highest - lowest <= (1 + TOLERANCE) * (intervals[1] - intervals[0])).all(axis=1)
        rule = check_bounds(int(np.count_nonzero(~holds)))
        return Outcome(share(holds & tight), [rule], gallery(model, data, pushed[0], pushed[0]))

    def sampled() -> Steps[Array]:
        rng = lab.rng("code: noise")
        logits = np.array([model(rng.uniform(*box)) for _ in range(STEPS)])
        return at_once(np.array([logits.min(axis=0), logits.max(axis=0)]))

    given = (*model.parameters(), *box)
    return Exam(given, intervals.shape, CASES, judge, lambda: at_once(intervals), sampled)


def check_bounds(broken: int) -> Check:
    if not broken:
        return Check(passed=True, text=tr("No attack got outside your bounds."))
    text = plural(
        "An attack got outside your bounds in {n} box.",
        "An attack got outside your bounds in {n} boxes.",
        broken,
    )
    return Check(passed=False, text=text)
