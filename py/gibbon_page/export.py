"""A figure as a PNG, and its numbers as CSV."""

import re

from pyscript import document, window

from gibbon.lab.messages import tr
from gibbon_page.dom import download, find_all, make
from gibbon_page.notices import dismiss, notify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gibbon_page.dom import Element

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NUMERAL = re.compile(r"[-+][0-9]+\.?[0-9]*$")
SHARPNESS = 2  # picture pixels to a CSS pixel
LEFT_OUT = ".controls, .control, .guess, .class-only, .pill, .button, input, [data-no-export]"


def cell(value: object) -> str:
    text = str(value)
    if isinstance(value, str) and text[:1] in FORMULA_STARTS and not NUMERAL.match(text):
        text = "'" + text  # A spreadsheet would take it for a formula.
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',"\r\n') else text


def save_csv(name: str, settings: list[tuple[str, str]], table: "list[list[object]]") -> None:
    rows: list[list[object]] = [["quantity", "label", "x", "value"]]
    rows += [[key, tr("setting"), "", text] for key, text in settings]
    for row in table:
        if row not in rows:
            rows.append(row)
    text = "".join(",".join(map(cell, row)) + "\r\n" for row in rows)
    # The byte-order mark tells Excel that ε is UTF-8.
    download(f"{name}.csv", "\ufeff" + text, "text/csv")


async def save_png(sheet: "Element") -> None:
    try:
        styles = await window.gibbon.stylesWithFonts()  # static/js/page/canvas.js
    except Exception:
        notify(
            tr("The figure's fonts could not be downloaded. Check the connection and try again.")
        )
        return
    dismiss()  # any complaint about the fonts is out of date
    picture = await window.gibbon.photograph(sheet, styles, SHARPNESS)
    download(f"{sheet.id}.png", picture, "image/png")


def sheet_of(
    figure: "Element", settings: list[tuple[str, str]], dress: "Callable[[Element], None]"
) -> "Element":
    """A copy of one panel with a title and its settings, and with nothing to click."""
    section, stage = figure.closest(".chapter"), figure.querySelector(".stage")
    copy = stage.cloneNode(True)
    for canvas, twin in zip(find_all(stage, "canvas"), find_all(copy, "canvas")):
        twin.replaceWith(image_of(canvas))
    dress(copy)
    for element in find_all(copy, LEFT_OUT):
        element.remove()
    sheet = section.cloneNode(False)  # Its id keeps the widget's own styles in force.
    sheet.className = "sheet"
    sheet.setAttribute("data-theme", window.getComputedStyle(figure).colorScheme)
    frame = make("div", "widget", parent=sheet)
    make(
        "h2",
        text=document.getElementById(figure.getAttribute("aria-labelledby")).textContent,
        parent=frame,
    )
    frame.append(copy)
    chosen = ", ".join(f"{name} {text[:20]}" for name, text in settings if text)
    make("p", "note", tr("Panda to Gibbon · {settings}", settings=chosen), frame)
    return sheet


def image_of(canvas: "Element") -> "Element":
    """An <img> of the pixels that `draw` was given, whatever is on the screen."""
    scratch = make("canvas")
    scratch.width, scratch.height = canvas.width, canvas.height
    pixels = getattr(canvas, "pixels", None)
    if pixels is not None:
        scratch.getContext("2d").putImageData(pixels, 0, 0)
    image = make("img", canvas.className)
    image.src = scratch.toDataURL()
    image.style.display = "block"
    return image
