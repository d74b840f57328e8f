"""Shares one thread between experiments, so that a dial never waits behind a long job."""

import math
import time
import traceback
from collections.abc import Callable, Mapping

from gibbon.errors import InputError
from gibbon.lab.messages import tr
from gibbon.lab.progress import Progress
from gibbon.steps import Steps

SLICE = 0.003  # seconds of work between looks at the inbox
HEAD_START = 0.05  # seconds for which a new job has the thread to itself
REPORT_EVERY = 0.05  # seconds between one job's progress reports
QUIET = 0.2  # seconds for which a job that replaces another speaks only if it has pictures
DRAG = 0.1  # a job replaced within so many seconds is being dragged by a dial

Send = Callable[[Mapping[str, object]], None]


class Job:
    """A running experiment, and the progress that the page has not been told of yet."""

    def __init__(
        self,
        begin: Callable[[], Steps[object]],
        send: Send,
        served: float,
        report_at: float,
        rest: float,
    ) -> None:
        self.send = send
        self.served = served
        self.steps = self.run(begin)
        self.latest: Progress | None = None
        self.partial: dict[str, object] = {}
        self.report_at = report_at
        self.has_shown = False
        self.rest = rest
        self.resume_at = -math.inf

    def run(self, begin: Callable[[], Steps[object]]) -> Steps[None]:
        try:
            result = yield from begin()
            self.report()
            self.send({"result": result})
        except Exception as error:
            self.send(describe(error))

    def note(self, progress: Progress) -> None:
        self.latest = progress
        self.partial.update(progress.partial)

    def is_due(self, now: float) -> bool:
        first_partial = bool(self.partial) and not self.has_shown
        return self.latest is not None and (first_partial or now >= self.report_at)

    def report(self) -> None:
        if self.latest is not None:
            self.send({"progress": [self.latest.fraction, self.latest.label, self.partial]})
            self.has_shown |= bool(self.partial)
            self.latest, self.partial = None, {}


def describe(error: Exception) -> dict[str, object]:
    """An InputError is the reader's to mend. Anything else is a bug of ours, and says so."""
    if isinstance(error, InputError):
        return {"error": str(error)}
    if isinstance(error, MemoryError):
        return {"error": tr("This device ran out of memory. Close some other tabs, then retry.")}
    cause = f"{type(error).__name__}: {error}"
    return {
        "error": tr("This figure has hit a fault in the lesson’s own code ({cause}).", cause=cause),
        "traceback": "".join(traceback.format_exception(error)),
    }


class Scheduler:
    """At most one job a channel. The job that has had the least time runs next."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self.clock = clock
        self.jobs: dict[str, Job] = {}
        self.submitted_at: dict[str, float] = {}
        self.waiting = False  # set by the job in hand, if it can only wait for another worker

    def submit(
        self, channel: str, begin: Callable[[], Steps[object]], send: Send, rest: float
    ) -> None:
        """After its first pictures, a dragged job waits `rest` seconds for the dial to move on."""
        now = self.clock()
        report_at = now + QUIET if channel in self.jobs else now
        self.cancel(channel)
        least = min((job.served for job in self.jobs.values()), default=0.0)
        dragged = now - self.submitted_at.get(channel, -math.inf) < DRAG
        self.submitted_at[channel] = now
        self.jobs[channel] = Job(begin, send, least - HEAD_START, report_at, rest if dragged else 0)

    def cancel(self, channel: str) -> None:
        if job := self.jobs.pop(channel, None):
            job.steps.close()

    def work(self) -> bool:
        """Run one job for one slice. True while there is more to do."""
        now = self.clock()
        if ready := [name for name, job in self.jobs.items() if job.resume_at <= now]:
            channel = min(ready, key=lambda name: self.jobs[name].served)
            if not self.advance(self.jobs[channel]):
                del self.jobs[channel]
        return bool(self.jobs)

    def wake(self) -> None:
        """Another worker has answered."""
        for job in self.jobs.values():
            job.resume_at = -math.inf

    def idle_for(self) -> float:
        """Seconds until there is work to do, while every job is resting."""
        return max(min(job.resume_at for job in self.jobs.values()) - self.clock(), 0)

    def advance(self, job: Job) -> bool:
        started = self.clock()
        for progress in job.steps:
            if isinstance(progress, Progress):
                job.note(progress)
            now = self.clock()
            if job.is_due(now):
                job.report_at = now + REPORT_EVERY
                try:
                    job.report()
                except TypeError as error:  # a partial that cannot cross ends its job
                    job.send(describe(error))
                    return False
            if self.waiting:
                self.waiting, job.resume_at = False, now + REPORT_EVERY
                return True
            if job.rest and job.has_shown:
                job.rest, job.resume_at = 0, now + job.rest
                return True
            if now - started >= SLICE:
                job.served += now - started
                return True
        return False
