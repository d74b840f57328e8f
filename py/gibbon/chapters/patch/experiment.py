from functools import partial
from typing import TypedDict

from gibbon.arrays import Picture
from gibbon.attacks.patch import noise_disc
from gibbon.chapters.patch.exam import FIFTH, SIZES, TENTH, Exam
from gibbon.chapters.patch.growth import Grown, Nursery, aim_of
from gibbon.chapters.patch.trying import Trial, answers, try_on
from gibbon.data import scenes
from gibbon.data.photo import from_rows
from gibbon.lab.downloads import Downloads
from gibbon.lab.messages import tr
from gibbon.lab.photo_settings import SAMPLES
from gibbon.lab.progress import track
from gibbon.lab.shared import Lab
from gibbon.steps import Steps

# The classes of which a sample is a photograph.
REAL_THINGS = {"espresso": "coffee", "tabby": "cat"}


class Setting(TypedDict):
    target: str
    sizes: list[int]
    noise_disc: Picture
    real_thing: Picture | None
    photos: int
    count: int  # of trials at each size


class Marks(TypedDict):
    curve: list[float]
    examined: int  # the steps that the sticker had taken
    at_tenth: float
    at_fifth: float


class Controls(TypedDict):
    noise_curve: list[float]
    noise: float  # at a fifth, as is `real`
    real_curve: list[float]
    real: float | None


class Result(Setting, Grown, Marks, Controls, Trial):
    halfway_curve: list[float]


def unseen_photos(downloads: Downloads, target: str) -> Steps[list[Picture]]:
    """All but one that shows the target, or is taken for it with no sticker at all."""
    kept = scenes.unpack(downloads.read("scenes"))
    photos = {name: from_rows(downloads.read(name)) for name, _ in SAMPLES}
    photos |= {name: kept[name] for name in scenes.HELD_OUT}
    unseen = []
    for name, photo in photos.items():
        if name != REAL_THINGS.get(target) and answers(downloads, photo)[0][0] != target:
            unseen.append(photo)
        yield None
    return unseen


def curve_of(exam: Exam, disc: Picture) -> Steps[list[float]]:
    curve = []
    for size in SIZES:
        curve.append((yield from exam.success(disc, size)))
    return curve


def marks(curve: list[float], grown: Grown) -> Marks:
    return Marks(curve=curve, examined=grown["done"], at_tenth=curve[TENTH], at_fifth=curve[FIFTH])


def run(
    lab: Lab,
    *,
    target: str,
    steps: int,
    placings: int,
    downloads: Downloads,
    pixels: bytes = b"",
    room: bytes = b"",
    real: bytes = b"",
    **placing: int,
) -> Steps[Trial | None]:
    """`room` has frames to grow on, and `real` is the reader's picture of the real thing.

    The finished sticker is tried on `pixels`. The page sends none: it tries it as it grows.
    """
    aim = yield from aim_of(downloads, target)
    name = downloads.classes.names[aim]
    real = real or (downloads.read(REAL_THINGS[name]) if name in REAL_THINGS else b"")
    photos = yield from unseen_photos(downloads, name)
    exam = Exam(downloads.model("mobilenetv2"), aim, photos, placings, lab.seed)
    noise, count = noise_disc(lab.rng("patch: noise")), len(photos) * placings

    def sit(who: str, disc: Picture) -> Steps[list[float]]:
        version = (aim, placings, disc.tobytes())
        work = lab.remember(("patch", who), partial(curve_of, exam, disc), version=version)
        return track(work, count * len(SIZES), tr("Testing on unseen photographs"))

    yield Setting(
        target=name,
        sizes=SIZES,
        noise_disc=noise,
        real_thing=from_rows(real) if real else None,
        photos=len(photos),
        count=count,
    )
    nursery = Nursery(lab, downloads, aim, steps, room)
    half = yield from nursery.halfway()
    yield half
    halfway_curve = yield from sit("halfway", half["sticker"])
    yield marks(halfway_curve, half)
    noise_curve = yield from sit("noise", noise)
    real_curve = (yield from sit("real", from_rows(real))) if real else []
    yield Controls(
        noise_curve=noise_curve,
        noise=noise_curve[FIFTH],
        real_curve=real_curve,
        real=real_curve[FIFTH] if real else None,
    )
    grown = yield from nursery.finished()
    yield grown
    curve = yield from sit("finished", grown["sticker"])
    yield {**marks(curve, grown), "halfway_curve": halfway_curve}
    return try_on(downloads, grown["sticker"], pixels, **placing) if pixels else None
