"""The theme is remembered, and rewriting the colours for old browsers changes none of them."""

import itertools

from gibbon_tools.site.pages import stylesheet

# The elements whose colours change when the built styles give way to the sources.
DIFFERENCES = """source => {
  const styles = document.getElementById("styles"), built = styles.textContent;
  const elements = [...document.querySelectorAll("body, body *")].filter(e => !e.closest("pre"));
  const colours = css => {
    styles.textContent = css;
    return elements.map(e => getComputedStyle(e)).map(s => s.color + s.backgroundColor);
  };
  const [wanted, shown] = [colours(source), colours(built)];
  return elements.filter((_, at) => wanted[at] !== shown[at]).map(e => e.cloneNode().outerHTML);
}"""
AT_FIRST_PAINT = """new MutationObserver((_, watcher) => {
  if (!document.body) return;
  window.firstTheme = document.documentElement.dataset.theme;
  watcher.disconnect();
}).observe(document, { childList: true, subtree: true })"""


def test_the_built_colours_are_the_sources_colours(browser, address):
    with browser.new_context(java_script_enabled=False, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(address)
        looks = [("screen", False), ("screen", True), ("print", False)]
        themes = [("light", ""), ("dark", ""), ("light", "dark"), ("dark", "light")]
        for (media, presenting), (system, chosen) in itertools.product(looks, themes):
            page.emulate_media(media=media, color_scheme=system)
            root = page.locator("html")
            root.evaluate("(root, on) => root.toggleAttribute('data-present', on)", presenting)
            root.evaluate("(root, theme) => root.dataset.theme = theme", chosen)
            differing = page.evaluate(DIFFERENCES, stylesheet())
            assert differing[:3] == [], (media, presenting, system, chosen)


def test_a_chosen_theme_is_there_from_the_first_paint_of_every_page(visit, address):
    reader = visit("?chapters=opening", worker=False)
    reader.page.click("#theme")
    tab = reader.page.context.new_page()
    tab.add_init_script(AT_FIRST_PAINT)
    for name in ("", "teachers.html", "licences.html"):
        tab.goto(address + name)
        assert tab.evaluate("firstTheme") == "dark"
