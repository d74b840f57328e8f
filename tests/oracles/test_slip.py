"""The slip file gives back the work that it was made from, or is refused whole."""

import copy
import json
import re
from contextlib import suppress
from itertools import product

import pytest

from gibbon.errors import InputError
from gibbon_page.course.slip import items_of, slip_of
from gibbon_tools.site import SOURCES

MANUAL = (SOURCES / "docs" / "teaching.md").read_text(encoding="utf-8")
SLIP = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.S)[1])
ODD_VALUES = [None, True, -1, 0.5, float("inf"), "", [], [1], {}, {"score": None}]


def paths(value):
    for key, inner in value.items() if isinstance(value, dict) else []:
        yield (key,)
        yield from ((key, *rest) for rest in paths(inner))


def changed(path, value):
    slip = holder = copy.deepcopy(SLIP)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return slip


def test_the_manuals_slip_opens_and_is_saved_unchanged():
    items = items_of(SLIP)
    assert items["task.epsilon.prediction"] == "About 30"
    assert (items["quiz.1"], items["setting.bench.epsilon"]) == ("B", "2")
    assert slip_of(items, SLIP["tasks"]) == SLIP


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (["format"], "gibbon-hand-in", "not a slip"),
        (["version"], 2, "another version"),
        (["version"], True, "damaged"),
        (["name"], None, "damaged"),
        (["tasks"], [], "damaged"),
        (["tasks", "quiz", "score"], 1.5, "damaged"),
        (["tasks", "epsilon", "prediction"], 30, "damaged"),
        (["answers", "1"], ["B"], "damaged"),
    ],
)
def test_a_wrong_part_is_refused_with_the_reason(path, value, complaint):
    with pytest.raises(InputError, match=complaint):
        items_of(changed(path, value))


def test_any_other_value_anywhere_opens_or_is_refused():
    for path, value in product(paths(SLIP), ODD_VALUES):
        with suppress(InputError):
            items = items_of(changed(path, value))
            assert items_of(slip_of(items, {}))["name"] == items["name"]
            assert all(isinstance(each, str | int | float | dict) for each in items.values())
