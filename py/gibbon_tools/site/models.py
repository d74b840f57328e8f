"""The large models as they travel: an index, and pieces small enough for any static host.

The page knows an index by its recipe, not by its hash, so a site can be served before any model
has been downloaded. The index has each piece's hash. static/js/page/models.js reads them.
"""

import json
from functools import cache
from pathlib import Path

import deflate

from gibbon.models import PRETRAINED
from gibbon_tools import checkpoints
from gibbon_tools.cache import cached_folder, digest
from gibbon_tools.site import Files, read_tree, write_tree
from gibbon_tools.site.assets import Asset, integrity

USUAL = ("resnet18", "deit_tiny")  # on any site
EVERY = (*USUAL, "smollm2")  # with --all-models
PIECE = 4_000_000  # bytes: also the most that a stopped download loses


def stem(name: str) -> str:
    return f"assets/model-{name}.{checkpoints.recipe(name)}"


def listing(name: str) -> Asset:
    """What the page's manifest says of a model."""
    facts: dict[str, str | int] = {
        "recipe": checkpoints.recipe(name),
        "megabytes": PRETRAINED[name].megabytes,
    }
    return Asset(f"models/{name}", b"", f"{stem(name)}.json", "", facts)


@cache
def files(name: str, weights: Path | None = None) -> Files:
    """The index and the pieces, by path."""

    def cut(folder: Path) -> None:
        packed, pieces = checkpoints.packed(name, weights), []
        for number, start in enumerate(range(0, len(packed), PIECE)):
            gzipped = bytes(deflate.gzip_compress(packed[start : start + PIECE], 6))
            hashed = integrity(gzipped)
            path = f"{stem(name)}.{digest([hashed])}.bin"
            pieces.append(Asset(f"models/{name}/{number}", gzipped, path, hashed, {"start": start}))
        index = {
            "recipe": checkpoints.recipe(name),
            "length": len(packed),
            "pieces": [{"name": piece.name, **piece.entry()} for piece in pieces],
        }
        write_tree(folder, {piece.path: piece.gzipped for piece in pieces})
        write_tree(folder, {listing(name).path: json.dumps(index).encode()})

    return read_tree(cached_folder("pieces", [stem(name), str(PIECE)], cut), "assets/*")


def by_name(name: str, weights: Path | None = None) -> Files:
    """The same, by the names that they have in the single file."""
    own, index = files(name, weights), listing(name)
    pieces = json.loads(own[index.path])["pieces"]
    return {index.name: own[index.path]} | {piece["name"]: own[piece["path"]] for piece in pieces}


def owner(path: str) -> str | None:
    """The model that a path on the site belongs to."""
    return next((name for name in EVERY if path.startswith(f"assets/model-{name}.")), None)
