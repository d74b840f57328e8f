"""A process for one student's code: Pyodide under deno, with no files, network or environment.

Its time and memory are watched from here. static/js/worker/sandbox.js is the other end.
"""

import io
import json
import os
import pickle
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from deno import find_deno_bin

from gibbon.chapters.code.toolbox import Questions
from gibbon_tools.cache import cached_folder
from gibbon_tools.site import Files, read_tree, write_tree
from gibbon_tools.site.javascript import bundle, node_modules
from gibbon_tools.site.laboratory import laboratory_packs
from gibbon_tools.site.packs import pack, unpack

MEGABYTES = 1024
LONGEST_MESSAGE = 32_000_000  # bytes: enough to ask every question at once
PATIENCE = 6  # seconds on the clock for each of processor time, so a busy machine fails nobody
START_SECONDS = 60.0
GLANCE = 0.05  # seconds
DENO = [
    *("run", "--no-config", "--no-prompt", "--no-remote", "--no-npm", "--no-code-cache"),
    # Inlining costs more to compile than it saves in so short a life: a quarter of the whole time.
    "--v8-flags=--disallow-code-generation-from-strings,--no-wasm-inlining",
]


class StoppedError(Exception):
    """The process has ended, for the reason given."""


class Runtime(NamedTuple):
    """What every sandbox starts from."""

    deno: str  # found once, because finding it is not safe in several threads at a time
    script: Path
    wasm: bytes
    library: bytes


def runtime() -> Runtime:
    library: Files = {}
    for each in laboratory_packs().values():
        library |= unpack(each)
    for name in "candidate.py", "cells.py":
        library |= read_tree(Path(__file__).parent, name)
    script = {"sandbox.js": bundle("worker/sandbox.js")}
    folder = cached_folder("sandbox", script.values(), lambda to: write_tree(to, script))
    wasm = (node_modules() / "pyodide" / "pyodide.asm.wasm").read_bytes()
    return Runtime(find_deno_bin(), folder / "sandbox.js", wasm, pack(library))


class ForPyodide(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return "ask" if isinstance(value, Questions) else None

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, np.ndarray):
            return NotImplemented
        if value.dtype == np.intp:  # which is 32 bits there
            return np.array, (value.tolist(), "intp")
        # The SIMD kernels know numpy's own float32, and not a pickled copy of it.
        return np.ndarray, (value.shape, value.dtype.name, bytearray(value.tobytes()))


class Sandbox:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        variables = {"DENO_DIR": self.home.name, "DENO_NO_UPDATE_CHECK": "1"}
        variables |= {name: value for name, value in os.environ.items() if name == "SYSTEMROOT"}
        self.process = psutil.Popen(
            [runtime.deno, *DENO, runtime.script],
            cwd=self.home.name,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.reason = "The code crashed Python."
        self.closed = threading.Event()
        self.limits = START_SECONDS, START_SECONDS, time.monotonic() + PATIENCE * START_SECONDS
        threading.Thread(target=self.watch, daemon=True).start()

    def start(self) -> None:
        self.write(self.runtime.wasm)
        self.write(self.runtime.library)

    def seconds_used(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    def allow(self, seconds: float) -> None:
        """So much more processor time, from now."""
        with suppress(psutil.Error):
            self.limits = (
                seconds,
                self.seconds_used() + seconds,
                time.monotonic() + PATIENCE * seconds,
            )

    def watch(self) -> None:
        with suppress(psutil.Error):
            while not self.closed.wait(GLANCE):
                seconds, most_used, deadline = self.limits
                if self.process.memory_info().rss > MEGABYTES * 2**20:
                    self.stop(f"The code was stopped for using over {MEGABYTES} MB of memory.")
                elif self.seconds_used() > most_used or time.monotonic() > deadline:
                    self.stop(f"The code was stopped at the time limit of {seconds:g} seconds.")

    def stop(self, reason: str) -> StoppedError:
        self.reason = reason
        with suppress(psutil.Error):
            self.process.kill()
        return StoppedError(reason)

    def write(self, message: bytes) -> None:
        try:
            self.process.stdin.writelines([len(message).to_bytes(4, "little"), message])
            self.process.stdin.flush()
        except OSError as error:
            raise StoppedError(self.reason) from error

    def read(self, size: int) -> bytes:
        content: bytes = self.process.stdout.read(size)
        if len(content) < size:
            raise StoppedError(self.reason)
        return content

    def tell(self, value: object) -> None:
        ForPyodide(file := io.BytesIO()).dump(value)
        self.write(file.getvalue())

    def listen(self) -> tuple[Any, bytes]:
        """Some JSON, and the bytes after it. Raises ValueError if that is not what comes."""
        size = int.from_bytes(self.read(4), "little")
        if size > LONGEST_MESSAGE:
            raise ValueError(size)
        words, _, numbers = self.read(size).partition(b"\n")
        return json.loads(words[:10_000]), numbers

    def close(self) -> None:
        self.closed.set()
        self.stop(self.reason)
        with suppress(OSError):
            self.process.stdin.close()
        self.process.stdout.close()
        self.process.wait()
        self.home.cleanup()
