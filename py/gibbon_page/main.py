"""Where the page's Python starts."""

import asyncio

from pyscript import document, window

from gibbon_page.address import EMBEDDED, ON_THE_ROUTE
from gibbon_page.dom import find_all, on, root
from gibbon_page.engine import AssetError, settled
from gibbon_page.notices import notify
from gibbon_page.page import Page
from gibbon_page.whereabouts import follow_the_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.classroom import Classroom
    from gibbon_page.dom import Element, Event
    from gibbon_page.presenter import Presenter

PRESENTER = "gibbon_page.presenter"


class TopBar:
    """The top bar's buttons. What they open is imported when it is first wanted."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.presenter: Presenter | None = None
        self.classroom: Classroom | None = None
        on(document.getElementById("present"), "click", lambda _: self.present())
        for nearly in ("pointerenter", "focus"):  # compiling it then shortens the click's task
            on(document.getElementById("present"), nearly, lambda _: __import__(PRESENTER))
        on(document.getElementById("open-classroom"), "click", lambda _: self.open_classroom())
        on(document.getElementById("theme"), "click", lambda _: self.switch_theme())
        if page.link.presenting:
            self.present()

    def present(self) -> None:
        from gibbon_page.presenter import Presenter

        self.presenter = self.presenter or Presenter(self.page)
        self.presenter.enter()

    def open_classroom(self) -> None:
        from gibbon_page.classroom import Classroom

        self.classroom = self.classroom or Classroom(self.page)
        self.classroom.open()

    def switch_theme(self) -> None:
        system = "dark" if window.matchMedia("(prefers-color-scheme: dark)").matches else "light"
        dark = (root.getAttribute("data-theme") or system) == "dark"
        theme = "light" if dark else "dark"
        root.setAttribute("data-theme", theme)
        window.rememberTheme(theme)  # static/js/page/first.js


def open_folds() -> None:
    """Nobody can unfold paper."""
    for fold in find_all(document, ".fold > details:not([open])"):
        fold.open = fold.toggleAttribute("data-printing", True)


def close_folds() -> None:
    for fold in find_all(document, "[data-printing]"):
        fold.open = fold.toggleAttribute("data-printing", False)


async def start_course(page: Page) -> None:
    """The course kit's code comes with the widgets, so the lesson's start does not wait for it."""
    try:
        await settled(window.gibbon.installWidgets())
    except AssetError as error:
        window.gibbon.couldNotStart(str(error))
        return
    if EMBEDDED:
        from gibbon_page.course.embed import embed

        await embed(page)
    else:
        from gibbon_page.course.pupils import Route

        Route(page)


async def press_course_button(page: Page, button: "Element") -> None:
    try:
        await settled(window.gibbon.installWidgets())
    except AssetError as error:
        notify(str(error))
        return
    if button.getAttribute("data-course") == "embed":
        from gibbon_page.course.embed import copy_embed_code

        copy_embed_code(page.link, button.closest(".widget"))
    else:
        from gibbon_page.course.forget import forget

        forget(page)


def start() -> None:
    page = Page()
    TopBar(page)
    if EMBEDDED or ON_THE_ROUTE:
        asyncio.create_task(start_course(page))
    else:
        follow_the_reader()

    def clicked(event: "Event") -> None:
        button = event.target.closest("[data-course]")
        if button is not None:
            asyncio.create_task(press_course_button(page, button))

    on(document, "click", clicked)
    on(document.defaultView, "beforeprint", lambda _: open_folds())
    on(document.defaultView, "afterprint", lambda _: close_folds())
    root.setAttribute("data-page", "live")
