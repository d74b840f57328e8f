"""Links, the chapter chooser, the QR code and presenter mode, on a page with a flawed link."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
import segno
from playwright.sync_api import expect

from browser.reader import new_reader

LINK = (
    "?seed=7&bench.epsilon=12&bench.target=Ostrich&chapters=opening,train,bench,zoo"
    "&bench.steps=4000&train.whitening=%E0%A4&bench.<b>bold</b>=1&fbclid=x&authuser=0#bench"
)


@pytest.fixture(scope="module")
def module_reader(browser, address):
    options = {"has_touch": True, "permissions": ["clipboard-read", "clipboard-write"]}
    with new_reader(browser, address, **options) as reader:
        yield reader.go(LINK)


@pytest.fixture
def dialog(reader):
    reader.page.get_by_role("button", name="Teach & share").tap()
    yield reader.page.locator("#classroom")
    reader.page.keyboard.press("Escape")


def query(address):
    return {key: value for key, (value,) in parse_qs(urlsplit(address).query).items()}


def shown_chapters(page):
    return page.locator(".chapter:visible").evaluate_all("all => all.map(chapter => chapter.id)")


def tool(section, name):
    """A button in the fold under the chapter's first panel."""
    tools = section.locator(".tools").first
    if tools.get_attribute("open") is None:
        tools.locator("summary").tap()
    return tools.get_by_role("button", name=name)


def test_a_flawed_link_is_named_and_the_rest_applies(reader):
    notice = reader.page.locator("#notice")
    for words in ("bench.steps", "from 1 to 40", "train.whitening", "zoo", "<b>bold</b>"):
        expect(notice).to_contain_text(words)
    expect(notice).not_to_contain_text("fbclid")
    notice.get_by_role("button").tap()
    bench = reader.wait("bench")  # It runs because the link opened on it.
    expect(bench.locator(".sentence").first).to_contain_text("1 step and ε = 12")
    expect(bench.get_by_role("radio", name="ostrich", exact=True)).to_be_checked()
    assert shown_chapters(reader.page) == ["opening", "train", "bench"]
    assert query(reader.page.url) == {
        "seed": "7",
        "bench.epsilon": "12",
        "bench.target": "ostrich",
        "chapters": "opening,train,bench",
    }


def test_copy_link_and_reset(reader):
    bench = reader.show("bench")
    tool(bench, "Reset").tap()
    bench.get_by_role("radio", name="teapot", exact=True).tap()
    tool(bench, "Copy link").tap()
    expect(reader.page.locator("#notice")).to_contain_text("Link copied")
    copied = reader.page.evaluate("navigator.clipboard.readText()")
    assert (
        copied == f"{reader.address}?seed=7&bench.target=teapot&chapters=opening,train,bench#bench"
    )


def test_a_refused_clipboard_shows_the_link(reader):
    reader.page.evaluate("void (navigator.clipboard.writeText = () => Promise.reject(new Error()))")
    tool(reader.show("train"), "Copy link").tap()
    expect(reader.page.locator("#notice")).to_contain_text("#train")
    reader.page.locator("#notice button").tap()


def test_the_chooser_keeps_its_choice_in_the_link_and_the_qr_code(reader, dialog):
    dialog.locator("[value=train]").tap()
    assert shown_chapters(reader.page) == ["opening", "bench"]
    assert reader.page.locator(".contents li:visible").count() == 2
    link = dialog.get_by_role("textbox").input_value()
    assert query(link)["chapters"] == "opening,bench"
    reader.page.wait_for_function("document.getElementById('qr').pixels")
    red = dialog.locator("#qr").evaluate("qr => Array.from(qr.pixels.data)")[::4]
    expected = np.array(list(segno.make(link, micro=False).matrix_iter()), dtype=bool)
    assert np.array_equal(np.array(red) == 0, expected.ravel())


def test_hide_all_starts_a_choice_afresh_but_never_leaves_the_page_empty(reader, dialog):
    dialog.get_by_role("button", name="Hide all").tap()
    assert shown_chapters(reader.page) == []
    assert dialog.locator(":checked").count() == 0
    reader.page.keyboard.press("Escape")
    expect(reader.page.locator(".chapter:visible")).to_have_count(2)

    reader.page.get_by_role("button", name="Teach & share").tap()
    dialog.get_by_role("button", name="Hide all").tap()
    for name in ("bench", "opening", "train"):
        dialog.locator(f"[value={name}]").tap()
    assert shown_chapters(reader.page) == ["opening", "train", "bench"]


def test_a_notice_goes_when_its_fault_is_mended(reader):
    notice, train = reader.page.locator("#notice"), reader.show("train")
    for mend in (
        lambda: reader.set("train", "seed", 1),
        tool(train, "Reset").tap,
    ):
        reader.set("train", "seed", "panda", wait=False)
        expect(notice).to_contain_text("seed must be")
        mend()
        expect(notice).to_be_hidden()
        assert train.locator("[aria-invalid]").count() == 0


def printed_states(page):
    page.evaluate("""() => {
      globalThis.printed = null;
      globalThis.print = () => (globalThis.printed =
        [...document.querySelectorAll(".chapter:not([hidden])")].map(one => one.dataset.state));
    }""")
    page.get_by_role("button", name="Teach & share").tap()
    page.get_by_role("button", name="Print the lesson").tap()
    return page.wait_for_function("globalThis.printed").json_value()


def test_printing_runs_unreached_and_stopped_figures_first(reader):
    reader.show("train").evaluate("""section => {
      const seed = section.querySelector("[name=seed]");
      seed.value = 8;
      seed.dispatchEvent(new Event("change"));
      section.querySelector(".status [data-action=stop]").click();
    }""")
    expect(reader.page.locator("#train .status").first).to_contain_text("Stopped.")
    assert printed_states(reader.page) == ["done"] * 3


def test_printing_names_a_figure_that_fails_and_tries_it_again_next_time(reader):
    page = reader.page
    page.evaluate("""() => {
      globalThis.post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (data) {
        const request = data.request?.replace('"experiment": "bench"', '"experiment": "game"');
        post.call(this, { ...data, request });
      };
    }""")
    reader.set("train", "seed", 7, wait=False)
    assert printed_states(page) == ["done", "done", "error"]
    expect(page.locator("#notice")).to_contain_text(page.text_content("#bench h2"))
    page.evaluate("void (Worker.prototype.postMessage = post)")
    assert printed_states(page) == ["done"] * 3
    expect(page.locator("#notice")).to_be_hidden()


def test_the_theme_button_overrides_the_system(reader):
    scheme = "getComputedStyle(document.documentElement).colorScheme"
    for expected in ("dark", "light"):
        reader.page.get_by_role("button", name="Switch between light and dark").tap()
        assert reader.page.evaluate(scheme) == expected


def test_presenter_mode_hides_a_result_until_the_class_has_guessed(reader):
    page, opening = reader.page, reader.show("opening")
    page.get_by_role("button", name="Present").tap()
    assert shown_chapters(page) == ["opening"]
    expect(opening.locator(".question")).to_be_visible()
    expect(opening.locator(".sum")).to_be_hidden()
    opening.get_by_role("button", name="More than 60").tap()
    expect(opening.locator(".sum")).to_be_visible()
    expect(opening.locator(".outcome")).to_contain_text("a surprise")

    for key, chapter in [("PageDown", "train"), ("ArrowLeft", "opening"), ("End", "bench")]:
        page.keyboard.press(key)
        assert shown_chapters(page) == [chapter]
    page.wait_for_url("**present=1#bench")

    page.keyboard.press("PageUp")
    page.keyboard.press("PageUp")
    page.keyboard.press("PageDown")  # This slide has a question: the key reveals, and stays.
    reader.wait("bench").locator("[name=epsilon]:visible").press("ArrowRight")
    expect(page.locator("#bench .sentence:visible")).to_contain_text("ε = 5")

    page.get_by_role("button", name="Full screen").tap()
    page.wait_for_function("document.fullscreenElement")
    page.get_by_role("button", name="Exit").tap()
    page.wait_for_selector("html:not([data-folded])")
    assert shown_chapters(page) == ["opening", "train", "bench"]
    page.wait_for_function("!location.search.includes('present')")


def save_copy(page, file):
    page.click("#open-classroom")
    with page.expect_download() as saving:
        page.click("#save-copy")
    saving.value.save_as(file)
    page.keyboard.press("Escape")
    return file


def assert_choices_survive_the_teaching_pack(page):
    page.wait_for_selector("html[data-page=live]")
    choices = query(page.url)
    page.click("footer >> text=Notes for teachers")
    plan = page.get_by_role("link", name="Present the 20").get_attribute("href")
    assert query(plan)["seed"] == choices["seed"]
    assert query(plan)["chapters"] != choices["chapters"]
    page.get_by_role("link", name="Answer key", exact=True).first.click()
    page.wait_for_selector("h1:has-text('Answer key')")
    page.wait_for_load_state()
    page.get_by_role("link", name="The lesson", exact=True).click()
    page.wait_for_selector("html[data-page=live]")
    assert query(page.url) == choices


def test_a_saved_copy_and_the_teaching_pack_keep_what_was_chosen(visit, browser, site, tmp_path):
    reader = visit("?fbclid=x&utm_source=mail", worker=False)
    assert reader.page.is_hidden("#notice")
    assert save_copy(reader.page, tmp_path / "plain.html").read_bytes() == site.single_file()

    chosen = "?seed=7&pencil.budget=3&chapters=pencil"
    file = save_copy(reader.go(chosen).page, tmp_path / "chosen.html")
    assert_choices_survive_the_teaching_pack(reader.page)
    with new_reader(browser, file.as_uri(), worker=False, offline=True) as copy:
        assert query(copy.go().page.url) == query(chosen)
        assert shown_chapters(copy.page) == ["pencil"]
        assert query(copy.go("?seed=9").page.url) == query(chosen) | {"seed": "9"}
        assert_choices_survive_the_teaching_pack(copy.page)
        copy.assert_no_problems()
