"""Attacking several models at once (Liu and others, 2016, arXiv:1611.02770)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gibbon.arrays import Array
from gibbon.nn.layers import Layer


@dataclass(eq=False)
class Ensemble(Layer):
    """Several models as one, by averaging their logits. What helps on only one is watered down."""

    models: Sequence[Layer]

    def forward(self, x: Array) -> tuple[Array, Sequence[Any]]:
        logits, caches = zip(*(model.forward(x) for model in self.models), strict=True)
        return np.mean(logits, axis=0), caches

    def backward(self, caches: Sequence[Any], gradient: Array) -> Array:
        pairs = zip(self.models, caches, strict=True)
        mean: Array = np.mean([model.backward(cache, gradient) for model, cache in pairs], axis=0)
        return mean
