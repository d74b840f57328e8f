"""Growing the sticker in two halves, each of which goes on from where it was stopped."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import TypedDict

import numpy as np

from gibbon.arrays import Picture
from gibbon.attacks.patch import FINE, GREY, ROUGH, Stage, patch_steps
from gibbon.data import scenes
from gibbon.data.photo_size import SIDE
from gibbon.errors import SettingError, quoted
from gibbon.lab.downloads import Downloads
from gibbon.lab.messages import tr
from gibbon.lab.progress import Progress
from gibbon.lab.shared import Lab
from gibbon.models.imagenet import SUGGESTIONS, TargetError
from gibbon.steps import Steps

SNAPSHOTS = (0.01, 0.04, 0.15, 0.5, 1)  # shares of the steps
GLANCE = 15  # steps between looks at the views, which would flicker if each were shown


class Snapshot(TypedDict):
    picture: Picture
    caption: str


class Grown(TypedDict):
    sticker: Picture
    done: int
    film: list[Snapshot]
    practice: list[Picture]


def aim_of(downloads: Downloads, target: str) -> Steps[int]:
    try:
        return downloads.classes.find(target)
    except TargetError as error:
        yield {"candidates": error.candidates}  # for the page to offer
        hint = ", ".join(error.candidates[:SUGGESTIONS]) or "gibbon"
        message = f"target must be one ImageNet class, not {quoted(target)}; try {hint}"
        raise SettingError(message) from error


def snapshot(sticker: Picture, done: int) -> Snapshot:
    return Snapshot(picture=sticker, caption=tr("step {done}", done=done))


@dataclass
class Nursery:
    lab: Lab
    downloads: Downloads
    aim: int
    steps: int
    room: bytes = b""  # frames from the reader's camera, as RGBA

    def backdrops(self) -> Iterator[Picture]:
        photos = scenes.unpack(self.downloads.read("scenes"))
        yield from (photos[name] for name in scenes.STUDIED)
        yield from np.frombuffer(self.room, np.uint8).reshape(-1, SIDE, SIDE, 4)[..., :3]

    def halfway(self) -> Steps[Grown]:
        grey = Grown(sticker=GREY, done=0, film=[snapshot(GREY, 0)], practice=[])
        return self.remembered("patch: rough", grey, ROUGH, self.steps // 2)

    def finished(self) -> Steps[Grown]:
        half = yield from self.halfway()
        return (yield from self.remembered("patch: fine", half, FINE, self.steps - half["done"]))

    def remembered(self, name: str, start: Grown, stage: Stage, steps: int) -> Steps[Grown]:
        work = partial(self.grow, name, start, stage, steps)
        return self.lab.remember(name, work, version=(self.aim, self.steps, self.room))

    def grow(self, name: str, start: Grown, stage: Stage, steps: int) -> Steps[Grown]:
        model, rng = self.downloads.model("mobilenetv2"), self.lab.rng(name)
        backdrops, grown = list(self.backdrops()), start.copy()
        yield start
        for growth in patch_steps(model, backdrops, self.aim, start["sticker"], stage, steps, rng):
            if growth is None:
                yield None
                continue
            done = grown["done"] + 1
            grown.update({"sticker": growth.sticker, "done": done})
            if done in [ceil(share * self.steps) for share in SNAPSHOTS]:
                grown["film"] = [*grown["film"], snapshot(growth.sticker, done)]
            glance = done % GLANCE == 1
            if glance:
                grown["practice"] = growth.pictures()[: FINE.views]
            yield Progress(
                done / self.steps, tr("Step {done} of {steps}", done=done, steps=self.steps)
            )
            yield grown if glance else {"sticker": growth.sticker, "done": done}
        return grown
