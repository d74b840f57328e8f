"""Fits a slide or an embedded figure to its window. Everything in them is sized in rem."""

from pyscript import window

from gibbon_page.dom import root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

SMALLEST_FONT = 10.0  # in pixels; what does not fit at this size scrolls


def overflows() -> bool:
    return bool(root.scrollHeight > window.innerHeight or root.scrollWidth > window.innerWidth)


def fitting(largest_font: float) -> "Iterator[None]":
    """Find, by halving, the largest root font size at which nothing needs scrolling.

    It yields after each size that it tries, since each takes a layout.
    """
    low, high = SMALLEST_FONT, max(SMALLEST_FONT, largest_font)
    for _ in range(6):
        size = (low + high) / 2
        root.style.fontSize = f"{size:.2f}px"
        low, high = (low, size) if overflows() else (size, high)
        yield
    root.style.fontSize = f"{low:.2f}px"


def fit_to_window(largest_font: float) -> None:
    list(fitting(largest_font))


def shrink() -> bool:
    """Take a step towards fitting, if one is needed and the type can be smaller."""
    size = float(window.getComputedStyle(root).fontSize[:-2])
    if size <= SMALLEST_FONT or not overflows():
        return False
    # Height goes at most as the square of the size, so this never overshoots by much.
    share = min((window.innerHeight / root.scrollHeight) ** 0.5, 0.98)
    root.style.fontSize = f"{max(size * share, SMALLEST_FONT):.2f}px"
    return True
