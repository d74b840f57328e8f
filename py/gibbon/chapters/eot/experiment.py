from functools import partial
from typing import NamedTuple, TypedDict

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.attacks.eot import eot_steps
from gibbon.attacks.noise import random_signs
from gibbon.data.camera import Camera, Pose, random_poses
from gibbon.data.cartoons import SIDE
from gibbon.data.classes import CLASSES
from gibbon.data.levels import LEVEL, largest_change, to_levels
from gibbon.lab.messages import tr
from gibbon.lab.progress import in_turn
from gibbon.lab.reporting import Verdict, pandas_of, shown_nudge, verdicts
from gibbon.lab.shared import Lab
from gibbon.nn.layers import Layer
from gibbon.nn.metrics import predict, share
from gibbon.steps import Steps

PANDA, GIBBON = CLASSES.index("panda"), CLASSES.index("gibbon")
PANDAS = 24
FRESH_VIEWS = 25  # of each panda
SURE = 0.99
SPARE_STEPS = 10  # beyond those needed to reach the edge of the budget
REACH = Pose(angle=10, right=1, down=1, zoom=1.05)
DRIVE_PAST = [Pose(*pose) for pose in np.linspace((-10, -1, 0.6, 0.95), (10, 1, -0.6, 1.05), 9)]


class Recipe(NamedTuple):
    views: int
    epsilon: int
    equal: bool  # spend the whole budget, rather than stop once sure


class Result(TypedDict, total=False):
    views: int
    # One panda: untouched, painted for one view, and painted for many.
    seen: list[Verdict]  # through the reader's camera
    nudges: list[Picture]
    sizes: list[int]
    drive_past: list[list[Verdict]]
    # All the pandas.
    one_view: float  # the share of fresh views called a gibbon
    forty_views: float  # the same for the many-view nudge, which has forty by default
    noise: float  # the same for random signs as large as the larger nudge
    head_on: float  # the one-view nudge, seen from the view that it was built for
    clean_accuracy: float
    one_view_size: float  # the largest change to any pixel, averaged over the pandas
    forty_views_size: float
    panda_count: int
    view_count: int


def film(pictures: Array, poses: list[Pose]) -> Array:
    """What an 8-bit camera records of each picture from each pose."""
    return to_levels(Camera(poses, SIDE, SIDE)(pictures))


def subjects(lab: Lab, model: Layer) -> Steps[Array]:
    return pandas_of(model, (yield from lab.held_out()))[:PANDAS]


def practice_cameras(lab: Lab, views: int) -> Steps[list[Camera]]:
    """One that only looks head on, and one with many views."""

    def set_up() -> Steps[list[Camera]]:
        many = random_poses(views, REACH, lab.rng("eot: practice views"))
        yield None
        return [Camera(poses, SIDE, SIDE) for poses in ([Pose()], many)]

    return lab.remember("eot: cameras", set_up, version=views)


def paint(lab: Lab, model: Layer, panda: Array, recipe: Recipe) -> Steps[Array]:
    """The panda untouched, and then painted for each camera."""
    epsilon, enough = recipe.epsilon, np.inf if recipe.equal else SURE
    painted, steps = [panda], epsilon + SPARE_STEPS
    for camera in (yield from practice_cameras(lab, recipe.views)):
        attack = eot_steps(
            model, camera, panda, GIBBON, epsilon=epsilon, steps=steps, enough=enough
        )
        painted.append((yield from attack))
    return np.concatenate(painted)


def tally(lab: Lab, model: Layer, pandas: Array, recipe: Recipe) -> Steps[Result]:
    """Paint every panda, and film it from views that no attack has practised on."""
    chance = lab.rng("eot: fresh views")
    answers, head_on, sizes = [], [], []

    def examine(panda: Array) -> Steps[None]:
        painted = yield from paint(lab, model, panda, recipe)
        sizes.append([largest_change(panda[0], each) for each in painted])
        noisy = random_signs(panda, epsilon=max(sizes[-1]), rng=chance)
        footage = film(np.concatenate([painted, noisy]), random_poses(FRESH_VIEWS, REACH, chance))
        answers.append(predict(model, footage).reshape(-1, FRESH_VIEWS))
        head_on.append(predict(model, painted[1:2]))
        yield None

    yield from in_turn([examine(panda) for panda in pandas[:, None]], tr("Filming"))
    untouched, one_view, many_views, noise = np.concatenate(answers, axis=1)
    _, one_view_size, many_views_size = np.mean(sizes, axis=0).tolist()
    return Result(
        one_view=share(one_view == GIBBON),
        forty_views=share(many_views == GIBBON),
        noise=share(noise == GIBBON),
        head_on=share(np.array(head_on) == GIBBON),
        clean_accuracy=share(untouched == PANDA),
        one_view_size=one_view_size,
        forty_views_size=many_views_size,
        panda_count=len(pandas),
        view_count=len(untouched),
    )


def run(
    lab: Lab, *, picture: int, views: int, epsilon: int, equal: bool, **camera: float
) -> Steps[Result]:
    model, recipe = (yield from lab.network()), Recipe(views, epsilon, equal)
    pandas = yield from lab.remember("eot: pandas", lambda: subjects(lab, model))
    painted = yield from lab.remember(
        "eot: one",
        lambda: paint(lab, model, pandas[[picture]], recipe),
        version=(picture, recipe),
    )
    truths = np.full(len(DRIVE_PAST), PANDA)
    pose = Pose(**camera | {"zoom": camera["zoom"] / 100})
    sizes = [largest_change(painted[0], each) for each in painted]
    yield Result(
        seen=verdicts(model, film(painted, [pose]), truths),
        views=views,
        nudges=[shown_nudge(painted[0], each, max(sizes) * LEVEL) for each in painted],
        sizes=sizes,
        drive_past=[verdicts(model, film(each, DRIVE_PAST), truths) for each in painted[:, None]],
    )
    scoring = partial(tally, lab, model, pandas, recipe)
    return (yield from lab.remember("eot: all", scoring, version=recipe))
