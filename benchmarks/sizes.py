"""Does cost grow in proportion? Usual and tenfold sizes, through each interface.

Each cell is the milliseconds at the usual size, then how many times longer the tenfold size takes.
WebKit needs xvfb-run.
"""

import argparse
import base64
import io
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from gibbon_tools.photo_reading import read_photo
from gibbon_tools.site.assembly import assemble
from harness import serving
from other_browsers import BROWSERS, tab

WORK = """
import time, numpy as np, gibbon
from gibbon.attacks.eot import eot_steps
from gibbon.attacks.objectives import untargeted
from gibbon.attacks.pgd import pgd
from gibbon.data.camera import Camera, Pose, random_poses
from gibbon.models.small import mlp
from gibbon.steps import finish

def best(work):
    laps = []
    for _ in range(2):
        start = time.perf_counter()
        work()
        laps.append((time.perf_counter() - start) * 1000)
    return min(laps)

times, rng = {}, np.random.default_rng(0)
few, network = gibbon.draw(400, seed=2), gibbon.train(gibbon.draw())
odd = mlp((576,), (101, 37), 4, rng)
for scale in (1, 10):
    studied, unseen = gibbon.draw(1600 * scale), gibbon.draw(400 * scale, seed=2)
    x, labels = gibbon.draw(333 * scale)
    camera = Camera(random_poses(40 * scale, Pose(10, 1, 1, 1.05), rng), 24, 24)
    for name, work in {
        "Draw 1,600 pictures": lambda: gibbon.draw(1600 * scale),
        "Whiten and train on 1,600 pictures": lambda: gibbon.train(studied),
        "PGD on 400 pictures": lambda: gibbon.attack(network, unseen, steps=40),
        "PGD of 40 steps": lambda: gibbon.attack(network, few, steps=40 * scale),
        "PGD on 333 pictures, 576-101-37-4":
            lambda: pgd(odd, x, untargeted(labels), epsilon=4, steps=40),
        "EOT from 40 views":
            lambda: finish(eot_steps(network.model, camera, x[:1], 1, epsilon=20, steps=30)),
    }.items():
        times.setdefault(name, []).append(best(work))
"""
OPEN_PHOTO = "Open a 4.8-megapixel JPEG"
PHOTO_SIZES = ((2530, 1898), (8000, 6000))
# From choosing the file until its attack begins.
OPEN_ON_PAGE = """(async encoded => {
  const section = document.getElementById("photo"), chooser = section.querySelector("[type=file]");
  const until = async state => {
    while (section.dataset.state !== state) await new Promise(go => setTimeout(go, 2));
  };
  section.querySelector("figure").scrollIntoView();
  await until("done");
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(encoded), c => c.charCodeAt())], "photo.jpg"));
  chooser.files = files.files;
  const start = performance.now();
  chooser.dispatchEvent(new Event("change"));
  await until("running");
  return performance.now() - start;
})"""

Times = dict[str, list[float]]


def photograph(size: tuple[int, int]) -> bytes:
    blotches = np.random.default_rng(0).integers(256, size=(300, 400, 3), dtype=np.uint8)
    file = io.BytesIO()
    Image.fromarray(blotches).resize(size).save(file, "JPEG", quality=90)
    return file.getvalue()


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def by_import(photos: list[bytes]) -> Times:
    names: dict[str, Any] = {}
    exec(WORK, names)
    return {**names["times"], OPEN_PHOTO: [timed(partial(read_photo, photo)) for photo in photos]}


def by_command(photos: list[bytes], folder: Path) -> Times:
    """Whole commands, which also start Python and train or load their network."""

    def command(*words: object) -> float:
        line = [sys.executable, "-m", "gibbon_tools", *map(str, words)]
        return timed(lambda: subprocess.run(line, check=True, capture_output=True))

    def attack(photo: bytes, steps: int) -> float:
        (file := folder / "photo.jpg").write_bytes(photo)
        return command("attack", file, "--out", folder / "out.png", "--steps", steps)

    return {
        "`run bench --steps 4`": [command("run", "bench", "--steps", n) for n in (4, 40)],
        "`run eot --views 8`": [command("run", "eot", "--views", n) for n in (8, 80)],
        "`run surrogate --steps 2 --aim-steps 2`": [
            command("run", "surrogate", "--steps", n, "--aim-steps", n) for n in (2, 20)
        ],
        "`run patch --steps 20`": [command("run", "patch", "--steps", n) for n in (20, 200)],
        "`run language --steps 1`": [command("run", "language", "--steps", n) for n in (1, 10)],
        "`attack --steps 10`": [attack(photos[0], n) for n in (10, 100)],
        OPEN_PHOTO: [attack(photo, 1) for photo in photos],
    }


def on_page(browser: str, address: str, photos: list[bytes]) -> Times:
    with tab(browser) as page:
        page.goto(f"{address}?chapters=opening,photo&photo.steps=1")
        times: Times = json.loads(page.printed_by(f"{WORK}import json; print(json.dumps(times))"))
        encoded = [base64.b64encode(photo).decode() for photo in photos]
        return times | {OPEN_PHOTO: [page.evaluate(f"{OPEN_ON_PAGE}('{one}')") for one in encoded]}


def main() -> None:
    site, photos = assemble(), [photograph(size) for size in PHOTO_SIZES]
    with serving(site.files) as address, tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "lesson.html")
        copy.write_bytes(site.single_file())
        columns: dict[str, Callable[[], Times]] = {
            "import": partial(by_import, photos),
            "command": partial(by_command, photos, Path(folder)),
            **{name: partial(on_page, name, address, photos) for name in BROWSERS},
            "saved-copy": partial(on_page, "chromium", copy.as_uri(), photos),
        }
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("--only", choices=list(columns), action="append")
        table = {name: columns[name]() for name in parser.parse_args().only or columns}

    print(f"| | {' | '.join(table)} |\n|---{'|--:' * len(table)}|")
    for name in {name: None for times in table.values() for name in times}:
        pairs = (times.get(name) for times in table.values())
        cells = (f"{pair[0]:,.0f}; {pair[1] / pair[0]:.1f} ×" if pair else "" for pair in pairs)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
