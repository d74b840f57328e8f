"""Marks a whole class, a student to each core."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed

from tqdm import tqdm

from gibbon_tools.homework.examiner import Code, Examiner, Verdict
from gibbon_tools.homework.register import Student

MOST_AT_ONCE = 4  # each may take a gigabyte

Row = tuple[str, str, Verdict]


def code_of(student: Student) -> list[tuple[str, Code]]:
    works = (work for work, _ in student.counted())
    return [(name, code) for name, code, _ in works if not isinstance(code, Verdict)]


def rows_of(student: Student, examiner: Examiner) -> list[Row]:
    verdicts, rows = iter(examiner.mark(code_of(student))), []
    for work, remark in student.counted():
        verdict = work.content if isinstance(work.content, Verdict) else next(verdicts)
        note = f"{verdict.note} {remark}"
        rows.append((student.name, work.exercise, verdict._replace(note=note)))
    return rows


def mark_all(students: list[Student], seed: int, seconds: float) -> list[Row]:
    examiner = Examiner(seed, {name for each in students for name, _ in code_of(each)}, seconds)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_AT_ONCE)) as pool:
        try:
            jobs = [pool.submit(rows_of, student, examiner) for student in students]
            # In a log, a bar that is drawn over and over is only noise.
            interval = 0.1 if os.isatty(2) else 10
            for job in tqdm(as_completed(jobs), "Marking", len(jobs), mininterval=interval):
                job.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            examiner.dismiss()
    return [row for job in jobs for row in job.result()]
