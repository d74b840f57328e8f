"""The worker's Python, cut into stages so that the opening waits for nothing else.

opening   what the opening attack imports; its standard library travels first, with Pyodide
lesson    what the other chapters import, and the kernels that only they use
code      the code lab's exercises, which only the workshop asks for
library   the rest of the standard library and of numpy, micropip, and the kernels' assembler
"""

import functools
import json
import re
import sys
from modulefinder import ModuleFinder
from pathlib import Path
from zipfile import ZipFile

from wasmtime import wat2wasm

from gibbon.kernels.assembly import module_texts, side_module
from gibbon_tools.cache import cached, digest
from gibbon_tools.downloads import Wheel, wheel
from gibbon_tools.site import PYTHON, WIDGETS, Files, pyodide, read_tree
from gibbon_tools.site.javascript import node_modules
from gibbon_tools.site.packs import pack, unpack

NUMPY = Wheel(
    "numpy",
    "2.6.0",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    platform="pyemscripten_2026_0_wasm32",
)
MICROPIP = Wheel(
    "micropip", "0.11.1", "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3"
)
SEGNO = Wheel("segno", "1.6.6", "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7")
WHEELS = (NUMPY, MICROPIP, SEGNO)

NEVER_RUN = re.compile(r"/tests/|_tests\.|/(f2py|include|_examples|_pyinstaller)/|\.(pyi|pxd|a)$")
ONLY_DOCSTRINGS = ["numpy/_core/_add_newdocs.py", "numpy/_core/_add_newdocs_scalars.py"]
RELAXED_BY_STEM = {"gibbon/worker/relaxed": True, "gibbon/worker/strict": False}
OPENING = [
    "gibbon.worker.bridge",
    *(f"gibbon.chapters.opening.{part}" for part in ("settings", "experiment", "sentences")),
]
CODE_LAB = ("gibbon/chapters/code/", "gibbon/homework.py")
ASSEMBLER = "gibbon/kernels/assembly/"
ON_FIRST_USE = ["numpy.random", "ctypes._layout"]  # no import statement of ours names these


def laboratory_packs() -> Files:
    """The assets `python/STAGE-PART`. Paths in them start at Python's library folder."""
    sources = read_tree(PYTHON, "gibbon/**/*.py")
    for name in read_tree(PYTHON, WIDGETS):
        del sources[name]
    key = [toolchain_key(), digest(sources), digest(sources.values())]
    files = library() | unpack(cached("compiled", key, lambda: pack(compiled(sources))))
    parts = json.loads(cached("stages", key, lambda: json.dumps(stages(sources, files)).encode()))
    return {
        f"python/{part}": pack({name: files[name] for name in names})
        for part, names in parts.items()
    }


def compiled(sources: Files) -> Files:
    opening = set(map(module_of, follow_imports(OPENING)[0]))
    kernels = {
        f"{stem}{ending}": side_module(bytes(wat2wasm(text)))
        for stem, relaxed in RELAXED_BY_STEM.items()
        for ending, text in zip(
            (".so", ".later.so"), module_texts(opening, relaxed=relaxed), strict=True
        )
    }
    return pyodide.precompile(sources, library(), docstrings=True) | kernels


def stages(sources: Files, files: Files) -> dict[str, list[str]]:
    """The names in each pack. A file goes in the first pack that wants it."""
    early_sources, early_imports = follow_imports(OPENING)
    used = [name for name in sources if not name.startswith(ASSEMBLER)]
    lesson = [name for name in used if not name.startswith(CODE_LAB)]
    _, lesson_imports = follow_imports(list(map(module_of, lesson)))
    _, all_imports = follow_imports(list(map(module_of, used)))
    first_kernels = {f"{stem}.so" for stem in RELAXED_BY_STEM}
    later_kernels = {f"{stem}.later.so" for stem in RELAXED_BY_STEM}
    opening = library_files(early_imports)
    wanted = {
        "standard": {name for name in opening if not name.startswith("numpy/")},
        "opening-numpy": opening,
        "opening-gibbon": first_kernels | {f"{name}c" for name in early_sources},
        "lesson-imports": library_files(lesson_imports),
        "lesson-gibbon": later_kernels | {f"{name}c" for name in lesson},
        "code-lab": {f"{name}c" for name in used} | library_files(all_imports - {"micropip"}),
        "library-rest": set(files),
    }
    parts: dict[str, list[str]] = {part: [] for part in wanted}
    for name in files:
        parts[next(part for part in wanted if name in wanted[part])].append(name)
    return parts


def module_of(source: str) -> str:
    return source.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def follow_imports(modules: list[str]) -> tuple[list[str], set[str]]:
    """The files of `gibbon` that these modules reach, and the outside modules that those name."""
    finder = ModuleFinder(path=[str(PYTHON)])
    for module in modules:
        finder.import_hook(module)
    files = [vars(module)["__file__"] for module in finder.modules.values()]
    own = sorted(Path(file).relative_to(PYTHON).as_posix() for file in files if file)
    return own, {
        name for name in finder.badmodules if name.split(".")[0] not in ("gibbon", "torch")
    }


def library_files(modules: set[str]) -> set[str]:
    names = sorted({*modules, *ON_FIRST_USE})
    traced = cached(
        "imports",
        [toolchain_key(), *names],
        lambda: "\n".join(pyodide.files_imported(names, library())).encode(),
    )
    return set(traced.decode().splitlines())


@functools.cache
def library() -> Files:
    """The standard library and the wheels, compiled."""

    def compile_all() -> bytes:
        print("Compiling Python for the browser (first time only)", file=sys.stderr)
        standard = read_archive(node_modules() / "pyodide" / "python_stdlib.zip")
        files = dict(standard)
        for pin in WHEELS:
            files |= read_archive(wheel(pin))
        files |= dict.fromkeys(ONLY_DOCSTRINGS, b"")
        return pack(pyodide.precompile(files, standard, docstrings=False))

    key = [
        node_modules().parent.name,
        str(WHEELS),
        NEVER_RUN.pattern,
        *ONLY_DOCSTRINGS,
        pyodide.COMPILE,
    ]
    return unpack(cached("library", key, compile_all))


def read_archive(path: Path) -> Files:
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        return {name: archive.read(name) for name in names if not NEVER_RUN.search(name)}


def toolchain_key() -> str:
    """Changes with the pinned packages and with the code that prepares them."""
    code = [Path(file).read_bytes() for file in (__file__, pyodide.__file__)]
    return digest([node_modules().parent.name, *code])
