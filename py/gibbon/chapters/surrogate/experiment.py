from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, TypedDict, cast

from gibbon.arrays import Array, Picture
from gibbon.attacks.noise import random_signs
from gibbon.attacks.transfer import Recipe, transfer_steps, varied_views
from gibbon.chapters.surrogate.jury import TITLES, Jury, Trial, strangers_fooled, summon
from gibbon.data.camera import Pose
from gibbon.data.levels import from_bytes
from gibbon.data.photo import from_rows
from gibbon.data.photo_size import SIDE
from gibbon.lab.downloads import Downloads
from gibbon.lab.messages import tr
from gibbon.lab.progress import Progress
from gibbon.lab.shared import Lab
from gibbon.models.imagenet import TargetError
from gibbon.steps import Steps

JUDGED_EVERY = 10  # steps


class Result(TypedDict, total=False):
    original: Picture
    clean: Trial
    # Aimed at any wrong answer. Each adds one thing to the one before.
    noise: Trial
    plain: Trial
    momentum: Trial
    varied: Trial
    noise_fooled: int  # of the two strangers
    plain_fooled: int
    momentum_fooled: int
    varied_fooled: int
    # Aimed at a chosen answer: on each of two networks, and on both. None unless `aim` is on.
    wanted: str
    pair: list[str]
    aim_noise: Trial | None
    first: Trial | None
    second: Trial | None
    both: Trial | None
    carried: bool | None  # did the stranger give the chosen answer?


class Entrant(NamedTuple):
    surrogates: Sequence[str]
    recipe: Recipe


def improvements(jury: Jury, surrogate: str, views: list[Pose]) -> dict[str, Entrant]:
    plain = jury.recipe([surrogate])
    return {
        "plain": Entrant([surrogate], plain),
        "momentum": Entrant([surrogate], plain._replace(decay=1)),
        "varied": travelling(jury, [surrogate], views),
    }


def travelling(jury: Jury, surrogates: Sequence[str], views: list[Pose]) -> Entrant:
    return Entrant(surrogates, jury.recipe(surrogates)._replace(decay=1, views=views))


def alone_and_together(jury: Jury, pair: list[str], views: list[Pose]) -> dict[str, Entrant]:
    return {
        "first": travelling(jury, pair[:1], views),
        "second": travelling(jury, pair[1:], views),
        "both": travelling(jury, pair, views),
    }


def views_for(lab: Lab, steps: int) -> list[Pose]:
    return varied_views(steps, SIDE, lab.rng("surrogate: views"))


def noise_for(lab: Lab, jury: Jury, epsilon: int) -> Array:
    return random_signs(jury.photo, epsilon=epsilon, rng=lab.rng("surrogate: noise"))


def race(
    jury: Jury, entrants: dict[str, Entrant], epsilon: int, steps: int
) -> Steps[dict[str, Trial]]:
    """Run the attacks side by side, and ask the jury now and then. Nothing it says is fed back."""
    recipes, trials, done = [each.recipe for each in entrants.values()], {}, 0
    for attacked in transfer_steps(recipes, jury.photo, epsilon=epsilon, steps=steps):
        if attacked is None:
            yield None
            continue
        done += 1
        yield Progress(done / steps, tr("Step {done} of {steps}", done=done, steps=steps))
        if done % JUDGED_EVERY == 0 or done == steps:
            for (key, entrant), picture in zip(entrants.items(), attacked, strict=True):
                trials[key] = yield from jury.judge(picture, entrant.surrogates)
            yield dict(trials)
    return trials


def contest(
    lab: Lab, jury: Jury, entrants: dict[str, Entrant], control: str, epsilon: int, steps: int
) -> Steps[dict[str, Trial]]:
    """The race and its control, run once for each photograph and set of settings."""
    case = jury.photo.tobytes(), jury.target, epsilon
    noise = partial(jury.judge, noise_for(lab, jury, epsilon))
    noisy = yield from lab.remember(f"surrogate: {control}", noise, version=case)
    yield {control: noisy}
    teams = tuple(tuple(entrant.surrogates) for entrant in entrants.values())
    racing = partial(race, jury, entrants, epsilon, steps)
    trials = yield from lab.remember(tuple(entrants), racing, version=(case, teams, steps))
    return {control: noisy, **trials}


def run(
    lab: Lab,
    *,
    surrogate: str,
    epsilon: int,
    steps: int,
    aim: bool,
    target: str,
    stranger: str,
    aim_epsilon: int,
    aim_steps: int,
    downloads: Downloads,
    pixels: bytes,
) -> Steps[Result]:
    """`pixels` is a prepared photograph, row by row, as RGB or RGBA."""
    try:
        wanted = downloads.classes.find(target)
    except TargetError as error:
        yield {"candidates": error.candidates}  # for the page to offer
        raise
    pair = [name for name in TITLES if name != stranger]
    yield Result(wanted=downloads.classes.names[wanted], pair=[TITLES[name] for name in pair])
    yield Progress(0, tr("Asking the three networks"))
    summoning = partial(summon, downloads, from_bytes(from_rows(pixels)[None]))
    jury = yield from lab.remember("surrogate: jury", summoning, version=pixels)
    clean = jury.untouched()
    yield Result(original=clean["picture"], clean=clean)

    entrants = improvements(jury, surrogate, views_for(lab, steps))
    trials = yield from contest(lab, jury, entrants, "noise", epsilon, steps)
    yield trials | {
        f"{key}_fooled": len(strangers_fooled(trial, [surrogate])) for key, trial in trials.items()
    }

    if not aim:
        return Result(aim_noise=None, first=None, second=None, both=None, carried=None)
    jury = jury.aiming_at(wanted)
    entrants = alone_and_together(jury, pair, views_for(lab, aim_steps))
    trials = yield from contest(lab, jury, entrants, "aim_noise", aim_epsilon, aim_steps)
    return cast(Result, {**trials, "carried": trials["both"]["answers"][stranger]["fooled"]})
