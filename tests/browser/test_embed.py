"""A figure in a frame on another origin's page, where the browser denies it storage."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from browser.reader import Reader, new_reader
from harness import serving

HOST = """<!doctype html><link rel="icon" href="data:,"><input autofocus>
<div style="height:100px"></div><iframe width="800" height="560" style="border:0"></iframe>
<div style="height:3000px"></div>
<script>heights = []; onmessage = ({ data }) => heights.push(data)</script>"""
DENIED = """if (window !== top) {
  Object.defineProperty(window, "localStorage", { get() { throw new DOMException("denied"); } });
  globalThis.touched = [];
  for (const name of ["pushState", "replaceState"]) history[name] = () => touched.push(name);
  navigator.serviceWorker.register = () => touched.push("register");
}"""
FITS = """() => {
  const { scrollHeight, scrollWidth } = document.documentElement;
  return scrollHeight <= innerHeight && scrollWidth <= innerWidth;
}"""
SCREENS = ".widget.slide, .widget .slide"


class Host(Reader):
    def _on_request(self, request):
        if request.frame != self.page.main_frame:
            super()._on_request(request)

    def embed(self, link):
        self.page.goto(self.own_address)
        self.requests.clear()
        self.entries = self.page.evaluate("history.length")
        self.page.evaluate("src => document.querySelector('iframe').src = src", self.address + link)
        self.frame = self.page.frames[1]
        self.frame.wait_for_selector("html[data-page=live]", state="attached")
        return self.frame

    def done(self, chapter):
        self.frame.wait_for_selector(f"html:not([data-panel]) #{chapter}[data-state=done]")

    def assert_undisturbed(self):
        state = "[document.activeElement.tagName, scrollY, history.length]"
        assert self.page.evaluate(state) == ["INPUT", 0, self.entries]
        assert self.frame.evaluate("touched") == []


@pytest.fixture(scope="module")
def module_reader(browser, site):
    with (
        serving(site.files | {"copy.html": site.single_file()}) as address,
        serving({"index.html": HOST.encode()}) as own_address,
        browser.new_context(viewport={"width": 1000, "height": 800}) as context,
    ):
        context.add_init_script(DENIED)
        host = Host(context.new_page(), address)
        host.own_address = own_address
        yield host


def test_a_figure_runs_in_the_frame_and_leaves_its_host_alone(reader):
    frame = reader.embed("index.html?embed=sketch&seed=7&sketch.epsilon=0&present=1")
    reader.done("sketch")
    assert frame.locator("main > :visible").evaluate_all("all => all.map(e => e.id)") == ["sketch"]
    assert frame.locator("[data-state]:not([data-state=waiting])").count() == 1
    assert "At ε = 0 no pixel may move" in frame.inner_text("figure:visible")
    frame.wait_for_function(FITS)
    reader.assert_undisturbed()

    frame.check("[name=ink][value=light]")
    frame.click("#embed-bar >> text=Next")
    expect(frame.locator("figure:visible")).to_have_attribute("data-panel", "2")
    frame.wait_for_function(FITS)
    back = urlsplit(frame.get_attribute("#embed-bar a", "href"))
    assert (back.query, back.fragment) == ("seed=7&sketch.epsilon=0&sketch.ink=light", "sketch")
    assert frame.evaluate("touched") == []
    assert reader.page.evaluate("history.length") == reader.entries
    assert not [url for url in reader.requests if re.search("files-|offline|webp|library", url)]


def test_a_host_that_follows_the_height_gets_full_size_type_and_no_scrolling(reader):
    frame = reader.embed("index.html?embed=pencil")
    reader.done("pencil")
    reader.assert_undisturbed()
    assert not [url for url in reader.requests if re.search("pyodide|/python-", url)]
    for width in 800, 360:
        reader.page.evaluate("width => document.querySelector('iframe').width = width", width)
        frame.wait_for_function(f"innerWidth === {width}")
        reader.page.wait_for_timeout(200)
        message = reader.page.evaluate("heights.at(-1)")
        assert (message["type"], message["version"]) == ("gibbon-height", 1)
        reader.page.evaluate("document.querySelector('iframe').height = heights.at(-1).height")
        frame.wait_for_function("getComputedStyle(document.documentElement).fontSize === '16px'")
        frame.wait_for_function(FITS)
        assert frame.evaluate("innerHeight - document.body.offsetHeight") <= 2


def test_the_single_file_embeds_one_panel_whose_links_open_a_new_tab(reader):
    frame = reader.embed("copy.html?Embed=+Quiz&panel=2")
    reader.done("quiz")
    reader.assert_undisturbed()
    expect(frame.locator(".question:visible")).to_contain_text("Question 2")
    assert frame.is_hidden(".pager")
    frame.click(".answer:visible >> nth=2")
    expect(frame.locator("output[name=right]")).to_have_text("1")
    link = frame.locator(".answer[open] a")
    assert link.get_attribute("href") == reader.address + "copy.html?seed=1#bench"
    assert frame.get_attribute("base", "target") == "_blank"


@pytest.mark.parametrize(
    ("link", "complaint", "figures"),
    [
        ('?embed="]{}<b>', """no figure called '"]{}<b>'""", 0),
        ("workshop.html?embed=linearity&panel=9", "no panel '9'. Its last is 2", 1),
    ],
)
def test_a_mistaken_address_is_named_and_still_links_back(reader, link, complaint, figures):
    frame = reader.embed(link)
    expect(frame.locator("#notice")).to_contain_text(complaint)
    expect(frame.locator("figure:visible")).to_have_count(figures)
    assert frame.is_visible("#embed-bar a")
    reader.assert_undisturbed()


def test_each_panel_offers_code_with_its_current_settings(browser, address, site):
    whole = site.files["all.html"].decode()
    assert whole.count('data-course="embed"') == whole.count("<figure ")
    clipboard = ["clipboard-read", "clipboard-write"]
    with new_reader(browser, address, worker=False, permissions=clipboard) as reader:
        page = reader.go("?chapters=linearity&seed=7&bench.epsilon=9").page
        panel = page.locator("#linearity figure").last
        dial = panel.locator("[type=range]").first
        dial.press("ArrowLeft")
        panel.locator(".tools > summary").click()
        panel.get_by_text("Copy embed code").click()
        expect(page.locator("#notice")).to_contain_text("Embed code copied")
        code = page.evaluate("navigator.clipboard.readText()")
        changed = {f"linearity.{dial.get_attribute('name')}": dial.input_value()}
    attributes = dict(re.findall(r'(\w+)="([^"]*)"', code))
    query = dict(parse_qsl(urlsplit(html.unescape(attributes["src"])).query))
    assert query == {"embed": "linearity", "panel": "2", "seed": "7"} | changed
    assert (attributes["width"], attributes["height"]) == ("800", "560")
    assert attributes["title"] == "How far do thousands of tugs go?"


@pytest.mark.soak
def test_every_panel_of_every_figure_fits(reader, site):
    figure = r'<section class="chapter" id="(\w+)"[^>]* data-state='
    for chapter in re.findall(figure, site.files["all.html"].decode()):
        frame = reader.embed(f"index.html?embed={chapter}")
        frame.wait_for_selector(f"html:not([data-panel]) #{chapter}:not([data-state=running])")
        assert frame.get_attribute(f"#{chapter}", "data-state") != "error"
        reader.assert_undisturbed()
        for _ in range(frame.locator(f"#{chapter}").locator(SCREENS).count()):
            frame.wait_for_function(FITS, timeout=5000)
            frame.locator(".pager button").last.dispatch_event("click")
