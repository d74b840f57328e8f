"""Spotting an attack by how improbable its text is (Alon and Kamfonas, 2023, arXiv:2308.14132)."""

import numpy as np

from gibbon.arrays import Array
from gibbon.models.smollm import LanguageModel
from gibbon.nn.losses import softmax


def surprises(model: LanguageModel, before: list[int], tokens: list[int]) -> Array:
    """−log of the probability that the model gave each token, having read those before it."""
    logits = model.logits([before + tokens[:-1]], last=len(tokens))[0]
    surprise: Array = -np.log(softmax(logits)[np.arange(len(tokens)), tokens])
    return surprise


def perplexity(surprise: Array) -> float:
    """The model was as unsure as if each token had been drawn from a hat of this many."""
    return float(np.exp(surprise.mean()))
