"""The link as text: read from the address bar, written back to it, and copied."""

import asyncio

from pyscript import document, window

from gibbon.lab.messages import tr
from gibbon_page.dom import Debounced, find_all, on, root
from gibbon_page.notices import notify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gibbon_page.link import Link

# Safari throws once a page has replaced its address 100 times in 30 seconds.
REWRITE_DELAY_MS = 320
# The site's other pages: hosted, and in a saved copy.
COMPANIONS = 'a[href$=".html"]:not([href*=":"]), a[data-part], a[href^="?page="]'
EMBEDDED = root.hasAttribute("data-embed")
ON_THE_ROUTE = root.hasAttribute("data-route")
ONLY_HERE = tr(
    "This address works only on this computer. For the room, use a hosted copy of the page."
)


def is_local() -> bool:
    return window.location.hostname in ("", "localhost", "127.0.0.1", "[::1]")


def query_of(parameters: list[tuple[str, str]]) -> str:
    query = window.URLSearchParams.new()
    for key, text in parameters:
        query.append(key, text)
    return str(query.toString().replace("%2C", ","))


def parameters_in(query: str) -> list[tuple[str, str]]:
    return [(pair[0], pair[1]) for pair in window.URLSearchParams.new(query)]


def address_of(link: "Link", fragment: str) -> str:
    address = window.URL.new(window.location.href)
    within_copy = ON_THE_ROUTE and address.searchParams.has("page")
    address.search = query_of([("page", "pupils")] * within_copy + link.parameters())
    address.hash = fragment
    return str(address.href)


def saved_choices(link: "Link") -> str:
    """What to add to the end of a saved copy, so that it opens with this link's choices."""
    query = query_of(link.choices()).replace("&", "&amp;")
    return f'<meta id="saved-choices" content="{query}">\n' if query else ""


class AddressBar:
    """Fills the link from the address, then keeps the address up to date."""

    def __init__(self, link: "Link") -> None:
        self.link = link
        self.place: tuple[str, int] | None = None  # a chapter, and which of its slides
        self.rewrite = Debounced(self._rewrite, REWRITE_DELAY_MS)
        self.companions = [(one, one.href) for one in find_all(document, COMPANIONS)]
        for saved in find_all(document, "#saved-choices"):
            link.read_saved(parameters_in(saved.content))
        complaints = link.read(parameters_in(window.location.search))
        if complaints:
            notify("\n".join([tr("Part of this link was ignored; the rest applies.")] + complaints))
        link.watch(lambda _chapter, _names: self.rewrite.request())
        # Going back to an earlier chapter would otherwise bring back that moment's query.
        on(document.defaultView, "popstate", lambda _: self.rewrite.request())
        self.rewrite.request()

    def point_at(self, chapter: str, slide: int) -> None:
        self.place = (chapter, slide)
        self.rewrite.request()

    def _rewrite(self) -> None:
        """The slide is kept as the history entry's state, which Back and reload bring back."""
        if EMBEDDED:  # a frame shares its host's history
            return
        fragment, slide = self.place or (window.location.hash[1:], window.history.state)
        self.place = None
        if fragment in self.link.all_chapters and fragment not in self.link.chapters:
            fragment = ""  # or a reload would show the chapter again
        window.history.replaceState(slide, "", address_of(self.link, fragment))
        choices = self.link.choices()
        settings = [choice for choice in choices if choice[0] != "chapters"]
        for anchor, address in self.companions:  # templates/way_back.html hands them back
            anchor.href = address
            carried = settings if anchor.hasAttribute("data-part") else choices
            anchor.search = query_of(parameters_in(anchor.search) + carried)


def copy(text: str, copied: "Callable[[], object]", otherwise: str) -> None:
    async def write() -> None:
        try:
            await window.navigator.clipboard.writeText(text)
        except Exception:  # Permission was refused, or a plain-HTTP page has no clipboard.
            notify(otherwise)
        else:
            copied()

    asyncio.create_task(write())


def copy_link(address: str, tell: "Callable[[str], object]") -> None:
    refusal = tr("This browser would not copy the link. Here it is:\n{link}", link=address)
    copy(address, lambda: tell(tr("Link copied.")), refusal)
