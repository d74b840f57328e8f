"""“Forget my work”, for a device that is shared."""

from pyscript import window

from gibbon.lab.messages import tr
from gibbon_page.link import SHARED_KEYS
from gibbon_page.work import STORAGE, WORK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gibbon_page.page import Page


def forget(page: "Page") -> None:
    question = tr(
        "Forget your name, tasks, answers, guesses and code on this device? "
        "Files that you have saved are not touched."
    )
    if not window.confirm(question):
        return
    WORK.set_aside(True)  # an experiment may yet finish before the page has gone
    WORK.unkept.clear()
    for key in STORAGE.keys():  # noqa: SIM118
        if key.startswith("gibbon."):
            STORAGE.remove(key)
    # The address may hold a drawing, and the page a photograph. The teacher's choices stay.
    page.address.rewrite.flush()
    address = window.URL.new(window.location.href)
    for key, _ in page.link.choices():
        if key != "chapters" and key not in SHARED_KEYS.values():
            address.searchParams.delete(key)
    address.hash = ""
    window.history.replaceState(None, "", address)
    window.location.reload()
