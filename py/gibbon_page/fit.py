"""Fits a slide or an embedded figure to its window. Everything in them is sized in rem."""

from pyscript import window

from gibbon_page.dom import root

SMALLEST_FONT = 10.0  # in pixels; what does not fit at this size scrolls


def overflows() -> bool:
    return bool(root.scrollHeight > window.innerHeight or root.scrollWidth > window.innerWidth)


def fit_to_window(largest_font: float) -> None:
    """Find, by halving, the largest root font size at which nothing needs scrolling."""
    low, high = SMALLEST_FONT, max(SMALLEST_FONT, largest_font)
    for _ in range(6):
        size = (low + high) / 2
        root.style.fontSize = f"{size:.2f}px"
        low, high = (low, size) if overflows() else (size, high)
    root.style.fontSize = f"{low:.2f}px"
