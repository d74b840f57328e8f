"""The "Teach & share" dialog: the chapter chooser, the QR code, a saved copy and printing."""

import asyncio

from pyscript import document, window

from gibbon.lab.messages import tr
from gibbon_page.address import ONLY_HERE, address_of, copy_link, is_local, saved_choices
from gibbon_page.dom import download, draw, erase, find_all, on
from gibbon_page.engine import LESSON, AssetError, save_copy
from gibbon_page.notices import dismiss, notify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.dom import Element, Values
    from gibbon_page.page import Page

FIGURES = ".chapter[data-state]:not([hidden])"
NONE_TICKED = tr("Tick the chapters to show. If you tick none, your earlier choice comes back.")


class Classroom:
    def __init__(self, page: "Page") -> None:
        self.page = page
        self.dialog = document.getElementById("classroom")
        self.boxes = find_all(self.dialog, ".chooser input")
        self.qr = document.getElementById("qr")
        self.shared_link = document.getElementById("share-link")
        self.warning = document.getElementById("share-warning")
        self.shown_before = page.link.chapters
        on(self.dialog.querySelector(".chooser"), "input", lambda _: self.chapter_ticked())
        on(self.dialog, "close", lambda _: self.closed())
        for name, action in (
            ("all-chapters", lambda _: self.choose(page.link.on_this_page)),
            ("no-chapters", lambda _: self.choose([])),
            ("copy-page-link", lambda _: copy_link(self.shared_link.value, self.tell)),
            ("print", lambda _: asyncio.create_task(self.print_lesson())),
            ("save-copy", lambda _: asyncio.create_task(self.download_copy(everything=False))),
            ("save-everything", lambda _: asyncio.create_task(self.download_copy(everything=True))),
        ):
            for button in find_all(self.dialog, f"#{name}"):  # A saved copy has no Save button.
                on(button, "click", action)
        for button in find_all(self.dialog, "#save-everything"):
            size = window.gibbon.copyMegabytes(True)
            button.textContent = tr("Save a copy with every model (about {size} MB)", size=size)
            button.hidden = size == window.gibbon.copyMegabytes(False)

    def open(self) -> None:
        self.shown_before = self.page.link.chapters
        self.dialog.showModal()
        self.refresh()

    def tell(self, news: str) -> None:
        document.getElementById("classroom-news").textContent = news

    def chapter_ticked(self) -> None:
        self.choose([box.value for box in self.boxes if box.checked])

    def choose(self, chapters: list[str]) -> None:
        self.page.link.choose_chapters(chapters)
        self.refresh()

    def closed(self) -> None:
        """If chapters of another page were ticked, go to the page that has them all."""
        self.leave_some_showing()
        self.page.address.rewrite.flush()
        window.gibbon.route()

    def leave_some_showing(self) -> None:
        if not self.page.link.chapters:
            self.choose(self.shown_before)

    def refresh(self) -> None:
        for box in self.boxes:
            box.checked = box.value in self.page.link.chapters
        self.shared_link.value = address = address_of(self.page.link, "")
        warning = ONLY_HERE if is_local() else ""
        self.warning.textContent = warning if self.page.link.chapters else NONE_TICKED
        erase(self.qr)
        LESSON.submit("qr", "qr", {"text": address}, self, entry="gibbon.worker.qr")

    def on_progress(self, fraction: float, label: str, partial: "Values | None") -> None:
        """A QR code comes all at once."""

    def on_result(self, result: "Values") -> None:
        draw(self.qr, result["picture"])

    def on_error(self, message: str) -> None:
        self.warning.textContent = tr("No QR code: {problem}", problem=message)

    def set_saving(self, saving: bool) -> None:
        self.dialog.querySelector("progress").hidden = not saving
        for button in find_all(self.dialog, "#save-copy, #save-everything"):
            button.disabled = saving

    async def download_copy(self, everything: bool) -> None:
        bar = self.dialog.querySelector("progress")
        self.leave_some_showing()
        self.set_saving(True)
        self.tell(tr("Gathering the lesson into one file…"))
        try:
            blob = await save_copy(lambda share: setattr(bar, "value", share), everything)
        except AssetError as error:
            self.tell(tr("{problem} Press “Save a copy” to try again.", problem=str(error)))
        else:
            whole = window.Blob.new(window.Array.of(blob, saved_choices(self.page.link)))
            download("panda-to-gibbon.html", whole, "text/html")
            self.tell(tr("Saved. Double-click panda-to-gibbon.html to run it, with no network."))
        self.set_saving(False)

    async def print_lesson(self) -> None:
        """Figures that were never reached, were stopped or failed would print empty."""
        self.leave_some_showing()
        dismiss()
        self.tell(tr("Running every figure, so that it prints. Close this window to give up."))
        for section in find_all(document, FIGURES):
            if self.dialog.open:
                await self.finish(section)
        self.tell("")
        if not self.dialog.open:
            return
        self.dialog.close()
        failed = find_all(document, f'{FIGURES}[data-state="error"] > header h2')
        if failed:
            heading = tr("These figures could not be run, so they print without results:")
            notify("\n".join([heading] + [title.textContent for title in failed]))
        window.print()

    async def finish(self, section: "Element") -> None:
        await self.page.wake(section.id)
        widget = self.page.widgets.get(section.id)
        if widget is None or not widget.starts_itself:
            return
        if widget.state in ("waiting", "error"):
            widget.run()
        while self.dialog.open and widget.state == "running":
            await asyncio.sleep(0.05)
