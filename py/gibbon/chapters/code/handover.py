"""Carries a reader's returned array from the worker that ran the code to the one that marks it.

Only pictures cross to the page without entering its Python, so the array's bytes go as one.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gibbon import chapters
from gibbon.chapters.code.experiment import attempt, exam_for
from gibbon.lab.settings import settle
from gibbon.steps import Steps


def start(name: str, settings: Mapping[str, object], **inputs: bytes) -> Steps[Mapping[str, Any]]:
    values: dict[str, Any] = settle("code", dict(settings))
    seed, exercise = values["seed"], values["exercise"]
    if name == "mark":
        greys = np.frombuffer(inputs["rgba"], np.uint8)[::4].copy()
        returned = greys.view(np.float32).reshape((yield from exam_for(seed, exercise)).shape)
        return (yield from chapters.start("code", settings, returned=returned))
    outcome = yield from attempt(seed, exercise=exercise, source=inputs["source"])
    if outcome["returned"] is None:
        return outcome
    rows = outcome["returned"].reshape(-1, outcome["returned"].shape[-1])
    return {**outcome, "returned": np.ascontiguousarray(rows).view(np.uint8)}
