"""Adversarial patch (Brown and others, 2017, arXiv:1712.09665): one sticker for every scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from gibbon.arrays import Array, Picture
from gibbon.attacks.gradient import input_gradient
from gibbon.attacks.objectives import HUGE
from gibbon.data.camera import Pose
from gibbon.data.levels import from_bytes, to_bytes
from gibbon.data.photo_size import SIDE
from gibbon.data.sticker import random_pose, sticking, stuck
from gibbon.nn.adam import Adam
from gibbon.nn.layers import Dense, Layer, Residual, Sequential
from gibbon.nn.losses import one_hot, softmax
from gibbon.steps import each

WIDTH = 64  # of the sticker, in pixels
GREY = np.full((WIDTH, WIDTH, 3), 128, np.uint8)
BATCHES = 2  # to a step
SHARES = (0.07, 0.17)  # of a whole photograph, that it covers as it learns
RIVALRY = 0.25  # how much the rival classes count against the target
LEAK, DAMPING = 0.3, 0.6


class Stage(NamedTuple):
    """A convolutional network takes a picture of any size, and averages what it finds in each
    place. So a view need hold only the sticker's neighbourhood, at a fraction of the cost."""

    side: int  # of a view
    views: int  # to a batch
    rates: tuple[float, float]  # Adam's, at the first step and the last


ROUGH, FINE = Stage(96, 4, (0.1, 0.05)), Stage(128, 3, (0.05, 0.005))


class Views(NamedTuple):
    """A batch of chances to be seen: where the sticker lies, in what light and how sharply."""

    backdrops: Picture
    poses: list[Pose]
    light: Dense
    detail: int

    def layers(self) -> list[Layer]:
        return [self.light, sticking(from_bytes(self.backdrops), self.poses, WIDTH, self.detail)]


class Growth(NamedTuple):
    sticker: Picture
    views: Views

    def pictures(self) -> list[Picture]:
        return list(to_bytes(Sequential(self.views.layers())(from_bytes(self.sticker[None]))))


def random_light(rng: np.random.Generator) -> Dense:
    """Ink and lamps mix a pixel's colours: paler, flatter, dimmer or brighter, and tinted."""
    saturation, contrast = rng.uniform(0.75, 1, 2)
    gain = rng.uniform(0.85, 1.1) * rng.uniform(0.94, 1.06, 3)
    mixing = contrast * (saturation * np.eye(3) + (1 - saturation) / 3)
    return Dense((mixing * gain).astype("f"), ((1 - contrast) / 2 * gain).astype("f"))


def random_views(scenes: Sequence[Picture], stage: Stage, rng: np.random.Generator) -> Views:
    crops, poses = [], []
    for scene in rng.integers(len(scenes), size=stage.views):
        x, y = rng.integers(SIDE - stage.side + 1, size=2)
        crops.append(scenes[scene][y : y + stage.side, x : x + stage.side])
        poses.append(random_pose(rng.uniform(*SHARES), stage.side, rng))
    return Views(np.stack(crops), poses, random_light(rng), int(rng.integers(48, WIDTH + 1)))


@dataclass(eq=False)
class Leaky(Layer):
    """A ReLU that is off passes back no gradient, so nothing would ever wake it. This one leaks."""

    relu: Layer

    def forward(self, x: Array) -> tuple[Array, object]:
        return self.relu.forward(x)

    def backward(self, cache: object, gradient: Array) -> Array:
        return LEAK * gradient + self.relu.backward(cache, (1 - LEAK) * gradient)


class Damped(Layer):
    """Favours a residual block's shortcut, whose gradient varies less from view to view."""

    def forward(self, x: Array) -> tuple[Array, None]:
        return x, None

    def backward(self, cache: None, gradient: Array) -> Array:
        return DAMPING * gradient


def eased(model: Sequential) -> list[Layer]:
    """MobileNetV2 with the very same answers, and a backward pass that is a better guide."""
    *body, relu, pool, head = (
        Residual([layer.branch, Damped()]) if isinstance(layer, Residual) else layer
        for layer in model.layers
    )
    return [*body, Leaky(relu), pool, head]


def sticker_gradient(model: Sequential, target: int, sticker: Array, views: Views) -> Array:
    """Sticking it on is just the model's first layers, so the gradient comes back to it."""

    def objective(logits: Array) -> Array:
        wanted = one_hot(np.full(len(logits), target), logits.shape[1])
        return wanted - RIVALRY * softmax(logits - HUGE * wanted)

    return input_gradient(Sequential(views.layers() + eased(model)), sticker, objective)[1]


def patch_steps(
    model: Sequential,
    scenes: Sequence[Picture],
    target: int,
    start: Picture,
    stage: Stage,
    steps: int,
    rng: np.random.Generator,
) -> Iterator[Growth | None]:
    """Raise the target's logit in ever new views. There is no ε: any colour is allowed."""
    sticker = from_bytes(start[None])
    adam = Adam([sticker], stage.rates[0])
    for rate in np.linspace(*stage.rates, steps).tolist():
        batches = [random_views(scenes, stage, rng) for _ in range(BATCHES)]
        gradients = yield from each(partial(sticker_gradient, model, target, sticker), batches)
        adam.learning_rate = rate
        adam.step([-np.sum(gradients, axis=0)])
        sticker.clip(0, 1, out=sticker)
        yield Growth(to_bytes(sticker[0]), batches[0])


def noise_disc(rng: np.random.Generator) -> Picture:
    """The control: it hides as much of a photograph as the sticker, and has learned nothing."""
    return rng.integers(256, size=(WIDTH, WIDTH, 3), dtype=np.uint8)


def hits(model: Layer, target: int, disc: Picture, trial: tuple[Picture, Pose]) -> bool:
    """With the disc on a whole photograph, is the target the model's first answer?"""
    return bool(model(from_bytes(stuck(disc, *trial)[None])).argmax() == target)
