"""Success against size, on whole photographs that the sticker never saw."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from gibbon.arrays import Picture
from gibbon.attacks.patch import hits
from gibbon.data.photo_size import SIDE
from gibbon.data.sticker import random_pose
from gibbon.nn.layers import Layer
from gibbon.steps import Steps, each

SIZES = [2, 5, 10, 20, 30]  # per cent of the picture
TENTH, FIFTH = SIZES.index(10), SIZES.index(20)


@dataclass
class Exam:
    """Every disc that sits it gets the same photographs and the same poses."""

    model: Layer
    target: int
    photos: list[Picture]
    placings: int
    seed: int

    def success(self, disc: Picture, size: int) -> Steps[float]:
        rng = np.random.default_rng([self.seed, size])
        trials = [
            (photo, random_pose(size / 100, SIDE, rng))
            for photo in self.photos
            for _ in range(self.placings)
        ]
        marks = yield from each(partial(hits, self.model, self.target, disc), trials)
        return sum(marks) / len(marks)
