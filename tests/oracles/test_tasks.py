"""The checks of the pupils' route, on the experiments' real results, with no browser."""

import importlib
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest

import gibbon
from gibbon.chapters.pencil.rules import PUZZLES
from gibbon.lab.settings import experiment_settings, settings_of
from gibbon.lab.strokes import packed

ROW, COLUMN = np.mgrid[-12:12, -12:12].reshape(2, -1)
DISC, BAR = ROW**2 + COLUMN**2 < 49, abs(ROW - 2) < 3


@pytest.fixture
def tasks(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyscript", MagicMock())
    monkeypatch.setitem(sys.modules, "pyscript.ffi", MagicMock())
    stored = {}
    storage = SimpleNamespace(read=stored.get, write=lambda *item: stored.update([item]) or True)
    monkeypatch.setattr("gibbon_page.work.STORAGE", storage)
    return importlib.import_module("gibbon_page.course.tasks")


def attempt(task, chapter, values=None, **changes):
    settings = {name: each.default for name, each in settings_of(chapter).items()} | changes
    sent = {name: settings[name] for name in experiment_settings(chapter)}
    values = values or gibbon.run(chapter, **sent)
    task.widget = SimpleNamespace(
        settings=settings, own=changes.get("own"), puzzle=PUZZLES["small"]
    )
    task.check(settings, values)
    return values


def test_three_different_answers_count_but_not_the_drawing_that_was_given(tasks):
    task, scores = tasks.Draw(MagicMock()), []
    attempt(task, "sketch")
    for cells in 0 * DISC, -1 * DISC, -1 * DISC, 1 * DISC, -1 * BAR:
        attempt(task, "sketch", drawing=packed(cells.tolist()))
        scores.append(task.score())
    assert scores == [0, 0.33, 0.33, 0.66, 1]


def test_a_nudge_by_hand_counts_within_its_budget_and_the_best_stays(tasks):
    task = tasks.ByHand(MagicMock())
    shown = np.asarray(attempt(task, "sketch", epsilon=16)["nudge"], int)
    signs = np.sign(shown[..., 0] - shown[..., 2]).ravel().tolist()
    scores = []
    for epsilon, nudge in (17, signs), (1, signs), (16, signs), (16, [-sign for sign in signs]):
        attempt(task, "sketch", epsilon=epsilon, nudge=packed(nudge))
        scores.append(task.score())
    assert 0 == scores[0] < scores[1] < scores[2] == scores[3] == 1


def test_the_smallest_epsilon_must_be_claimed_and_shown_to_be_the_smallest(tasks):
    task = tasks.Smallest(MagicMock())

    def claim(epsilon, **changes):
        task.claimed = True
        attempt(task, "bench", epsilon=epsilon, **changes)
        return task.advice

    assert "still right" in claim(0)
    assert "not tried ε = 19" in claim(20)
    for smallest in range(1, 20):
        values = attempt(task, "bench", epsilon=smallest)
        if values["after"]["answer"] != values["truth"]:
            break
    assert "smaller ε fools it too" in claim(20)
    assert "noise off" in claim(smallest, noise=True)
    assert not task.done()
    assert (claim(smallest), task.done(), task.found()["epsilon"]) == ("", True, smallest)
    assert "not tried" in claim(20, picture=1)


def test_the_pencil_game_counts_only_on_a_budget_of_one(tasks):
    task = tasks.Pencil(MagicMock())
    attempt(task, "pencil", {"score": -9}, budget=2)
    attempt(task, "pencil", {"score": 1})
    assert 0.9 < task.score() < 1
    attempt(task, "pencil", {"score": 0})
    assert task.done()


def test_a_sample_photo_earns_half_with_a_new_target_and_an_own_one_all(tasks):
    task, scores = tasks.Photo(MagicMock()), []
    result = {"before": "tabby", "after": "toaster", "fooled": True}
    for fooled, changes in (1, {}), (0, {"own": 1}), (1, {"target": "toaster"}), (1, {"own": 1}):
        attempt(task, "photo", result | {"fooled": fooled}, **changes)
        scores.append(task.score())
    assert scores == [0, 0, 0.5, 1]
    assert task.found() == {"before": "tabby", "after": "toaster", "seed": 1}
