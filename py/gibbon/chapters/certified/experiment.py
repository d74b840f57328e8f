from functools import partial
from typing import TypedDict, cast

import numpy as np

from gibbon.arrays import Array, Data, Picture
from gibbon.attacks.objectives import untargeted
from gibbon.attacks.pgd import pgd, pgd_steps
from gibbon.chapters.certified.settings import LARGEST_EPSILON
from gibbon.data.classes import CLASSES
from gibbon.data.levels import LEVEL
from gibbon.defences.interval_bounds import WorstCase, box_around, boxing, certify, proved_leads
from gibbon.lab.defended import HARDENED_EPSILON, HARDENING, network_named
from gibbon.lab.messages import tr
from gibbon.lab.progress import track
from gibbon.lab.reporting import shown, shown_nudge
from gibbon.lab.shared import STUDIED, Lab
from gibbon.nn.layers import Dense, Sequential
from gibbon.nn.losses import one_hot
from gibbon.nn.metrics import predict
from gibbon.nn.training import training_steps
from gibbon.nn.whitening import Centring, fold
from gibbon.steps import Steps

# Each network, and how its keys begin.
PREFIXES = {"certified": "", "hardened": "hardened_", "twin": "twin_"}
EPSILONS = range(LARGEST_EPSILON + 1)
STEPS, CURVE_STEPS = 20, 5
WISHES = 3


class Intervals(TypedDict):
    rows: list[list[float]]  # each is [lowest, with no nudge, highest]
    limits: list[float]  # of the drawing: the same at every ε, so that intervals are seen to grow


class Proof(TypedDict):
    """One picture's box, on its way through the chosen network."""

    darkest: Picture
    brightest: Picture
    sums: Intervals  # the neurons are in order of their sums with no nudge
    activations: Intervals
    leads: Intervals  # the true class's, over each rival
    rivals: list[str]
    truth: str
    answer: str
    lead: float  # the least of the leads' lower bounds
    holds: bool


class Gap(TypedDict):
    """The hardened network's lead on that picture, over the rival that the proof fears most."""

    truth: str
    rival: str
    wishes: list[Picture]  # the worst nudge for each of the neurons that cost the proof most
    nudge: Picture  # the attack's
    clean: float
    attacked: float
    proved: float


class Result(TypedDict, total=False):
    """Keys that name no network are the certified one's."""

    proof: Proof
    gap: Gap
    epsilon: int
    count: int
    curve_epsilons: list[int]
    clean_accuracy: float
    attacked: float
    certified: float
    curve_attacked: list[float]
    curve_certified: list[float]
    hardened_clean_accuracy: float
    hardened_attacked: float
    hardened_certified: float
    hardened_curve_attacked: list[float]
    hardened_curve_certified: list[float]
    twin_clean_accuracy: float
    twin_attacked: float
    twin_certified: float
    twin_curve_attacked: list[float]
    twin_curve_certified: list[float]


def train_on_bounds(lab: Lab, epsilon: int) -> Steps[Sequential]:
    """The hardened network's start, pictures, order and schedule, with boxes for attacks."""
    studied, learner = (yield from lab.studied()), lab.untrained("hardened")
    worst_case = WorstCase(Sequential([Centring(0.5), *learner.layers]), studied.labels)
    order = lab.rng("hardened: order")
    lessons = training_steps(worst_case, studied, HARDENING, order, boxing(worst_case, epsilon))
    yield from track(lessons, HARDENING.steps(STUDIED), tr("Training on intervals"))
    return fold(Centring(0.5), learner)


def contender(lab: Lab, name: str) -> Steps[Sequential]:
    if name == "certified":
        return lab.remember("certified: network", lambda: train_on_bounds(lab, HARDENED_EPSILON))
    return network_named(lab, name)


def leads_of(model: Sequential, one: Data) -> Array:
    """How far the true class is ahead of each class."""
    logits = model(one.pictures)[0]
    leads: Array = logits[one.labels[0]] - logits
    return leads


def rivals_of(one: Data) -> list[int]:
    return [label for label in range(len(CLASSES)) if label != one.labels[0]]


def neuron_bounds(model: Sequential, one: Data, epsilon: int) -> tuple[Array, Array]:
    """The box round the hidden neurons, before the ReLU and after it."""
    first, relu, _ = WorstCase(model, one.labels).layers
    sums = first(box_around(one.pictures, epsilon))[:, 0]
    return sums, relu(sums)


def intervals(lowest: Array, clean: Array, highest: Array, limits: list[float]) -> Intervals:
    rows = np.column_stack([lowest, clean, highest]).astype(float).round(3)
    return Intervals(rows=rows.tolist(), limits=limits)


def proof(model: Sequential, one: Data, epsilon: int) -> Proof:
    rivals, box = rivals_of(one), box_around(one.pictures, epsilon)
    clean = model.layers[0](one.pictures)[0]
    order = np.argsort(-clean)
    sums, activations = (each[:, order] for each in neuron_bounds(model, one, epsilon))
    widest = neuron_bounds(model, one, LARGEST_EPSILON)[0]
    limits = [min(float(widest.min()), 0), max(float(widest.max()), 0)]
    leads, truth = leads_of(model, one)[rivals], one.labels[0]
    as_each_class = Data(one.pictures.repeat(len(CLASSES), axis=0), np.arange(len(CLASSES)))
    proved = proved_leads(model, as_each_class, epsilon)
    # The most that the true class can lead by is the least that the rival can, turned round.
    lowest, highest = proved[truth, rivals], -proved[rivals, truth]
    reach = float(np.abs(leads).max())
    return Proof(
        darkest=shown(box[0]),
        brightest=shown(box[1]),
        sums=intervals(sums[0], clean[order], sums[1], limits),
        activations=intervals(activations[0], clean[order].clip(0), activations[1], limits),
        leads=intervals(lowest, leads, highest, [-reach, 2 * reach]),
        rivals=[CLASSES[label] for label in rivals],
        truth=CLASSES[truth],
        answer=CLASSES[predict(model, one.pictures)[0]],
        lead=float(lowest.min()),
        holds=bool(certify(model, one, epsilon)[0]),
    )


def worst_nudges(first: Dense, votes: Array) -> Array:
    """For each neuron, the signs that turn it down if it backs the true class, and up if not."""
    signs: Array = -np.sign(first.weights * votes).T
    return signs


def gap(model: Sequential, one: Data, epsilon: int) -> Gap:
    first, _, last = model.layers
    assert isinstance(first, Dense)
    assert isinstance(last, Dense)
    proved = proved_leads(model, one, epsilon)[0]
    rival = min(rivals_of(one), key=lambda label: proved[label])
    votes = last.weights[:, one.labels[0]] - last.weights[:, rival]
    lowest, highest = neuron_bounds(model, one, epsilon)[1]
    costliest = np.argsort(-np.abs(votes) * (highest - lowest))[:WISHES]
    size = epsilon * LEVEL
    wishes = np.clip(one.pictures + size * worst_nudges(first, votes)[costliest], 0, 1)

    def shrink_the_lead(logits: Array) -> Array:
        return one_hot(np.array([rival]), len(CLASSES)) - one_hot(one.labels, len(CLASSES))

    attacked = pgd(model, one.pictures, shrink_the_lead, epsilon=epsilon, steps=STEPS)
    return Gap(
        truth=CLASSES[one.labels[0]],
        rival=CLASSES[rival],
        wishes=[shown_nudge(one.pictures, wish, size) for wish in wishes],
        nudge=shown_nudge(one.pictures, attacked, size),
        clean=float(leads_of(model, one)[rival]),
        attacked=float(leads_of(model, Data(attacked, one.labels))[rival]),
        proved=float(proved[rival]),
    )


def attacked_curve(model: Sequential, data: Data) -> Steps[list[float]]:
    """Accuracy as ε grows. Each attack goes on from the last, and knows nothing of the proof."""
    (pictures, labels), attacked, points = data, data.pictures, []
    for epsilon in EPSILONS:
        if epsilon:
            attacked = yield from pgd_steps(
                model,
                pictures,
                untargeted(labels),
                epsilon=epsilon,
                steps=CURVE_STEPS,
                start=attacked,
            )
        standing = predict(model, attacked) == labels
        pictures, labels, attacked = pictures[standing], labels[standing], attacked[standing]
        points.append(len(labels) / len(data.labels))
        if not len(labels):
            break
    return points + [0.0] * (len(EPSILONS) - len(points))


def certified_curve(model: Sequential, data: Data) -> Steps[list[float]]:
    """A proof that has failed for a small box is not tried on a larger one."""
    standing, points = data, []
    for epsilon in EPSILONS:
        if len(standing.labels):
            standing = standing.subset(certify(model, standing, epsilon))
            yield None
        points.append(len(standing.labels) / len(data.labels))
    return points


def curves(model: Sequential, data: Data) -> Steps[tuple[list[float], list[float]]]:
    attacking, proving = attacked_curve(model, data), certified_curve(model, data)
    attacked = yield from track(attacking, LARGEST_EPSILON * CURVE_STEPS, tr("Attacking"))
    return attacked, (yield from track(proving, len(EPSILONS), tr("Proving")))


def run(lab: Lab, *, picture: int, epsilon: int, network: str) -> Steps[Result]:
    """Each panel has the dial, so news is held back unless there is slow work ahead."""
    data = yield from lab.held_out()
    one, chosen = data.subset([picture]), (yield from contender(lab, network))
    news = Result(proof=proof(chosen, one, epsilon), epsilon=epsilon)
    news.update(Result(count=len(data.labels), curve_epsilons=list(EPSILONS)))
    for name, prefix in PREFIXES.items():
        key = ("certified: curves", name)
        if not lab.knows(key):
            yield news
        model = yield from contender(lab, name)
        attacked, proved = yield from lab.remember(key, partial(curves, model, data))
        scores = {
            "clean_accuracy": attacked[0],
            "attacked": attacked[epsilon],
            "certified": proved[epsilon],
            "curve_attacked": attacked,
            "curve_certified": proved,
        }
        news.update(cast("Result", {prefix + score: value for score, value in scores.items()}))
        if name == "hardened":
            news["gap"] = gap(model, one, epsilon)
    return news
