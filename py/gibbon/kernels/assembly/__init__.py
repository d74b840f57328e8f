"""Writes the SIMD modules as WebAssembly text. This runs at build time, never in the page."""

import importlib
import re
from collections.abc import Container
from pathlib import Path

from gibbon.kernels.assembly.blending import blend_functions
from gibbon.kernels.assembly.convolution import depthwise_functions
from gibbon.kernels.assembly.filtering import filtering_functions
from gibbon.kernels.assembly.int8 import int8_functions
from gibbon.kernels.assembly.pooling import pooling_functions
from gibbon.kernels.assembly.product import matmul_functions
from gibbon.kernels.assembly.rows import traced_rows
from gibbon.kernels.assembly.tracing import traced
from gibbon.kernels.assembly.wat import Function
from gibbon.kernels.fusion import DEFINITIONS
from gibbon.kernels.rows import ROW_DEFINITIONS

# The custom section that marks a module as a shared library for Emscripten's loader.
# Its one entry (kind 1, four bytes) asks for no memory and no table slots of its own.
DYLINK_SECTION = b"\x00\x0f\x08dylink.0\x01\x04\x00\x00\x00\x00"
HEADER_LENGTH = 8


def import_definitions() -> list[str]:
    """Import every traced function in the laboratory. Gives the `@elementwise` kernels' names."""
    home = Path(__file__).parents[3]
    for file in sorted(home.glob("gibbon/**/*.py")):
        if re.search(rb"\n@(elementwise|rowwise)", file.read_bytes()):
            importlib.import_module(".".join(file.relative_to(home).with_suffix("").parts))
    return sorted(DEFINITIONS)


def module_texts(opening: Container[str], *, relaxed: bool) -> tuple[str, str]:
    """The matrix product with the loops of the Python modules named in `opening`; and the rest.

    WebKit rejects a `relaxed` module, so the build ships both kinds.
    """
    primitives = (
        depthwise_functions,
        filtering_functions,
        pooling_functions,
        blend_functions,
        int8_functions,
    )
    first = matmul_functions(relaxed=relaxed)
    later = [function for write in primitives for function in write(relaxed=relaxed)]
    import_definitions()
    for definitions, trace in (DEFINITIONS, traced), (ROW_DEFINITIONS, traced_rows):
        for name, definition in sorted(definitions.items()):
            home = first if definition.__module__ in opening else later
            home += trace(name, definition, relaxed=relaxed)
    return module_text(first), module_text(later)


def module_text(functions: list[Function]) -> str:
    body = "\n".join(function.text() for function in functions)
    return f'(module\n(import "env" "memory" (memory 0))\n{body})'


def side_module(wasm: bytes) -> bytes:
    """The assembled module in the form that `gibbon.kernels.load` takes."""
    return wasm[:HEADER_LENGTH] + DYLINK_SECTION + wasm[HEADER_LENGTH:]
