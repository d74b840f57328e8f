"""What `gibbon build --assignment` leaves out, beyond the code lab's answers and the solutions."""

import re

from gibbon.lab.messages import tr
from gibbon_tools.site.listings import source_of

KEY = "key.html"
LINK_TO_KEY = re.compile(rf'<a href="{re.escape(KEY)}[^"]*">(.*?)</a>', re.S)
# A listing is judged by what it does, so that a new chapter's cannot slip through.
GIVEAWAY = re.compile(
    r"np\.sign\(|def \w*backward\w*\(|\b(pgd|fgsm|gradient_ascent|linf_step|l2_step)\w*\("
    r"|cross_entropy_gradient|StraightThrough|bpda|random_search|pixel_groups|IntervalDense"
)


def listing_of(name: str) -> str:
    """A function's source, unless that is the answer to an exercise or a large part of one."""
    if GIVEAWAY.search(source := source_of(name)):
        note = tr("{name} is left out of this copy, because it is homework.", name=name)
        return f"# {note}\n"
    return source


def without_links_to_key(html: str) -> str:
    return LINK_TO_KEY.sub(r"\1", html)
