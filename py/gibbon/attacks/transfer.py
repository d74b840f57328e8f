"""Attacks that are built on one model, the surrogate, in order to fool another.

Momentum is from Dong and others (2017, arXiv:1710.06081), varied views from Xie and others (2018,
arXiv:1803.06978), and the raw logit from Zhao, Liu and Larson (2020, arXiv:2012.11207).
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from gibbon.arrays import Array
from gibbon.attacks.gradient import gradient_ascent
from gibbon.attacks.norms import TINY, check_epsilon, linf_round, linf_step
from gibbon.attacks.objectives import Objective
from gibbon.data.camera import Camera, Pose, random_poses
from gibbon.nn.layers import Layer, Sequential
from gibbon.steps import each

STRIDE = 2  # grey levels: enough for a few steps to undo a choice that suited only one view


@dataclass(eq=False)
class RawLogits:
    """Raise the logits whose weight is positive, and lower those whose weight is negative.

    A softmax would weigh them by the surrogate's other answers, which no stranger shares.
    """

    weights: Array

    def __call__(self, logits: Array) -> Array:
        return np.tile(self.weights, (len(logits), 1))


@dataclass(eq=False)
class Momentum:
    """Step by the running total of the gradients, in which one step's quirks cancel another's."""

    decay: float  # 0 forgets at once, which is plain PGD. 1 forgets nothing
    velocity: Array

    def __call__(
        self, pictures: Array, gradient: Array, originals: Array, step_size: float, epsilon: float
    ) -> Array:
        size = np.abs(gradient).mean(axis=(1, 2, 3), keepdims=True)
        self.velocity = self.decay * self.velocity + gradient / (size + TINY)
        return linf_step(pictures, self.velocity, originals, step_size, epsilon)


def varied_views(count: int, side: int, rng: np.random.Generator) -> list[Pose]:
    return random_poses(count, Pose(angle=9, right=0.06 * side, down=0.06 * side, zoom=1.25), rng)


class Recipe(NamedTuple):
    model: Layer
    objective: Objective
    decay: float = 0
    views: Sequence[Pose] = ()  # one for each step; with none, the model sees the picture itself


class Walk(NamedTuple):
    pictures: Array
    velocity: Array


def transfer_step(
    originals: Array, epsilon: int, step_size: float, number: int, state: tuple[Recipe, Walk]
) -> Walk:
    """One turn of the usual loop. A view is just a first layer, and momentum just an update."""
    (model, objective, decay, views), (pictures, velocity) = state
    if views:
        model = Sequential([Camera([views[number]], *originals.shape[1:3]), model])
    update = Momentum(decay, velocity)
    ascent = gradient_ascent(
        model,
        originals,
        objective,
        epsilon=epsilon,
        step_size=step_size,
        start=pictures,
        update=update,
    )
    return Walk(next(ascent).after, update.velocity)


def transfer_steps(
    recipes: Sequence[Recipe], originals: Array, *, epsilon: int, steps: int
) -> Generator[list[Array] | None, None, list[Array]]:
    """Attack pictures[picture, row, column, channel] by each recipe, with the same ε and steps.

    After each step it yields what every recipe has made so far, in whole grey levels.
    """
    check_epsilon(epsilon)
    step_size = max(min(STRIDE, epsilon / 4), epsilon / steps)
    walks = [Walk(originals, np.zeros_like(originals))] * len(recipes)
    for number in range(steps):
        step = partial(transfer_step, originals, epsilon, step_size, number)
        walks = yield from each(step, list(zip(recipes, walks, strict=True)))
        attacked = [linf_round(walk.pictures, originals, epsilon) for walk in walks]
        yield attacked
    return attacked
