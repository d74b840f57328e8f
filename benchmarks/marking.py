"""How long `gibbon mark` takes over a class in which everyone has attempted every exercise."""

import argparse
import csv
import sys
import tempfile
import time
from pathlib import Path

from gibbon.chapters.code.table import EXERCISES
from gibbon.chapters.code.widget_hand_in import written
from gibbon_tools import cli
from gibbon_tools.homework.code import answer
from gibbon_tools.homework.sandbox import runtime

SECONDS_A_STUDENT = 3  # a hundred in five minutes
LOOPING = 20  # one student in so many has an endless loop


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    count = parser.parse_args().students
    runtime()  # a first run also downloads and compiles Python
    with tempfile.TemporaryDirectory() as folder:
        for number in range(1, count + 1):
            codes = {name: f"# {number}\n{answer(name)}" for name in EXERCISES}
            if number % LOOPING == LOOPING // 2:
                codes["steps"] = "while True: pass"
            file = Path(folder, f"student{number}_{number}_{1000 + number}_homework.py")
            file.write_text(written(f"Student {number}", list(codes.items())), encoding="utf-8")
        out, started = Path(folder, "marks.csv"), time.perf_counter()
        cli.main(["mark", folder, "--out", str(out), "--seed", "1001"])
        seconds = time.perf_counter() - started
        rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    failed = [row for row in rows if row["passed"] != "true"]
    loops = (count + LOOPING // 2) // LOOPING
    print(f"{count} students in {seconds:.0f} s; {len(failed)} rows failed, for {loops} loops")
    return int(len(failed) != loops or seconds > SECONDS_A_STUDENT * max(count, 100))


if __name__ == "__main__":
    sys.exit(main())
