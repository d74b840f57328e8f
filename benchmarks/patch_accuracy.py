"""How often the sticker works on the 20 ImageNet photographs that foolbox ships.

    python benchmarks/patch_accuracy.py [--seed N] [--target NAME] [--live]

Nothing was tuned on them. The sticker is grown on the page's own kernels, in Pyodide under deno,
and the seconds are processor time, as on one core. It fails if a figure falls short.
"""

import argparse
import io
import json
import sys

import numpy as np
from PIL import Image

from filming import frames
from gibbon.arrays import Picture
from gibbon.chapters.patch.trying import answers
from gibbon.data.sticker import cut_out
from gibbon.lab.settings import downloads_of
from gibbon_tools import supplies
from gibbon_tools.site import pyodide
from gibbon_tools.site.assembly import assemble
from gibbon_tools.site.laboratory import laboratory_packs
from gibbon_tools.site.packs import unpack
from harness import WAIT_MS, chromium, serving
from photo_accuracy import held_out_photos

SCRIPT = """
import json, pathlib
import js, numpy as np
import gibbon.worker.bridge  # loads the SIMD kernels
from gibbon.attacks.patch import noise_disc
from gibbon.chapters.patch.exam import Exam
from gibbon.chapters.patch.growth import Nursery
from gibbon.chapters.patch.settings import SETTINGS
from gibbon.lab.downloads import Downloads
from gibbon.lab.shared import Lab
from gibbon.steps import finish

downloads = Downloads(lambda name: pathlib.Path(name).read_bytes())
seed, target = json.loads(downloads.read("request"))
lab, aim = Lab(seed), downloads.classes.find(target)
photos = list(np.frombuffer(downloads.read("photos"), np.uint8).reshape(-1, 224, 224, 3))
exam = Exam(downloads.model("mobilenetv2"), aim, photos, 5, seed)
nursery = Nursery(lab, downloads, aim, SETTINGS["steps"].default)
discs, seconds, started = {}, {}, js.process.cpuUsage()
for name, work in ("half grown", nursery.halfway()), ("finished", nursery.finished()):
    discs[name] = finish(work)["sticker"]
    seconds[name] = js.process.cpuUsage(started).user / 1e6
discs["noise"] = noise_disc(lab.rng("patch: noise"))
shares = {
    name: [finish(exam.success(disc, size)) for size in (5, 10, 20)] for name, disc in discs.items()
}
pathlib.Path("output").write_text(json.dumps([seconds, shares, discs["finished"].tolist()]))
"""


def filmed(sticker: Picture, target: str) -> float:
    downloads, sheet = supplies.downloads(), Image.fromarray(cut_out(sticker))
    wanted, rng = downloads.classes.names[downloads.classes.find(target)], np.random.default_rng(0)
    seen = []
    for photo in held_out_photos():
        for jpeg in frames(Image.fromarray(photo), sheet, 3, rng):
            square = Image.open(io.BytesIO(jpeg)).resize((224, 224), box=(80, 0, 560, 480))
            seen.append(answers(downloads, np.asarray(square))[0][0])
    return seen.count(wanted) / len(seen)


def live() -> None:
    with serving(assemble().files) as address, chromium("--use-fake-device-for-media-stream") as b:
        page = b.new_page(service_workers="block", permissions=["camera"])
        page.set_default_timeout(WAIT_MS)
        page.goto(address + "?chapters=patch#patch")
        page.get_by_text("only a grey disc").wait_for()
        page.click("[data-action=camera_on]")
        rate = page.locator("#patch [name=rate][data-value]")
        for state in "at rest", "while a sticker grows":
            rates = []
            for _ in range(6):
                page.wait_for_timeout(1000)
                rates.append(rate.inner_text())
            print(f"Verdicts a second, {state}:", *rates)
            page.locator("#patch [data-action=run]").first.dispatch_event("click")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--target", default="gibbon")
    parser.add_argument("--live", action="store_true", help="time the camera's verdicts instead")
    options = parser.parse_args()
    if options.live:
        live()
        return
    library: dict[str, bytes] = {}
    for pack in laboratory_packs().values():
        library |= unpack(pack)
    inputs = {name: supplies.read(name) for name in downloads_of("patch")}
    inputs["photos"] = b"".join(photo.tobytes() for photo in held_out_photos())
    inputs["request"] = json.dumps([options.seed, options.target]).encode()
    seconds, shares, sticker = json.loads(pyodide.run(SCRIPT, library, inputs))

    print(f"Called “{options.target}”, of 100 placings: at a twentieth, a tenth and a fifth")
    for name, row in shares.items():
        grown = f"after {seconds[name]:.0f} s" if name in seconds else ""
        print(f"  {name:<12}", *(f"{share:5.0%}" for share in row), grown)
    share = filmed(np.array(sticker, np.uint8), options.target)
    print(f"  printed and filmed in simulation, at a fifth: {share:.0%} of 60 frames")
    promises = {
        "90% at a fifth, half grown": shares["half grown"][2] >= 0.9,
        "half grown within 30 s": seconds["half grown"] <= 30,
        "90% at a fifth": shares["finished"][2] >= 0.9,
        "70% at a tenth": shares["finished"][1] >= 0.7,
        "noise at most 2%": max(shares["noise"]) <= 0.02,
    }
    if broken := [promise for promise, kept in promises.items() if not kept]:
        sys.exit("Falls short of: " + "; ".join(broken))


if __name__ == "__main__":
    main()
