"""Which stage of the worker's download each kernel travels in."""

import wasmtime

from gibbon_tools.site.laboratory import ASSEMBLER, laboratory_packs
from gibbon_tools.site.packs import unpack


def test_the_opening_has_only_its_own_kernels_and_no_chapter_waits_for_the_assembler():
    packs = {
        name.removeprefix("python/"): unpack(pack) for name, pack in laboratory_packs().items()
    }

    def kernels(part, file):
        module = wasmtime.Module(wasmtime.Engine(), packs[part][f"gibbon/worker/{file}"])
        return {export.name for export in module.exports}

    for kind in "relaxed", "strict":
        first = kernels("opening-gibbon", f"{kind}.so")
        later = kernels("lesson-gibbon", f"{kind}.later.so")
        assert {"matmul", "gibbon_nn_adam_adam_step"} <= first - later
        assert {"depthwise", "matmul_int8", "gibbon_nn_gates_gelu"} <= later - first
    holders = {part for part in packs for name in packs[part] if name.startswith(ASSEMBLER)}
    assert holders == {"library-rest"}
