"""Tells what a student's file is by what it holds, whatever it has been renamed to."""

import codecs
import json
import re
from typing import Any, Literal, NamedTuple

from gibbon.chapters.code import widget_hand_in as hand_in
from gibbon.chapters.code.table import EXERCISES
from gibbon.errors import InputError
from gibbon_tools.errors import UserError
from gibbon_tools.homework import notebooks
from gibbon_tools.homework.code import starter
from gibbon_tools.homework.examiner import Code, Verdict
from gibbon_tools.homework.gathering import Found

MOST_CODE = 1_000_000  # characters
MOST_TASKS = 100
UNATTEMPTED = Verdict(False, 0, "Not attempted.")
UNKNOWN = "This is not a hand-in, a notebook, a slip or an attack-EXERCISE.py."


class Work(NamedTuple):
    """One row to be: code to run, or a verdict that needs no running."""

    exercise: str
    content: Code | Verdict
    kind: Literal["code", "slip", "problem"] = "code"  # only like replaces like


class Reading(NamedTuple):
    name: str
    works: list[Work]


def problem(exercise: str, note: str) -> Work:
    return Work(exercise, Verdict(False, None, note), "problem")


def decoded(content: bytes) -> str:
    """As any Windows editor may have saved it."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    elif 0 in content[:2]:  # UTF-16 with no mark, since every file of ours starts in ASCII
        text = content.decode("utf-16-le" if content[0] else "utf-16-be", errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    return re.sub(r"\r\r?\n|\r", "\n", text)


def read(found: Found) -> Reading:
    try:
        if found.problem:
            raise UserError(found.problem)
        return read_text(decoded(found.content), found.trail[-1])
    except InputError as error:
        exercise = hand_in.exercise_named_in(found.trail[-1], EXERCISES) or ""
        return Reading("", [problem(exercise, f"{found.trail[-1]}: {error}")])


def read_text(text: str, file_name: str) -> Reading:
    if text.lstrip().startswith("{"):
        try:
            reading = read_json(json.loads(text))
        except InputError:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise UserError("This notebook or slip is damaged.") from error
    elif len(text) > MOST_CODE:
        raise UserError(UNKNOWN)
    elif written := hand_in.read(text):
        reading = Reading(written[0], [work_on(*each) for each in dict(written[1]).items()])
    elif exercise := hand_in.exercise_named_in(file_name, EXERCISES):
        if "\0" in text or not re.search(r"\.(py|txt)$", file_name, re.I):
            raise UserError("This is not a Python file.")
        reading = Reading("", [work_on(exercise, text)])
    else:
        raise UserError(UNKNOWN)
    if not reading.works:
        return reading._replace(works=[problem("", f"{file_name}: It holds no exercises.")])
    return reading._replace(works=reading.works[:MOST_TASKS])


def read_json(document: dict[str, Any]) -> Reading:
    if "cells" in document:
        name, cells = notebooks.read(document)
        return Reading(name, [work_on(*each) for each in cells.items()])
    if document.get("format") != "gibbon-slip":
        raise UserError(UNKNOWN)
    if document["version"] != 1:
        raise UserError("This slip was written by a newer release.")
    works = [Work(name, as_reported(task), "slip") for name, task in document["tasks"].items()]
    return Reading(str(document.get("name") or ""), works)


def as_reported(task: Any) -> Verdict:
    task = task if isinstance(task, dict) else {}
    score, notes = task.get("score"), ["Self-reported on a slip, and not checked."]
    notes += [
        f"{key.title()}: {task[key]}" for key in ("prediction", "explanation") if task.get(key)
    ]
    in_range = isinstance(score, int | float) and 0 <= score <= 1
    return Verdict(task.get("done") is True, score if in_range else None, " ".join(notes))


def work_on(exercise: str, code: Code) -> Work:
    if exercise not in EXERCISES:
        return problem(exercise, "There is no such exercise.")
    cells = [code] if isinstance(code, str) else code
    if sum(map(len, cells)) > MOST_CODE:
        return Work(exercise, Verdict(False, 0, f"The code is over {MOST_CODE:,} characters long."))
    last = [cell for cell in cells if cell.strip() != hand_in.check_line(exercise)][-1:]
    is_starter = "".join(last).split() == starter(exercise).split()
    return Work(exercise, UNATTEMPTED if is_starter else code)
