"""What lets the hosted site be installed, and work with no network after one visit."""

import json
import re

from gibbon_tools.cache import digest
from gibbon_tools.site import SOURCES, Files
from gibbon_tools.site.assets import integrity

# Without one of these the chapters cannot run. Any other file is stored if it can be.
ESSENTIAL = re.compile(
    r"index\.html|pyodide|micropython|pyscript|page-|python-(standard|opening|lesson)"
)
WEB_MANIFEST = {
    "name": "Panda to Gibbon",
    "description": "Train a neural network, then fool it.",
    "start_url": ".",
    "display": "standalone",
    "background_color": "#17151d",
    "theme_color": "#17151d",
    "icons": [{"src": "icon.svg", "sizes": "any", "type": "image/svg+xml"}],
}


def with_offline_support(files: Files, models: list[str]) -> Files:
    """`files`, each page stamped with the release, and a service worker that stores them all.

    `models` are the recipes of the large models, which only the page stores.
    """
    files = files | {
        "icon.svg": (SOURCES / "static" / "icon.svg").read_bytes(),
        "app.webmanifest": json.dumps(WEB_MANIFEST).encode(),
    }
    version = digest(files.values())
    stamp = f'<meta name="release" content="{version}"></head>'.encode()
    pages = {
        name: html.replace(b"</head>", stamp, 1)
        for name, html in files.items()
        if name.endswith(".html")
    }
    hashes = {name: None if name in pages else integrity(files[name]) for name in files}
    essential = [name for name in files if ESSENTIAL.search(name)]
    release = json.dumps(
        {"version": version, "files": hashes, "essential": essential, "models": models}
    )
    script = (SOURCES / "static" / "js" / "offline.js").read_bytes()
    worker = f"const release = {release};\n".encode() + script
    return files | pages | {"offline.js": worker}
