"""What a reader's code is handed: names that it starts with, and helpers among its arguments."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from gibbon.api.inputs import as_batch, as_pixels
from gibbon.api.network import LEEWAY, Network
from gibbon.arrays import Array, Labels, Picture
from gibbon.attacks.gradient import input_gradient
from gibbon.attacks.objectives import untargeted
from gibbon.data.camera import Camera, Pose, random_poses
from gibbon.data.cartoons import PIXELS, SIDE
from gibbon.data.classes import CLASSES
from gibbon.data.display import coloured
from gibbon.data.levels import to_levels
from gibbon.defences.quantisation import Quantise
from gibbon.errors import InputError
from gibbon.lab.defended import network_named
from gibbon.lab.messages import tr
from gibbon.lab.reporting import shown
from gibbon.lab.shared import Lab
from gibbon.nn.adam import Adam
from gibbon.nn.layers import Layer, Sequential
from gibbon.nn.training import train_step
from gibbon.steps import Steps

MOST_SHOWN = 8


def slope(network: Network, pictures: Array, labels: Labels) -> Array:
    """For every pixel: how fast does making it brighter turn the network away from the label?"""
    _, labels = network.checked((pictures, labels), LEEWAY)
    return input_gradient(network, pictures, untargeted(labels))[1]


def as_network(model: Sequential) -> Network:
    return Network(model.layers, (PIXELS,), CLASSES)


def as_rows(pictures: object) -> Array:
    return as_batch(as_pixels(pictures, LEEWAY), (PIXELS,))


def drawn(pictures: Array) -> list[Picture]:
    """The first few rows. One with negative values is drawn as a nudge."""
    rows = np.reshape(pictures, (-1, PIXELS))[:MOST_SHOWN]
    return [coloured(row.reshape(SIDE, SIDE)) if row.min() < 0 else shown(row) for row in rows]


def belongings(lab: Lab, *, hardened: bool) -> Steps[dict[str, object]]:
    """The names that depend on the seed. The hardened network takes a second or two to train."""
    names: dict[str, object] = {"studied": (yield from lab.studied())}
    for name in ["plain", "rounded", "hardened"] if hardened else ["plain", "rounded"]:
        names[name] = as_network((yield from network_named(lab, name)))
    return names


def toolbox(owned: dict[str, object], show: Callable[[Array], None]) -> dict[str, Any]:
    """The names that a reader's code starts with, each a copy that it is free to spoil."""
    tools = {"CLASSES": CLASSES, "to_shades": Quantise(), "np": np, "slope": slope, "show": show}
    return {name: deepcopy(each) for name, each in owned.items()} | tools


@dataclass(eq=False)
class Questions:
    """`ask(pictures)` gives a hidden network's logits for 8-bit pictures. Each is one question."""

    model: Layer
    allowed: int
    asked: int = 0

    def __call__(self, pictures: object) -> Array:
        rows = as_rows(pictures)
        if self.asked + len(rows) > self.allowed:
            raise InputError(tr("the questions have run out, at {n} in all", n=self.allowed))
        self.asked += len(rows)
        return self.model(to_levels(rows))


@dataclass(eq=False)
class Snapshots:
    """`snap(pictures)` gives their views from one new pose, and a function that carries a slope
    on those views back to the pictures.
    """

    reach: Pose
    rng: np.random.Generator

    def __call__(self, pictures: object) -> tuple[Array, Callable[[Array], Array]]:
        camera = Camera(random_poses(1, self.reach, self.rng), SIDE, SIDE)

        def back(uphill: Array) -> Array:
            return camera.backward(None, np.asarray(uphill, np.float32).reshape(-1, PIXELS))

        return camera(as_rows(pictures)), back


class Learner:
    """`learn(pictures, labels)` takes one step of Adam on the network's weights."""

    def __init__(self, network: Network, learning_rate: float) -> None:
        self.network, self.optimiser = network, Adam(network.parameters(), learning_rate)

    def __call__(self, pictures: object, labels: object) -> None:
        data = self.network.checked((pictures, labels), LEEWAY)
        train_step(self.network.model, self.optimiser, *data)
