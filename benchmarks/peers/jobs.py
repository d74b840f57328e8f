"""Our side of the race. This file runs in the page's worker, and natively to set out the work."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from gibbon.attacks.gradient import gradient_ascent
from gibbon.attacks.objectives import targeted, untargeted
from gibbon.attacks.pgd import pgd
from gibbon.kernels import matmul
from gibbon.lab.downloads import Downloads
from gibbon.lab.shared import SCHEDULE, Lab
from gibbon.nn.metrics import accuracy, predict
from gibbon.nn.training import training_steps
from gibbon.steps import finish

EPSILON, STEP, STEPS = 8, 0.5, 40
GIBBON = np.array([368])
SHAPES = ((50, 576, 64), (576, 50, 64), (400, 576, 64), (400, 64, 576))  # the lesson's products
UNTUNED_SHAPES = ((1, 576, 64), (37, 301, 19), (4000, 576, 64), (997, 1003, 509), (12544, 16, 96))
FORWARD = {
    "photo_forward": "mobilenetv2",
    "resnet_forward": "resnet18",
    "deit_forward": "deit_tiny",
}

Check = Callable[[], float]


class Jobs:
    """Each job does the timed work, and returns an untimed check that it was done right."""

    def __init__(self, downloads: Downloads) -> None:
        self.lab = Lab()
        _, self.studied = finish(self.lab.prepared(True))
        self.unseen = finish(self.lab.held_out())
        self.trained = finish(self.lab.network())
        self.mobilenet = downloads.model("mobilenetv2")
        self.downloads = downloads
        rgba = np.frombuffer(downloads.read("cat"), np.uint8).reshape(1, 224, 224, 4)
        self.photo = rgba[..., :3] / np.float32(255)

    def train(self) -> Check:
        model = self.lab.untrained("A")
        finish(training_steps(model, self.studied, SCHEDULE, self.lab.rng("order")))
        return lambda: accuracy(model, *self.studied)

    def pgd(self) -> Check:
        pictures, labels = self.unseen
        aim = untargeted(labels)
        attacked = pgd(self.trained, pictures, aim, epsilon=EPSILON, steps=STEPS, step_size=STEP)
        return lambda: accuracy(self.trained, attacked, labels)

    def forward(self, network: str) -> Check:
        answer = int(predict(self.downloads.model(network), self.photo)[0])
        return lambda: answer

    def photo_step(self) -> Check:
        walk = gradient_ascent(
            self.mobilenet, self.photo, targeted(GIBBON), epsilon=EPSILON, step_size=STEP
        )
        self.moved_photo = next(walk).after
        return lambda: 1.0  # the peers are checked against this

    def timed(self, name: str) -> list[Any]:
        start = time.perf_counter()
        check = self.forward(FORWARD[name]) if name in FORWARD else getattr(self, name)()
        return [(time.perf_counter() - start) * 1000, check()]


def gigaflops(rows: int, depth: int, columns: int) -> float:
    """The speed of one matrix product, repeated for long enough to outlast a coarse clock."""
    rng = np.random.default_rng(0)
    a, b = rng.random((rows, depth), np.float32), rng.random((depth, columns), np.float32)
    matmul(a, b)
    start, repeats = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < 0.1:
        matmul(a, b)
        repeats += 1
    return 2 * rows * depth * columns * repeats / elapsed / 1e9
