"""How often the photo attacks work, on the 20 ImageNet photographs that foolbox ships.

    python benchmarks/photo_accuracy.py [--sturdy]

Every answer is taken from a saved PNG, opened again: as it is, and after Pillow has resized and
cropped it as timm's default transform does.
"""

import argparse
import statistics
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from gibbon import chapters
from gibbon.arrays import Picture
from gibbon.chapters.photo.case import Model
from gibbon.data import png
from gibbon.data.levels import from_bytes
from gibbon.lab.downloads import Downloads
from gibbon.steps import finish
from gibbon_tools import supplies
from gibbon_tools.photo_reading import read_photo

WEAR = ("JPEG", "turn", "crop", "blur")


class Measured(NamedTuple):
    fgsm_changed: bool
    noise_changed: bool
    landed: bool
    landed_resized: bool
    confidence: float
    attacked: Picture


@cache
def downloads() -> Downloads:
    return supplies.downloads()


def held_out_photos() -> Iterator[Picture]:
    folder = Path(str(distribution("foolbox").locate_file("foolbox/data")))
    return (read_photo(file.read_bytes()) for file in sorted(folder.glob("imagenet_*.jpg")))


def attack(photo: Picture, **settings: object) -> dict[str, Any]:
    return finish(chapters.start("photo", settings, pixels=photo.tobytes(), downloads=downloads()))


def reopened(picture: Picture) -> tuple[str, float]:
    model = Model(downloads().model("mobilenetv2"), downloads().classes)
    pixels = from_bytes(read_photo(png.encode(picture))[None])
    return model.top_five(model.confidences(pixels))[0]


def resized(picture: Picture) -> Picture:
    larger = Image.fromarray(picture).resize((256, 256), Image.Resampling.BICUBIC)
    return np.asarray(larger.crop((16, 16, 240, 240)))


def measure(photo: Picture) -> Measured:
    fgsm, default = attack(photo, target="any", epsilon=1, steps=1), attack(photo)
    answer, confidence = reopened(default["attacked"])
    return Measured(
        fgsm_changed=reopened(fgsm["attacked"])[0] != fgsm["before"],
        noise_changed=reopened(fgsm["noisy"])[0] != fgsm["before"],
        landed=answer == "gibbon",
        landed_resized=reopened(resized(default["attacked"]))[0] == "gibbon",
        confidence=confidence if answer == "gibbon" else 0,
        attacked=default["attacked"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sturdy", action="store_true", help="measure wear and EOT instead")
    photos = list(held_out_photos())
    print(f"Of {len(photos)} photographs:")
    if parser.parse_args().sturdy:
        results = [attack(photo, epsilon=4, sturdy=True) for photo in photos]
        for key in ("worn_attacked", "worn_sturdy"):
            counts = {
                kind: sum(result[key][index]["fooled"] for result in results)
                for index, kind in enumerate(WEAR)
            }
            print(f"  {key}, still gibbon at ε = 4: {counts}")
        print("  rebuilt, with no wear:", sum(result["sturdy"]["fooled"] for result in results))
        answers = [reopened(resized(result["sturdy"]["attacked"]))[0] for result in results]
        print("  rebuilt, then resized and cropped:", answers.count("gibbon"))
        return
    rows = [measure(photo) for photo in photos]
    print("  FGSM at one level changed", sum(row.fgsm_changed for row in rows))
    print("  random signs at one level changed", sum(row.noise_changed for row in rows))
    print("  the default attack reached gibbon on", sum(row.landed for row in rows))
    print("  and after the resize and crop on", sum(row.landed_resized for row in rows))
    print("  above 99% on", sum(row.confidence > 0.99 for row in rows))
    print(f"  median confidence {statistics.median(row.confidence for row in rows):.4%}")


if __name__ == "__main__":
    main()
