"""Visits the widgets one after another, whichever there are."""

WAITS_FOR_THE_READER = {"game", "language", "patch", "surrogate"}
SHOWING = ".chapter[data-state]:not([hidden])"


def widgets(page):
    return page.eval_on_selector_all(SHOWING, "all => all.map(one => one.id)")


def tour(reader, backwards=False):
    """Let every widget finish. Gives each one's headline numbers and sentences."""
    results = {}
    for name in widgets(reader.page)[:: -1 if backwards else 1]:
        if name not in WAITS_FOR_THE_READER:
            sentences = reader.show(name).locator(".sentence").all_text_contents()
            results[name] = reader.outputs(name), sentences
    return results
