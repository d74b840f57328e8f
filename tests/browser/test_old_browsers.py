"""Nothing that is shipped needs a newer browser than the README promises."""

import base64
import gzip
import json
import re
from pathlib import Path

import wasmtime

from browser.compatibility import calls_lacking, css_lacking, features, run_script
from gibbon_tools.site import PYTHON, read_tree
from gibbon_tools.site.javascript import OLDEST_BROWSERS, SCRIPTS, lowered, node_modules
from gibbon_tools.site.laboratory import library
from gibbon_tools.site.packs import unpack
from gibbon_tools.site.pages import stylesheet

# Styles that an old browser ignores, and why it may.
SPARE_STYLES = {
    "only polish": "text-wrap initial-letter align-content.context_block forced-color-adjust",
    "only the paper's margins and breaks": "page break-after orphans widows",
    "a prefixed twin is there": "print-color-adjust text-size-adjust user-select",
    "each engine has its own": "-moz-range-thumb -moz-range-track -webkit-slider-thumb "
    "-webkit-slider-runnable-track",
    "the build puts a plain value first": "content.alt_text",
    "see static/css/fallbacks.css": "grid-template-columns.subgrid grid-template-rows.subgrid",
    "the code lab's blamed line keeps its bar": "color.color-mix",
}
# Names in the bundled packages that an old browser lacks, and why it may.
SPARE_CALLS = {
    "looked for before use": "any asyncDispose dispose EditContext getComposedRanges scheduler "
    "Segmenter setImmediate stackTraceLimit VideoFrame copyTo withResolvers",
    "in parts that the page never runs": "createWritable getBattery grow lockOrientation "
    "queryPermission resize unlockOrientation vibrate",
    "the package's own, with a browser's name": "addElement drop external getName handle install "
    "revoke side sync",
}
WASM_FEATURES = {
    "bulk_memory": "bulk-memory-operations",
    "exceptions": "exception-handling",
    "extended_const": "extended-constant-expressions",
    "gc": "garbage-collection",
    "multi_memory": "multiMemory",
    "multi_value": "multi-value",
    "reference_types": "reference-types",
    "relaxed_simd": "relaxed-SIMD",
    "sat_float_to_int": "non-trapping-float-to-int-conversions",
    "sign_extension": "sign-extension-operations",
    "simd": "fixed-width-SIMD",
    "tail_call": "tail-calls",
}


def names_in(reasons):
    return set(" ".join(reasons.values()).split())


def contents(site, name):
    return gzip.decompress(site.assets[name].gzipped)


def test_the_readme_names_the_browsers_that_are_checked():
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    for name, version in OLDEST_BROWSERS.items():
        assert re.search(rf"(?i){name}\D+{version.removesuffix('.0')}\b", readme)


def test_the_checks_notice_new_features():
    css = "a { color: light-dark(red, tan); field-sizing: content; & b { top: 1rlh } }"
    expected = {"types.color.light-dark", "properties.field-sizing", "selectors.nesting"}
    assert css_lacking(css) >= expected | {"types.length.rlh"}
    code = "node.checkVisibility(); js.Object.groupBy(rows.toSorted()); rows.at(-1)"
    assert calls_lacking(code) == {"checkVisibility", "groupBy", "toSorted"}


def test_the_styles():
    css = lowered(stylesheet())
    spare = tuple(f"{name}." for name in names_in(SPARE_STYLES))
    lacking = css_lacking(css)
    assert not {path for path in lacking if not f"{path.partition('.')[2]}.".startswith(spare)}
    assert css.count("color-mix(") <= 1
    assert 'content:"✓";content:"✓" /' in lowered('a::before { content: "✓" / "Passed" }')


def test_our_own_scripts_and_python():
    sources = read_tree(PYTHON, "gibbon_page/**/*.py") | read_tree(SCRIPTS, "**/*.js")
    in_browser = b"\n".join(code for name, code in sources.items() if "build/" not in name)
    assert calls_lacking(in_browser.decode()) <= {"VideoFrame", "copyTo"}  # looked for first
    assert not features()["html.elements.script.type.importmap"]
    assert not features()["api.Worker.Worker.ecmascript_modules"]


def test_the_bundled_packages(site):
    for name in site.assets:
        if name.endswith(".js"):
            assert not calls_lacking(contents(site, name).decode()) - names_in(SPARE_CALLS), name


def is_valid(module, *, exceptions):
    config = wasmtime.Config()
    config.wasm_exceptions = exceptions
    try:
        wasmtime.Module.validate(wasmtime.Engine(config), module)
    except wasmtime.WasmtimeError:
        return False
    return True


def test_the_webassembly(site):
    modules = {name: contents(site, name) for name in ("pyodide.wasm", "micropython.wasm")}
    modules |= read_tree(node_modules(), "libheif-js/*/*.wasm")
    modules |= library()
    for stage in "opening", "lesson":
        modules |= unpack(contents(site, f"python/{stage}-gibbon"))
    modules = {name: code for name, code in modules.items() if code.startswith(b"\0asm")}
    allowed = {flag: not features()[f"webassembly.{name}"] for flag, name in WASM_FEATURES.items()}
    encoded = {name: base64.b64encode(code).decode() for name, code in modules.items()}
    faults = run_script("wasm.js", json.dumps({"features": allowed, "modules": encoded}).encode())
    relaxed = {"gibbon/worker/relaxed.so", "gibbon/worker/relaxed.later.so"}
    assert set(faults) == relaxed, faults  # the strict ones stand in for them
    # Old browsers have only the first design of exceptions, and wasmtime only the second.
    for name, code in modules.items():
        assert is_valid(code, exceptions=True) == is_valid(code, exceptions=False), name
