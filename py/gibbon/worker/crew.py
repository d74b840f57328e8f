"""Sharing the items of `steps.each` with extra workers, which hold the same downloads.

They only ever save time. An item that comes back late, or never, is worked out here instead.
"""

import io
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import Any, Protocol

from gibbon.lab.downloads import Downloads

WORTH_HELP = 0.4  # seconds of dividable work, with no long gap, before help is asked for
GAP = 1.0  # seconds
QUEUED = 2  # items for each helper, so that it need not wait while this worker is deep in one
PATIENCE = 5  # times as long as an item takes here, after which a lent one counts as lost


class Post(Protocol):
    def ask_for(self, helpers: int) -> None: ...
    def send(self, helper: int, task: bytes) -> None: ...
    def rest(self) -> None: ...


def dumps(value: object, downloads: Downloads) -> bytes:
    """Pickled, with a name in place of each downloaded model."""
    names = {id(model): name for name, model in downloads.models.items()}

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> str | None:
            return names.get(id(part))

    Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


def loads(pickled: bytes, downloads: Downloads) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> object:
            return downloads.model(name)

    return Unpickler(io.BytesIO(pickled)).load()


def assist(task: bytes, downloads: Downloads) -> bytes:
    """A helper's whole job."""
    function, item = loads(task, downloads)
    return dumps(function(item), downloads)


class Crew:
    def __init__(
        self, downloads: Downloads, post: Post, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self.downloads, self.post, self.clock = downloads, post, clock
        # For each helper, where the answers that it owes should go, oldest first.
        self.owed: dict[int, deque[tuple[dict[int, Any], int]]] = {}
        self.worked = self.last_worked = 0.0

    def join(self, helper: int) -> None:
        self.owed[helper] = deque()

    def leave(self, helper: int) -> None:
        self.owed.pop(helper, None)

    def hear(self, helper: int, answer: bytes) -> None:
        if helper in self.owed:
            results, index = self.owed[helper].popleft()
            results[index] = loads(answer, self.downloads)

    def each(
        self, function: Callable[[Any], Any], items: Sequence[Any]
    ) -> Generator[None, None, list[Any]]:
        results: dict[int, Any] = {}
        pending, deadline = deque(range(len(items))), 0.0
        while len(results) < len(items):
            while (helper := self.free_helper(len(pending))) is not None:
                index = pending.pop()
                self.owed[helper].append((results, index))
                self.post.send(helper, dumps((function, items[index]), self.downloads))
            if not pending and self.clock() > deadline:
                pending.extend(index for index in range(len(items)) if index not in results)
            if not pending:
                self.post.rest()
            elif (index := pending.popleft()) not in results:
                started = self.clock()
                results[index] = function(items[index])
                deadline = self.clock() + PATIENCE * (self.clock() - started)
                self.note_work(started, len(items))
            yield None
        return [results[index] for index in range(len(items))]

    def free_helper(self, pending: int) -> int | None:
        """The least busy one, if it can take an item and still have no more than are left here."""
        helper = min(self.owed, key=lambda each: len(self.owed[each]), default=None)
        has_room = helper is not None and len(self.owed[helper]) < min(QUEUED, pending - 1)
        return helper if has_room else None

    def note_work(self, started: float, items: int) -> None:
        now = self.clock()
        self.worked = now - started + (self.worked if started - self.last_worked < GAP else 0)
        self.last_worked = now
        if self.worked > WORTH_HELP and items > 1:
            self.post.ask_for(items - 1)
