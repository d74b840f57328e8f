"""How often a nudge built on MobileNetV2 carries over, on the 20 photographs that foolbox ships.

    python benchmarks/surrogate_accuracy.py [--seed N] [--aim]

It fails unless momentum with varied views changes ResNet-18's answer on 14, and DeiT-tiny's on 8.
Every answer is taken from a saved PNG, opened again. No setting was tuned on these photographs.
"""

import argparse
import sys
from collections.abc import Sequence
from functools import cache

from gibbon import chapters
from gibbon.arrays import Picture
from gibbon.chapters.surrogate.jury import TITLES, Answer, Trial
from gibbon.data import png
from gibbon.data.levels import from_bytes
from gibbon.lab.downloads import Downloads
from gibbon.steps import finish
from gibbon_tools import supplies
from gibbon_tools.photo_reading import read_photo
from photo_accuracy import held_out_photos

ANY_ANSWER = ("noise", "plain", "momentum", "varied")
CHOSEN_ANSWER = ("aim_noise", "first", "second", "both")
LEAST_CHANGED = {"resnet18": 14, "deit_tiny": 8}

Answers = dict[str, dict[str, Answer]]  # by attack, then by network


@cache
def downloads() -> Downloads:
    return supplies.downloads()


def reopened(trial: Trial) -> dict[str, Answer]:
    pixels = from_bytes(read_photo(png.encode(trial["picture"]))[None])
    for name, answer in trial["answers"].items():
        label = int(downloads().model(name)(pixels).argmax())
        assert downloads().classes.names[label] == answer["after"], "saving changed an answer"
    return trial["answers"]


def measure(photo: Picture, **settings: object) -> Answers:
    work = chapters.start("surrogate", settings, downloads=downloads(), pixels=photo.tobytes())
    result = finish(work)
    return {key: reopened(result[key]) for key in ANY_ANSWER + CHOSEN_ANSWER if result[key]}


def changed(rows: Sequence[Answers], attack: str, network: str) -> int:
    return sum(row[attack][network]["after"] != row[attack][network]["before"] for row in rows)


def fooled(rows: Sequence[Answers], attack: str, network: str) -> int:
    return sum(row[attack][network]["fooled"] for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--aim", action="store_true", help="also aim at “gibbon”, which is slow")
    settings = vars(parser.parse_args())
    rows = [measure(photo, **settings) for photo in held_out_photos()]
    print(f"Of {len(rows)} photographs, answers changed (and fooled, as the chapter counts it):")
    print(" " * 12, *(f"{title:>12}" for title in TITLES.values()))
    for key in rows[0]:
        counts = (f"{changed(rows, key, name)} ({fooled(rows, key, name)})" for name in TITLES)
        print(f"{key:<12}", *(f"{count:>12}" for count in counts))
    if any(changed(rows, "varied", name) < least for name, least in LEAST_CHANGED.items()):
        sys.exit(f"Too few carried over: {LEAST_CHANGED} must.")


if __name__ == "__main__":
    main()
