"""A long algorithm is a generator: it yields after each step, and returns its result."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

Steps: TypeAlias = Generator[object, None, T]


def finish(steps: Steps[T]) -> T:
    """Run to the end without a pause."""
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        result: T = finished.value
        return result


def one_by_one(
    function: Callable[[Item], T], items: Sequence[Item]
) -> Generator[None, None, list[T]]:
    results = []
    for item in items:
        results.append(function(item))
        yield None
    return results


share_out = one_by_one  # in a browser, gibbon.worker.crew takes its place


def each(function: Callable[[Item], T], items: Sequence[Item]) -> Generator[None, None, list[T]]:
    """`[function(item) for item in items]`, in a form that other cores may help with.

    So the function must depend on nothing but its item, and both must be picklable.
    """
    return share_out(function, items)
