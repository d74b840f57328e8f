"""The page's side of a worker: jobs go out, progress and results come back."""

import asyncio
import json
import sys

import js

from gibbon.lab.messages import tr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    class Listener(Protocol):
        def on_progress(self, fraction: float, label: str, partial: dict[str, Any]) -> None: ...
        def on_result(self, result: dict[str, Any]) -> None: ...
        def on_error(self, message: str) -> None: ...

    Watcher = Callable[[str, float, str], None]
    OnProgress = Callable[[float], None] | None

OPENING = "opening"  # the one experiment that a worker can run without the "lesson" pack
DRAW = js.gibbon.draw  # static/js/page/canvas.js


class AssetError(Exception):
    """A file did not arrive whole. The message names it and says what to do."""


class Picture:
    """A view of some of a reply's pixels, which never enter Python."""

    def __init__(self, pixels: Any, start: int, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._pixels, self._start = pixels, start

    def draw_on(self, canvas: Any) -> None:
        DRAW(canvas, self._pixels, self._start, self.width, self.height)

    def image_data(self) -> Any:
        end = self._start + 4 * self.width * self.height
        return js.ImageData.new(self._pixels.subarray(self._start, end), self.width, self.height)


def decode(text: str, pixels: Any) -> dict[str, Any]:
    """The inverse of `gibbon.worker.wire.encode`."""
    message: tuple[dict[str, Any], list[Any]] = json.loads(text)
    reply, pictures = message
    start = 0
    for place, width, height in pictures:
        holder = reply
        for key in place[:-1]:
            holder = holder[key]
        holder[place[-1]] = Picture(pixels, start, width, height)
        start += 4 * width * height
    return reply


class Job:
    def __init__(self, request: dict[str, Any], inputs: Any, listener: Listener) -> None:
        self.request, self.inputs, self.listener = request, inputs, listener
        self.answered = False
        self.waiting = True  # not with the worker: that is still starting, or lacks some code


class Engine:
    """One worker. A channel holds one job, and a newer request on it replaces the older.

    The worker fetches the files that `downloads` names when an experiment first needs them.
    While a dial is dragged, each job rests for `rest` seconds after its first pictures.
    """

    def __init__(
        self,
        packs: tuple[str, ...] = (),
        entry: str = "gibbon.chapters",
        patience: int = 20,
        started: Any = None,
        downloads: tuple[str, ...] = (),
        rest: float = 0.04,
    ) -> None:
        self._downloads, self._rest = downloads, rest
        self._packs, self._entry, self._patience = packs, entry, patience
        self._watchers: list[Watcher] = []
        self._jobs: dict[str, Job] = {}
        self._extras: dict[str, list[str]] = {}
        self._tickets = 0
        self._gathering: bool | None = None  # the downloads: None before, and False after
        self._attach(started or self._launch())

    @property
    def status(self) -> str:
        """One of loading, ready, failed and stopped."""
        return str(self._worker.status)

    def watch(self, watcher: Watcher) -> None:
        """Call `watcher(status, fraction, message)` now, and whenever one of them changes."""
        self._watchers.append(watcher)
        watcher(self.status, self._worker.fraction, self._worker.message)

    def require(self, channel: str, stage: str) -> None:
        """Jobs on this channel need one more stage of Python, which is fetched for the first."""
        self._extras[channel] = [stage]

    def submit(
        self,
        channel: str,
        experiment: str,
        settings: dict[str, Any],
        listener: Listener,
        inputs: dict[str, Any] | None = None,
        entry: str | None = None,
        downloads: bool = False,
    ) -> None:
        """Run an experiment as soon as the worker can, starting a new worker if this one died.

        A job for another `entry` than the engine's own gets the downloads only if it asks.
        """
        if self.status in ("failed", "stopped"):
            self.restart()
        self._tickets += 1
        request = {
            "channel": channel,
            "ticket": self._tickets,
            "entry": entry or self._entry,
            "experiment": experiment,
            "settings": dict(settings),
            "downloads": bool(self._downloads and (entry is None or downloads)),
            "rest": self._rest,
        }
        self._jobs[channel] = Job(request, inputs or {}, listener)
        if request["downloads"]:
            self.gather()
        if self.status == "ready":
            self._send(self._jobs[channel])

    def gather(self) -> None:
        """Have the worker fetch its downloads, unless it has them or is doing so."""
        if self._gathering is None:
            self._gathering = True
            asyncio.create_task(self._gather(self._worker))

    @property
    def downloading(self) -> bool:
        return bool(self._gathering)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def owes_answer(self, channel: str) -> bool:
        """Is the channel's job with the worker, which has not said a word about it yet?"""
        job = self._jobs.get(channel)
        return job is not None and not (job.waiting or job.answered)

    def cancel(self, channel: str) -> None:
        if self._jobs.pop(channel, None) and self.status == "ready":
            self._worker.request(json.dumps({"channel": channel}))

    def stop(self) -> None:
        """End the worker. Its jobs are dropped without a word to their listeners."""
        self._worker.stop()
        self._jobs = {}

    def restart(self) -> None:
        self.stop()
        self._attach(self._launch())
        self._on_status()

    def _launch(self) -> Any:
        return js.gibbon.Laboratory.new(self._patience, *self._packs)

    def _attach(self, worker: Any) -> None:
        self._worker = worker
        self._stages = list(self._packs)
        self._installing = False
        self._gathering = None
        worker.onstatus = self._on_status
        worker.onreply = self._on_reply

    def _send(self, job: Job) -> None:
        stages = ["lesson"] + self._extras.get(job.request["channel"], [])
        missing = [stage for stage in stages if stage not in self._stages]
        if missing and job.request["experiment"] != OPENING:
            if not self._installing:
                self._installing = True
                asyncio.create_task(self._install(self._worker, missing[0]))
            return
        if job.request["downloads"] and self._gathering is not False:
            return
        job.waiting = False
        buffers = js.Object.new()
        for name, data in job.inputs.items():
            setattr(buffers, name, data)
        self._worker.request(json.dumps(job.request), buffers)

    def _waiting(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.waiting]

    def _fail(self, jobs: list[Job], message: str) -> None:
        for job in jobs:
            del self._jobs[job.request["channel"]]
        for job in jobs:
            job.listener.on_error(message)

    def _on_status(self) -> None:
        status, fraction, message = self.status, self._worker.fraction, self._worker.message
        if status == "ready":
            # The worker starts with its newest job, and the first one asked for matters most.
            for job in sorted(self._waiting(), key=lambda job: -job.request["ticket"]):
                self._send(job)
        for watcher in self._watchers:
            watcher(status, fraction, message)
        if self.status == "failed":
            self._fail(list(self._jobs.values()), message)

    def _on_reply(self, text: str, pixels: Any) -> None:
        reply = decode(text, pixels)
        jobs = [job for job in self._jobs.values() if job.request["ticket"] == reply["ticket"]]
        if not jobs:  # replaced or cancelled while the reply was on its way
            return
        job = jobs[0]
        job.answered = True
        if "progress" in reply:
            job.listener.on_progress(*reply["progress"])
        elif "result" in reply:
            del self._jobs[job.request["channel"]]
            job.listener.on_result(reply["result"])
        else:
            if "traceback" in reply:
                js.console.error(reply["traceback"])
            self._fail(jobs, reply["error"])

    async def _install(self, worker: Any, stage: str) -> None:
        def on_progress(fraction: float) -> None:
            for job in self._waiting():
                job.listener.on_progress(fraction, tr("Downloading this chapter's code"), {})

        failure = None
        try:
            await settled(worker.install(stage, on_progress))
        except AssetError as error:
            failure = str(error)
        if worker is not self._worker:  # restarted while we waited
            return
        self._installing = False
        if failure:
            self._fail(self._waiting(), failure)
            return
        self._stages.append(stage)
        for job in self._waiting():
            self._send(job)

    async def _gather(self, worker: Any) -> None:
        def waiting() -> list[Job]:
            return [job for job in self._waiting() if job.request["downloads"]]

        def on_bytes(done: float, total: float) -> None:
            label = tr(
                "Downloading: {done} of {total} MB",
                done=round(done / 1e6),
                total=round(total / 1e6),
            )
            for job in waiting() if self.status == "ready" else []:
                job.listener.on_progress(done / total, label, {})

        failure = None
        try:
            await settled(worker.gather(js.Array.of(*self._downloads), on_bytes))
        except AssetError as error:
            failure = str(error)
        if worker is not self._worker:  # restarted while we waited
            return
        self._gathering = None if failure else False
        if failure:
            self._fail(waiting(), failure)
        elif self.status == "ready":
            for job in waiting():
                self._send(job)


async def settled(promise: Any) -> Any:
    """A loader's answer, or its complaint as an AssetError."""
    outcome = (await js.Promise.allSettled(js.Array.of(promise)))[0]
    if outcome.status == "rejected":
        raise AssetError(outcome.reason.message)
    return outcome.value


async def asset(name: str, on_progress: OnProgress = None) -> Any:
    """An asset's checked bytes, as a Uint8Array. `on_progress` hears the fraction that is here."""
    return await settled(js.gibbon.asset(name, on_progress))


async def js_module(name: str) -> Any:
    """static/js/modules/`name`.js, imported."""
    return await settled(js.gibbon.importAsset(f"modules/{name}.js"))


async def import_widget(name: str) -> Any:
    """A widget's module. They are all downloaded when the first is needed."""
    await settled(js.gibbon.installWidgets())
    module = f"gibbon.chapters.{name}.widget"
    __import__(module)
    return sys.modules[module]


async def save_copy(on_progress: OnProgress = None, everything: bool = False) -> Any:
    """The lesson as one HTML file, in a Blob. `everything` puts the large models in too."""
    return await settled(js.gibbon.singleFile(on_progress, everything))


def show_status(status: str, fraction: float, message: str) -> None:
    js.document.documentElement.dataset.engine = status


LESSON = Engine(started=js.gibbon.first)
LESSON.watch(show_status)
