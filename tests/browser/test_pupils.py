"""The pupils' route, and the work that survives a reload there and in the lesson."""

import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.reader import Reader, new_reader
from gibbon.chapters.pencil.rules import PUZZLES
from gibbon.lab.strokes import packed
from gibbon_tools import supplies

NAME = "Zoë 🐼 <b>O’Neil</b>"
WORDS = 'About "30"\n=1+1 \\ ε'
STORED = "Object.fromEntries(Object.entries(localStorage))"
DENIED = (
    """Object.defineProperty(window, "localStorage", { get() { throw new DOMException("no"); } })"""
)
FULL = """Storage.prototype.setItem = () => { throw new DOMException("full"); }"""
SIGNS = """({ pixels: { data } }) =>
  Array.from({ length: 576 }, (_, at) => Math.sign(data[4 * at] - data[4 * at + 2]))"""
FROM_ANOTHER_TAB = """([key, value]) => {
  localStorage.setItem(key, JSON.stringify(value));
  dispatchEvent(new StorageEvent("storage", { key }));
}"""
DRAWINGS = [
    packed([ink * inside(at % 24 - 12, at // 24 - 12) for at in range(576)])
    for ink, inside in [
        (-1, lambda x, y: x * x + y * y < 49),
        (1, lambda x, y: x * x + y * y < 49),
        (-1, lambda x, y: abs(y - 2) < 3),
    ]
]


def live(page):
    page.wait_for_selector("html[data-route=live]", state="attached")
    return page


def standing(page, task):
    return page.locator(f"#task-{task} .standing")


def box(page, item):
    return page.locator(f":is(input, textarea)[data-work='{item}']").first


def paint(reader, pad, strokes):
    reader.page.evaluate(FROM_ANOTHER_TAB, [f"gibbon.work.v1.setting.sketch.{pad}", strokes])
    reader.wait("sketch")


def saved(page):
    with page.expect_download() as download:
        page.locator("[data-slip=save]").last.click()
    return download.value.path().read_bytes()


def open_file(page, content):
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": content}
    page.set_input_files("#slip-file", file)


def slip_with(**parts):
    return json.dumps(
        {"format": "gibbon-slip", "version": 1, "name": "", "tasks": {}} | parts
    ).encode()


def answer(page, question, letter):
    page.locator(".answers").nth(question - 1).locator(f"[data-letter={letter}] summary").click()


@pytest.fixture
def pupil(browser, address):
    """A profile in which no experiment runs."""
    with new_reader(browser, address, worker=False) as reader:
        reader.page.on("dialog", lambda dialog: dialog.accept())
        yield reader
        reader.assert_no_problems()


@pytest.mark.soak
def test_a_pupil_does_every_task_on_a_phone_and_the_slip_restores_it(visit, pupil):
    reader = visit("pupils.html?pencil.board=T&present=1", viewport={"width": 390, "height": 800})
    page = live(reader.page)
    box(page, "name").fill(NAME)
    box(page, "task.draw.prediction").fill(WORDS)
    reader.show("sketch")
    assert page.locator(".stops .standing").all_inner_texts() == ["To do"] * 6

    for drawing, words in zip(DRAWINGS, ["Begun", "Begun", "Done"], strict=True):
        paint(reader, "drawing", drawing)
        expect(standing(page, "draw")).to_have_text(words)

    # The hint: copy the amplified nudge. It does not count over the budget.
    nudge = packed(page.locator("#task-draw .pixels").nth(1).evaluate(SIGNS))
    reader.set("sketch", "epsilon", 17)
    paint(reader, "nudge", nudge)
    expect(page.locator("#task-by_hand .checked")).to_contain_text("To do Only a nudge of ε = 16")
    reader.set("sketch", "epsilon", 16)
    expect(standing(page, "by_hand")).to_have_text("Done")

    page.locator("#task-epsilon figure").scroll_into_view_if_needed()
    reader.wait("bench")
    for epsilon, objection in (20, "A smaller ε fools it too"), (0, "still right"):
        reader.set("bench", "epsilon", epsilon)
        page.click(".claim")
        expect(page.locator("#task-epsilon .advice")).to_contain_text(objection)
    for smallest in range(1, 5):
        reader.set("bench", "epsilon", smallest)
        page.click(".claim")
        fooled = page.locator("#task-epsilon .confidences .tone-fooled").count()
        expect(standing(page, "epsilon")).to_have_text("Done" if fooled else "To do")
        if fooled:
            break

    page.locator("#task-pencil figure").scroll_into_view_if_needed()
    reader.wait("pencil")
    expect(standing(page, "pencil")).to_have_text("To do")  # the link's board was not taken
    assert page.is_hidden("#pencil [data-action=best]")
    for at, weight in enumerate(PUZZLES["small"].weights):
        square = page.locator(f"[data-level=small] button[value='{at}']")
        for _ in range(1 if weight > 0 else 2):
            square.dispatch_event("click")
    expect(standing(page, "pencil")).to_have_text("Done")

    reader.set("photo", "steps", 3, wait=False)
    page.click("#photo >> text=Anything else")
    photo = io.BytesIO()
    Image.frombytes("RGBA", (224, 224), supplies.read("coffee", None)).save(photo, "PNG")
    file = {"name": "secret.png", "mimeType": "image/png", "buffer": photo.getvalue()}
    page.set_input_files("#photo [type=file]", file)
    page.wait_for_selector("#task-photo[data-done]")

    for question, letter in enumerate("BCAA", 1):
        answer(page, question, letter)
    answer(page, 4, "C")
    expect(page.locator("#whereabouts")).to_have_text("Done: 6 of 6")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.url.endswith("pupils.html?seed=1")

    content = saved(page)
    slip = json.loads(content.decode("utf-8"))
    assert (slip["format"], slip["version"], slip["name"]) == ("gibbon-slip", 1, NAME)
    scores = {name: task["score"] for name, task in slip["tasks"].items() if task["done"] is True}
    assert scores == dict.fromkeys(["draw", "by_hand", "epsilon", "pencil", "photo"], 1) | {
        "quiz": 0.75
    }
    assert slip["tasks"]["draw"]["prediction"] == WORDS
    assert slip["tasks"]["epsilon"]["found"]["epsilon"] == smallest
    kept = json.dumps(page.evaluate(STORED))
    assert max(len(kept), len(content)) < 4000  # no room for a photograph
    assert "secret" not in kept

    page.emulate_media(media="print")
    assert page.inner_text("main").strip() == page.inner_text(".slip").strip()
    assert NAME in page.inner_text(".slip")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1

    elsewhere = live(pupil.go("pupils.html").page)
    open_file(elsewhere, b"\xef\xbb\xbf" + content)
    expect(elsewhere.locator("#whereabouts")).to_have_text("Done: 6 of 6")
    live(pupil.go("pupils.html").page)
    assert elsewhere.text_content(".slip") == page.text_content(".slip")
    assert json.loads(saved(elsewhere)) == slip


def test_two_tabs_lose_nothing_bad_files_change_nothing_and_forgetting_clears_all(pupil):
    one = live(pupil.go("pupils.html?seed=7").page)
    two = live(Reader(one.context.new_page(), pupil.address).go("pupils.html").page)
    box(one, "name").fill(NAME)
    box(two, "task.pencil.explanation").fill(WORDS)
    answer(two, 1, "A")
    for page in one, two:
        expect(box(page, "name")).to_have_value(NAME)
        expect(box(page, "task.pencil.explanation")).to_have_value(WORDS)
        expect(standing(page, "quiz")).to_have_text("Begun")
    two.close()

    mine, before = saved(one), one.evaluate(STORED)
    for content, complaint in [
        (b"", "not a slip"),
        (slip_with(version=2), "another version"),
        (slip_with()[:-1], "not a slip"),
        (slip_with(name="Else", tasks={"draw": {"score": "1"}}), "damaged"),
        (b"[" * 100_000 + b"]" * 100_000, "not a slip"),
        (slip_with(name="x" * 2_000_000), "not a slip"),
        (b"\x89PNG\xff\x00", "not a slip"),
    ]:
        one.evaluate("document.querySelector('#notice p').textContent = ''")
        open_file(one, content)
        expect(one.locator("#notice")).to_contain_text(complaint)
        assert one.evaluate(STORED) == before

    odd = {"draw": {"score": 1, "found": {"answers": [None]}}, "later": {"score": 0}}
    open_file(one, slip_with(name="Else", tasks=odd, settings={"sketch.drawing": "!"}))
    expect(box(one, "name")).to_have_value("Else")
    expect(box(one, "task.pencil.explanation")).to_have_value("")

    open_file(one, mine)
    expect(box(one, "name")).to_have_value(NAME)
    assert json.loads(saved(one)) == json.loads(mine)

    one.evaluate("Object.assign(localStorage, {'gibbon.draft.v1.fgsm': 'x', 'not ours': 'y'})")
    with one.expect_navigation(wait_until="load"):
        one.get_by_role("button", name="Forget my work").first.click()
    expect(box(one, "name")).to_have_value("")
    assert live(one).evaluate(STORED) == {"not ours": "y"}
    assert one.url.endswith("pupils.html?seed=7")


@pytest.mark.parametrize(
    "fault", [pytest.param(DENIED, marks=pytest.mark.soak), FULL], ids=["denied", "full"]
)
def test_without_storage_the_route_says_so_and_still_makes_a_slip(pupil, fault):
    pupil.page.add_init_script(fault)
    page = live(pupil.go("pupils.html").page)
    expect(page.locator(".if-unkept").first).to_be_visible()
    box(page, "name").fill(NAME)
    expect(page.locator("#notice")).to_contain_text("will not store your answers")
    page.click("#notice button")
    answer(page, 1, "B")
    expect(standing(page, "quiz")).to_have_text("Begun")
    warns = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert page.evaluate(warns)
    slip = json.loads(saved(page))
    assert (slip["name"], slip["tasks"]["quiz"]["score"]) == (NAME, 0.25)
    assert not page.evaluate(warns)


def test_the_lessons_quiz_and_guesses_survive_a_reload_but_are_kept_from_a_class(pupil):
    link = "?chapters=transfer,quiz"
    page = pupil.go(link).page
    pupil.show("transfer", "running")
    page.click("#transfer .guess [value='2']")
    pupil.show("quiz")
    answer(page, 1, "A")
    answer(page, 1, "B")
    answer(page, 8, "C")
    page.evaluate("localStorage['gibbon.work.v1.guess.transfer.flipped_b.result'] = 0.9")

    pupil.go(link).show("transfer", "running")
    outcome = page.locator("#transfer .outcome")
    expect(outcome).to_contain_text("came out at 90%: well called")
    assert page.locator("#transfer [data-withheld]").count() == 0
    pupil.show("quiz")
    assert pupil.outputs("quiz") == {"right": 1, "answered": 2}
    assert page.locator(".answer[open]").count() == 2

    before = page.evaluate(STORED)
    page.click("#present")
    assert (page.locator(".answer[open]").count(), outcome.text_content()) == (0, "")
    page.keyboard.press("End")
    answer(page, 8, "A")
    page.keyboard.press("Escape")
    assert page.evaluate(STORED) == before
    assert pupil.outputs("quiz") == {"right": 1, "answered": 2}


def test_the_single_file_has_the_route(browser, site, tmp_path):
    file = tmp_path / "lesson.html"
    file.write_bytes(site.single_file())
    with new_reader(browser, file.as_uri(), worker=False, offline=True) as reader:
        page = live(reader.go("?page=pupils&seed=7").page)
        answer(page, 1, "B")
        expect(standing(page, "quiz")).to_have_text("Begun")
        assert page.url.endswith("?page=pupils&seed=7")
        assert page.locator("h1").all_inner_texts() == ["Your turn"]
        reader.assert_no_problems()
