"""The marks, as a CSV that a spreadsheet opens with a double click."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

from gibbon_tools.homework.examiner import Verdict

COLUMNS = ("student", "exercise", "passed", "score", "note")
LONGEST = 2000  # characters in a cell
# Where lists are separated by semicolons, Excel starts a new cell at each one.
FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")
# A whole number such as 1234 survives. 007, 1-2 and 1e5 would come back changed.
NUMBER_LIKE = re.compile(r"(?![1-9]\d{0,10}$)\d[\d\s.,/:%eE+-]*")


def is_marks(content: bytes) -> bool:
    """Marks that were written before, and perhaps saved again by a spreadsheet."""
    return bool(re.match(rb"\W{0,4}student\W+exercise\W", content))


def as_text(value: str) -> str:
    """On one line, and after an apostrophe wherever a spreadsheet would work it out."""
    visible = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in value)
    text = " ".join(visible.split())[:LONGEST]
    return "'" + text if NUMBER_LIKE.fullmatch(text) else FORMULA.sub(r"\1'", text)


def as_csv(rows: Iterable[tuple[str, str, Verdict]]) -> bytes:
    writer = csv.writer(file := io.StringIO())
    writer.writerow(COLUMNS)
    for student, exercise, (passed, score, note) in rows:
        marks = str(passed).lower(), "" if score is None else f"{score:.3f}"
        writer.writerow([as_text(student), as_text(exercise), *marks, as_text(note)])
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
