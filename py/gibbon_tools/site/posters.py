"""The first screen's posters: two chapters' own experiments, run when the page is built.

They run in Pyodide, on the packs that the page ships, so their arithmetic is a browser's.
"""

import base64
import io
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from gibbon.chapters import Values
from gibbon.lab.settings import downloads_of
from gibbon_tools.cache import cached, digest
from gibbon_tools.site import PYTHON, Files, pyodide, read_tree
from gibbon_tools.site.laboratory import toolchain_key
from gibbon_tools.site.packs import unpack

PICTURE = "data:image/webp;base64,"
PHOTO_KEYS = ["original", "attacked", "before_top", "after_top", "fooled", "largest_change"]
# Runs a chapter at its default settings, to its end or until it has given the key `until`.
RUN = """
import json, pathlib
import gibbon.worker.bridge  # loads the SIMD kernels
from gibbon import chapters
from gibbon.lab.downloads import Downloads

chapter, until, names = json.loads(pathlib.Path("request").read_text())
downloads = Downloads(lambda name: pathlib.Path(name).read_bytes())
inputs = {"downloads": downloads, "pixels": downloads.read("cat")} if names else {}
steps = chapters.start(chapter, {}, **inputs)
result = {}
try:
    while until not in result:
        result.update(getattr(next(steps), "partial", {}))
except StopIteration as finished:
    result = finished.value
with open("output", "w") as output:
    json.dump(result, output, default=lambda picture: {"pixels": picture.tolist()})
"""


class Cover(NamedTuple):
    """What templates are given. In a result, each picture has become its address."""

    opening: Values
    photo: Values
    card: str = ""

    def hosted(self, card: bytes, url: str) -> tuple["Cover", Files]:
        """On a host the photographs are files, so that the panda does not wait behind them."""
        files, photo = {"card.png": card}, dict(self.photo)
        for key in sorted(photo.keys() & {"original", "attacked"}):
            photo[key] = f"assets/poster-{key}.{digest([self.photo[key]])}.webp"
            files[photo[key]] = file_of(self.photo[key])
        return Cover(self.opening, photo, f"{url}card.png"), files


BARE = Cover({}, {})


def opening_poster(laboratory: Files) -> Values:
    return poster("opening", laboratory, {})


def photo_poster(laboratory: Files, assets: Files) -> Values:
    inputs = {name: assets[f"files/{name}"] for name in (*downloads_of("photo"), "cat")}
    result = poster("photo", laboratory, inputs, until="wanted_confidence")
    return {key: result[key] for key in PHOTO_KEYS}


def poster(chapter: str, laboratory: Files, inputs: Files, until: str = "") -> Values:
    def run() -> bytes:
        library = {
            name: file for pack in laboratory.values() for name, file in unpack(pack).items()
        }
        request = json.dumps([chapter, until, list(inputs)]).encode()
        output = pyodide.run(RUN, library, inputs | {"request": request})
        return json.dumps(json.loads(output, object_hook=with_addresses)).encode()

    code = [
        source
        for name, source in read_tree(PYTHON / "gibbon", "**/*.py").items()
        if Path(name).parent.parent.name != "chapters" or Path(name).parent.name == chapter
    ]
    key = [toolchain_key(), chapter, digest([Path(__file__).read_bytes(), *code, *inputs.values()])]
    result: Values = json.loads(cached("posters", key, run))
    return result


def with_addresses(value: Values) -> Any:
    """Lossless, because a nudge seldom survives anything less."""
    if "pixels" not in value:
        return value
    file = io.BytesIO()
    Image.fromarray(np.array(value["pixels"], np.uint8)).save(file, "WEBP", lossless=True)
    return PICTURE + base64.b64encode(file.getvalue()).decode()


def file_of(address: str) -> bytes:
    return base64.b64decode(address.removeprefix(PICTURE))
