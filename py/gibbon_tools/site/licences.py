"""The notices of everything that the site carries and did not write, from the packages' own."""

import json
import re
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from gibbon.models import PRETRAINED
from gibbon_tools import photo_assets, scenes, suffix_words
from gibbon_tools.downloads import Wheel, wheel
from gibbon_tools.site import SOURCES, read_tree
from gibbon_tools.site.javascript import node_modules
from gibbon_tools.site.laboratory import MICROPIP, NUMPY, SEGNO

NOT_SHIPPED = {"@types/emscripten", "esbuild", "lightningcss-wasm", "napi-wasm", "ws"}
LISTED_APART = {"@micropython/micropython-webassembly-pyscript", "libheif-js", "pyodide"}
SMOLLM_NOTE = f"""\
Weights and tokenizer of {PRETRAINED["smollm2"].repository}, by Hugging Face.
Changed here: weights rounded to 8 bits."""
PYODIDE_NOTE = """\
Pyodide's source is at https://github.com/pyodide/pyodide. Its WebAssembly holds CPython, its own
hiwire, and the libraries listed below as “in Pyodide”. It also holds SQLite and XZ's liblzma,
which are in the public domain. Here the Python files are compiled to bytecode."""
HACL_COPYRIGHT = """\
Copyright (c) 2016-2022 INRIA, CMU and Microsoft Corporation
Copyright (c) 2022-2023 HACL* Contributors"""
LIBHEIF_NOTE = """\
libheif: Copyright (c) 2017-2025 Dirk Farin. https://github.com/strukturag/libheif
libde265: Copyright (c) 2013-2014 struktur AG, Dirk Farin. https://github.com/strukturag/libde265

These libraries open HEIC photographs. They and their use are covered by the GNU Lesser General
Public License, version 3 or later, which follows with the GNU General Public License. They are
compiled to WebAssembly by libheif-js {version}: https://github.com/catdad-experiments/libheif-js.
The lesson loads them as a separate file. To use a changed version, name it in the lesson's
static/js/package.json, update deno.lock and build again."""


class Licence(NamedTuple):
    name: str
    licence: str
    text: str


def licences() -> list[Licence]:
    apache = (node_modules() / "@pyscript" / "core" / "LICENSE").read_text(encoding="utf-8")
    mozilla = wheel_notices(MICROPIP).partition("\f")[0]
    return [
        Licence("Panda to Gibbon", "MIT", (SOURCES / "LICENSE").read_text(encoding="utf-8")),
        Licence("Python", "PSF-2.0", python_licence()),
        Licence("Pyodide", "MPL-2.0", f"{PYODIDE_NOTE}\n\n{mozilla}"),
        *inside_pyodide(),
        Licence("MicroPython", "MIT", mit("Copyright (c) Damien P. George and contributors")),
        from_wheel(NUMPY, "BSD-3-Clause and others"),
        from_wheel(MICROPIP, "MPL-2.0"),
        from_wheel(SEGNO, "BSD-3-Clause"),
        Licence(
            "The image networks and the photographs",
            "Apache-2.0, CC0; see the caution about ImageNet",
            f"{photo_assets.CREDITS}\n{scenes.CREDITS}\n\n"
            f"timm cautions:\n\n{imagenet_caution()}\n\n{apache}",
        ),
        Licence("SmolLM2", "Apache-2.0", f"{SMOLLM_NOTE}\n\n{apache}"),
        Licence("The EFF’s wordlists", "CC-BY-3.0", suffix_words.CREDITS),
        libheif(),
        *npm_licences(),
    ]


def python_licence() -> str:
    """The same text for every release of Python 3, so the one that runs the build supplies it."""
    places = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]  # the second on Windows
    files = [file for place in places for file in place.glob("LICENSE*.txt")]
    return files[0].read_text(encoding="utf-8")


def inside_pyodide() -> list[Licence]:
    """Pyodide's package has no notices, so static/notices does: a name, a licence, a text."""
    files = read_tree(SOURCES / "static" / "notices", "*.txt").values()
    notices = [file.decode().split("\n", 2) for file in files]
    notices.append(["HACL*", "MIT", mit(HACL_COPYRIGHT)])
    return [Licence(f"{name.strip()}, in Pyodide", kind, text) for name, kind, text in notices]


def imagenet_caution() -> str:
    """The paragraph of timm's own description that says on what terms ImageNet was released."""
    with ZipFile(wheel(photo_assets.TIMM)) as archive:
        about = archive.read(f"timm-{photo_assets.TIMM.version}.dist-info/METADATA").decode()
    return next(line for line in about.splitlines() if "ImageNet was released for" in line)


def libheif() -> Licence:
    package = node_modules() / "libheif-js"
    note = LIBHEIF_NOTE.format_map(json.loads((package / "package.json").read_bytes()))
    text = (package / "libheif-wasm" / "LICENSE").read_text(encoding="utf-8")
    return Licence("libheif and libde265", "LGPL-3.0-or-later", f"{note}\n\n{text}")


def mit(copyright_line: str) -> str:
    """For a package that names the MIT licence but carries no copy of it."""
    text = (node_modules() / "@codemirror" / "view" / "LICENSE").read_text(encoding="utf-8")
    return re.sub(r"Copyright .*", copyright_line, text, count=1)


def from_wheel(pin: Wheel, licence: str) -> Licence:
    return Licence(f"{pin.name} {pin.version}", licence, wheel_notices(pin).replace("\f", "\n\n"))


def wheel_notices(pin: Wheel) -> str:
    """Every licence file in a wheel, its own first, with form feeds between."""
    with ZipFile(wheel(pin)) as archive:
        names = [name for name in archive.namelist() if "LICENSE" in name]
        names.sort(key=lambda name: (".dist-info/" not in name, name.count("/")))
        return "\f".join(dict.fromkeys(archive.read(name).decode() for name in names))


def npm_licences() -> list[Licence]:
    """One entry for each distinct text, naming all the packages that it covers."""
    covered: dict[tuple[str, str], list[str]] = {}
    root = node_modules()
    for file in sorted([*root.glob("*/package.json"), *root.glob("@*/*/package.json")]):
        package = json.loads(file.read_bytes())
        if package["name"] in NOT_SHIPPED | LISTED_APART or "@esbuild" in file.parts:
            continue
        notices = [notice.read_text(encoding="utf-8") for notice in file.parent.glob("LICENSE*")]
        text = (
            "".join(notices) or f"By {package['author']}, under the {package['license']} licence."
        )
        covered.setdefault((package["license"], text), []).append(package["name"])
    return [Licence(", ".join(names), *terms) for terms, names in covered.items()]
