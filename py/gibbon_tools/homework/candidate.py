"""The student's side of `gibbon mark`. It runs in Pyodide, and nothing that it says is trusted.

It is sent pickles, and answers each with a line of JSON and perhaps an array of float32.
"""

import asyncio
import gc
import importlib
import io
import json
import pickle
import random
import sys
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from types import CodeType
from typing import Any

import numpy as np
from cells import needed_from  # type: ignore[import-not-found]  # it lies beside this file there
from pyodide.ffi import to_js

import gibbon.worker.bridge  # noqa: F401  # loads the SIMD kernels
from gibbon.arrays import Array
from gibbon.chapters.code.experiment import Attempt, sit
from gibbon.chapters.code.toolbox import as_rows
from gibbon.errors import InputError


class Line:
    """The way to the marker."""

    def __init__(self, receive: Callable[[], Any], send: Callable[[Any], None]) -> None:
        self.receive, self.send = receive, send

    def hear(self) -> Any:
        unpickler = pickle.Unpickler(io.BytesIO(self.receive().to_bytes()))
        # The hidden network stays with the marker. A lambda, unlike a method, survives deepcopy.
        unpickler.persistent_load = lambda _: lambda pictures: self.ask(pictures)  # type: ignore[method-assign]
        return unpickler.load()

    def say(self, array: Array | None = None, **words: object) -> None:
        numbers = b"" if array is None else array.tobytes()
        message = json.dumps(words).encode() + b"\n" + numbers
        self.send(to_js(len(message).to_bytes(4, "little") + message))

    def ask(self, pictures: object) -> Array:
        self.say(as_rows(pictures), kind="question")
        reply: Array | str = self.hear()
        if isinstance(reply, str):
            raise InputError(reply)
        return reply


def report_calls(line: Line, names: list[str]) -> None:
    """Tell the marker when one of these functions first runs, however it was reached."""
    monitoring = vars(sys)["monitoring"]  # new in Python 3.12
    watched: dict[CodeType, str] = {}

    def report(code: CodeType, _offset: int) -> object:
        line.say(kind="used", name=watched[code])
        return monitoring.DISABLE

    monitoring.use_tool_id(monitoring.PROFILER_ID, "marker")
    monitoring.register_callback(monitoring.PROFILER_ID, monitoring.events.PY_START, report)
    for name in names:
        module, _, path = name.partition(":")
        home = importlib.import_module(f"gibbon.{module}")
        function = attrgetter(path)(home)
        if hasattr(function, "__wrapped__"):  # as a SIMD loop, it would run no Python
            setattr(home, path, function := function.__wrapped__)
        code = function.__code__
        watched[code] = name
        monitoring.set_local_events(monitoring.PROFILER_ID, code, monitoring.events.PY_START)


async def finished(work: Any) -> Attempt:
    """Between steps the event loop turns, as it does in the page, so that code may `await`."""
    try:
        while True:
            if next(work) is None:
                await asyncio.sleep(0)
    except StopIteration as end:
        attempt: Attempt = end.value
        return attempt


async def serve(receive: Callable[[], Any], send: Callable[[Any], None]) -> None:
    line = Line(receive, send)
    shortcuts, owned = line.hear()
    report_calls(line, shortcuts)
    gc.freeze()
    gc.enable()
    say = partial(line.say, kind="done")
    say()
    while True:
        paper, code = line.hear()
        source = code if isinstance(code, str) else needed_from(code, paper.function)
        random.seed(0)
        np.random.seed(0)
        vars(sys)["monitoring"].restart_events()
        attempt = await finished(sit(paper, owned, source.encode(errors="replace")))
        say(attempt["returned"], fault=attempt["fault"])
