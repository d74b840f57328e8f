"""An asset as it travels: gzipped, named by its hash, and listed in the page's manifest."""

import base64
import hashlib
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import deflate

from gibbon_tools.cache import cached, digest


class Asset(NamedTuple):
    name: str
    gzipped: bytes
    path: str
    integrity: str
    facts: Mapping[str, str | int] = MappingProxyType({})  # whatever else the page must know

    def entry(self) -> dict[str, str | int]:
        """What the loader needs to fetch and check it."""
        size = len(self.gzipped)
        return {"path": self.path, "size": size, "integrity": self.integrity, **self.facts}


def asset(name: str, content: bytes) -> Asset:
    """Compressed here, because many hosts compress nothing, and a disk never does."""
    # libdeflate's gzip is 4% smaller than zlib's best, in the same time.
    gzipped = cached("deflate", [content], lambda: bytes(deflate.gzip_compress(content, 10)))
    hashed = integrity(gzipped)
    # Not ".gz", which some hosts would mark for the browser to unpack on arrival.
    return Asset(name, gzipped, f"assets/{name.replace('/', '-')}.{digest([hashed])}.bin", hashed)


def integrity(content: bytes) -> str:
    """A hash in the form that the browser's `fetch` checks."""
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"
