"""Once learned, batch norm only scales and shifts each channel, as a convolution can by itself."""

from collections.abc import Mapping

import numpy as np

from gibbon.arrays import Array

EPSILON = 1e-5


def fold(state: Mapping[str, Array], convolution: str, norm: str) -> tuple[Array, Array]:
    """One layer's weights, with outputs on the last axis, and its bias."""
    scale = state[f"{norm}.weight"] / np.sqrt(state[f"{norm}.running_var"] + EPSILON)
    outputs_last = state[f"{convolution}.weight"].transpose(2, 3, 1, 0).squeeze()
    bias = state[f"{norm}.bias"] - state[f"{norm}.running_mean"] * scale
    return np.ascontiguousarray(outputs_last * scale), bias
