"""Our side of the language benchmark. Like `jobs.py`, it runs in the worker and natively."""

import time

import numpy as np

from gibbon.arrays import Array
from gibbon.models import smollm

CANDIDATES = 16
PREFIX, LENGTH, REPLY = 20, 16, 20  # tokens in the question, a candidate and a reply


class LanguageJobs:
    def __init__(self, packed: bytes) -> None:
        rng = np.random.default_rng(0)
        self.model = smollm.load(packed)
        self.past = self.model.past_of(rng.integers(1000, 40_000, PREFIX))
        self.candidates = rng.integers(1000, 40_000, (CANDIDATES, LENGTH))

    def score(self) -> Array:
        return self.model.logits(self.candidates, self.past)

    def shortlist(self) -> Array:
        logits, cache = self.model.forward(self.model.embed(self.candidates[:1]), self.past)
        return self.model.scores(self.model.backward(cache, logits))

    def reply(self) -> None:
        token, past = self.candidates[0, 0], self.past
        for _ in range(REPLY):
            logits, past = self.model.step([token], past)
            token = logits.argmax()

    def timed(self, name: str) -> float:
        start = time.perf_counter()
        getattr(self, name)()
        return (time.perf_counter() - start) * 1000
