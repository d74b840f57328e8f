"""Decides whose each file is, and which of a student's files counts.

A name inside a file is only a claim. So one file replaces another only if the same Canvas or Moodle
account sent both, or if both are `attack-EXERCISE.py` in one folder.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from gibbon_tools.homework.gathering import Found, Trail
from gibbon_tools.homework.reading import UNATTEMPTED, Work, read

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<upload>)")
CANVAS = re.compile(r"(?P<name>[^_]+)_(?:late_)?(?P<id>\d+)_(?P<upload>\d+)_", re.I)
DATED = re.compile(r"[^_]+_(19|20)\d\d_\d\d_")  # a teacher's folder, which only looks like Canvas's
BARE = re.compile(r"attack-\w+( ?\(\d+\)|-\d+| - copy| copy)?\.py(\.txt)?", re.I)
COPY = re.compile(r"(?:\((\d{1,4})\)|-(\d{1,4}))\.[a-z.]+$", re.I)
ZIP = re.compile(r"\.zip$", re.I)
LONGEST_NAME = 100


class Sender(NamedTuple):
    account: bool  # at Canvas or Moodle
    place: str  # the account's number, or else a path
    name: str  # the account's, or the folder's


class Entry(NamedTuple):
    work: Work
    file: str
    recency: tuple[object, ...]


@dataclass
class Student:
    sender: Sender
    name: str = ""
    entries: dict[tuple[str, str, str], list[Entry]] = field(default_factory=dict)
    remark: str = ""  # for every row

    def counted(self) -> list[tuple[Work, str]]:
        """The latest attempt at each exercise, and what the teacher should know about it."""
        rows = []
        for entries in self.entries.values():
            tried = [each for each in entries if each.work.content != UNATTEMPTED] or entries[-1:]
            latest = max(tried, key=lambda each: each.recency)
            choice = f"The latest of {len(tried)} files counts: {latest.file}."
            rows.append((latest.work, f"{choice * (len(tried) > 1)} {self.remark}"))
        return rows


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())[:LONGEST_NAME]


def letters(name: str) -> list[str]:
    """Canvas spells Zoë Li as `lizoe`."""
    return sorted(filter(str.isalpha, unicodedata.normalize("NFKD", name).casefold()))


def sender_of(trail: Trail, named: bool) -> tuple[Sender, int]:
    """Also Canvas's number for the upload. The outermost account counts: students name the rest."""
    for part in trail[1:]:
        if (found := MOODLE.match(part) or CANVAS.match(part)) and not DATED.match(part):
            return Sender(True, found["id"], tidy(found["name"])), int(found["upload"][:18] or 0)
    place = trail[:-1] if BARE.fullmatch(trail[-1]) and not named else trail
    folder = ZIP.sub("", trail[-1] if ZIP.search(trail[-1]) else trail[-2])
    return Sender(False, "/".join(place[1:] or place), tidy(folder)), 0


def students_in(files: Iterable[Found]) -> list[Student]:
    students: dict[Sender, Student] = {}
    for found in files:
        name, works = read(found)
        sender, upload = sender_of(found.trail, bool(name))
        student = students.setdefault(sender, Student(sender))
        student.name = tidy(name) or student.name
        copy = COPY.search(found.trail[-1])
        recency = upload, found.modified, int(copy[1] or copy[2]) if copy else 0
        for work in works:
            key = work.exercise, work.kind, "/".join(found.trail) * (work.kind == "problem")
            student.entries.setdefault(key, []).append(Entry(work, found.trail[-1], recency))
    name_apart(list(students.values()))
    return sorted(students.values(), key=lambda student: student.name.casefold())


def name_apart(students: list[Student]) -> None:
    """Give each a name. Namesakes that could be mixed up also get their account or their path."""
    namesakes = defaultdict(list)
    for student in students:
        sender = student.sender
        student.name = student.name or sender.name
        if sender.account and letters(student.name) != letters(sender.name):
            student.remark = f"Handed in by {sender.name}."
        namesakes[student.name.casefold()].append(student)
    for group in namesakes.values():
        answers = Counter(key for student in group for key in student.entries)
        accounts = sum(student.sender.account for student in group)
        if accounts > 1 or max(answers.values()) > 1:
            for student in group:
                student.name += f" ({student.sender.place})"
                student.remark += " Another hand-in has this name: a namesake, or a resubmission."
