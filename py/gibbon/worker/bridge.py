"""Joins the scheduler to the worker's messages. static/js/worker/main.js calls this module."""

import importlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import js
from pyodide.ffi import to_js

from gibbon import kernels, steps
from gibbon.steps import Steps
from gibbon.worker.scheduler import Scheduler
from gibbon.worker.wire import encode


def fastest_kernels() -> Path:
    """Relaxed SIMD multiplies and adds in one step, but WebKit does not have it."""
    relaxed = Path(__file__).with_name("relaxed.so")
    usable = js.WebAssembly.validate(to_js(relaxed.read_bytes()))
    return relaxed if usable else relaxed.with_name("strict.so")


fastest = fastest_kernels()
kernels.load(str(fastest), str(fastest.with_suffix(".later.so")))
scheduler = Scheduler()
work, idle_for = scheduler.work, scheduler.idle_for


class Post:
    """How a `Crew` reaches the page and its helpers."""

    def ask_for(self, helpers: int) -> None:
        js.askForHelp(helpers)

    def send(self, helper: int, task: bytes) -> None:
        js.tellHelper(helper, to_js(task))

    def rest(self) -> None:
        scheduler.waiting = True


# These are imported by name, which keeps them out of what the opening downloads.
@cache
def downloads() -> Any:
    module = importlib.import_module("gibbon.lab.downloads")
    return module.Downloads(lambda name: js.takeFile(name).to_bytes())


@cache
def crew() -> Any:
    made = importlib.import_module("gibbon.worker.crew").Crew(downloads(), Post())
    steps.share_out = made.each
    return made


def join(helper: int) -> None:
    crew().join(helper)


def hear(helper: int, answer: Any) -> None:
    """A helper's answer, or None if it has failed or been let go."""
    crew().hear(helper, answer.to_bytes()) if answer is not None else crew().leave(helper)
    scheduler.wake()


def assist(task: Any) -> Any:
    return to_js(importlib.import_module("gibbon.worker.crew").assist(task.to_bytes(), downloads()))


def receive(text: str, buffers: Any) -> None:
    """Start the job that the page asks for. A request without one just frees its channel."""
    request = json.loads(text)
    if "experiment" not in request:
        scheduler.cancel(request["channel"])
        return
    inputs = {name: data.to_bytes() for name, data in js.Object.entries(buffers)}
    if request["downloads"]:
        inputs["downloads"] = crew().downloads

    def begin() -> Steps[object]:
        start = importlib.import_module(request["entry"]).start
        begun: Steps[object] = start(request["experiment"], request["settings"], **inputs)
        return begun

    def send(reply: Mapping[str, object]) -> None:
        text, pixels = encode({"ticket": request["ticket"], **reply})
        copy = js.Uint8ClampedArray.new(pixels.size)
        copy.assign(pixels)
        js.postMessage(to_js({"reply": text, "pixels": copy}), to_js([copy.buffer]))

    scheduler.submit(request["channel"], begin, send, request["rest"])
