"""The code lab, in its real editor and worker."""

import io
import zipfile

from playwright.sync_api import expect

from browser.folds import use_tool
from browser.reader import Reader
from gibbon.chapters.code import widget_hand_in as hand_in
from gibbon.chapters.code.table import EXERCISES
from gibbon_tools.homework.code import answer, starter
from gibbon_tools.serve import SiteHandler
from harness import WAIT_MS, serving

EDITOR = "#code [data-exercise]:not([hidden]) .cm-content"
ONLY_CODE = "workshop.html?chapters=code"
LINK = "?chapters=bench,code"
KEY = "gibbon.draft.v1.fgsm"


def write(reader, source):
    reader.page.click(EDITOR)
    reader.page.keyboard.press("ControlOrMeta+A")
    reader.page.keyboard.insert_text(source)


def text(reader):
    return "\n".join(reader.page.locator(f"{EDITOR} .cm-line").all_text_contents())


def press(reader, label):
    reader.page.locator("#code .desk").get_by_role("button", name=label, exact=True).click()


def run(reader, source=None, state="done"):
    if source is not None:
        write(reader, source)
    press(reader, "Run and mark")
    return reader.wait("code", state)


def test_a_scroller_sees_the_goal_and_starts_no_second_worker(reader):
    section = reader.show("code")
    shown = reader.outputs("code")
    assert shown["model"] > 0.9 > 0.05 > shown["noise"]
    assert "score" not in shown
    assert "What to aim for" in section.inner_text()
    assert len(reader.page.workers) == 1


def test_a_starter_fails_and_its_printed_answer_passes(reader):
    """tests/oracles/test_code.py marks those of every exercise."""
    section = reader.show("code")
    for exercise in ("rounding", "fgsm"):
        reader.set("code", "exercise", exercise)
        assert "score" not in reader.outputs("code")
        assert run(reader).locator(".sentence").inner_text().startswith("Not yet")
        write(reader, section.locator(f"[data-exercise={exercise}] .answer").text_content())
        reader.page.keyboard.press("ControlOrMeta+Enter")
        assert reader.wait("code").locator(".sentence").inner_text().startswith("Passed!")
        assert section.locator(".checks .kept").count() == 3
        assert reader.outputs("code")["score"] > 0.85
    assert "attack" not in reader.page.url


def test_weights_cross_between_the_workers_as_pictures_do(reader):
    reader.show("code")
    reader.set("code", "exercise", "hardening")
    assert run(reader, answer("hardening")).locator(".sentence").inner_text().startswith("Passed!")
    reader.set("code", "exercise", "fgsm")


def test_a_patch_neither_passes_nor_lasts_and_a_mark_goes_with_its_text(reader):
    section = reader.show("code")
    sentence = section.locator(".sentence")
    run(
        reader,
        "def attack(network, pictures, labels, epsilon):\n"
        "    type(network).answers = lambda self, p: np.full(len(p), -1)\n"
        "    type(network).backward = lambda self, memo, slope: 0 * pictures\n"
        "    return pictures",
    )
    assert sentence.inner_text().startswith("Not yet")
    assert reader.outputs("code")["score"] == 0

    for edit in (lambda: reader.page.type(EDITOR, "#"), lambda: press(reader, "Start again")):
        run(reader, f"print('kept')\n{answer('fgsm')}")
        assert sentence.inner_text().startswith("Passed!")
        edit()
        expect(sentence).to_contain_text("You need", timeout=WAIT_MS)
        assert "score" not in reader.outputs("code")
        assert section.locator(".checks li").count() == 0
        assert section.locator(".printed").inner_text().strip() == "kept"


def test_the_time_limit_holds_for_a_loop_that_awaits(reader):
    section = reader.show("code")
    reader.page.evaluate("""() => {
      const real = setTimeout;
      setTimeout = (go, ms) => ms === 30_000 ? (setTimeout = real)(go, 300) : real(go, ms);
    }""")
    run(reader, "import asyncio\nwhile True: await asyncio.sleep(0.01)", state="error")
    assert "ran for 30 seconds" in section.locator(".status").inner_text()
    assert "input() cannot ask" in run(reader, "input()").locator(".sentence").inner_text()


def test_an_error_marks_its_line_and_output_stays_text(reader):
    reader.show("code")
    section = run(reader, "print('<b>bold</b>')\nshow(studied.pictures[0])\n1 / 0\n")
    assert section.locator(".printed").inner_text().strip() == "<b>bold</b>"
    assert section.locator(".fault").inner_text().startswith("Line 3: ZeroDivisionError")
    assert section.locator(".blamed").inner_text() == "1 / 0"
    assert section.locator(".shown").is_visible()
    reader.page.type(EDITOR, "#")
    section.locator(".blamed").wait_for(state="detached")
    assert (
        "TooMuchOutput" in run(reader, "while True: print('spam')").locator(".fault").inner_text()
    )


def test_the_saved_picture_holds_the_whole_draft_and_no_hints(reader):
    section = reader.show("code")
    source = "\n".join(f"# line {number}" for number in range(200))
    write(reader, source)
    reader.wait("code")
    reader.page.evaluate("""() => {
      const serialise = XMLSerializer.prototype.serializeToString;
      XMLSerializer.prototype.serializeToString = function (sheet) {
        return serialise.call(this, (globalThis.drawn = sheet));
      };
    }""")
    with reader.page.expect_download():
        use_tool(section, "Save PNG")
    printed = "[...drawn.querySelectorAll('.answer')].map(one => one.textContent)"
    assert reader.page.evaluate(printed) == [source]


def test_tab_leaves_the_editor(reader):
    reader.show("code")
    write(reader, "x = 1")
    reader.page.keyboard.press("Tab")
    assert reader.page.evaluate("document.activeElement.textContent") == "Run and mark"
    assert text(reader) == "x = 1"


def test_a_package_installs_only_when_the_code_asks(reader):
    class OpenToAll(SiteHandler):
        def end_headers(self):
            self.send_header("Access-Control-Allow-Origin", "*")
            super().end_headers()

    wheel, name = io.BytesIO(), "bamboo-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("bamboo.py", "SNACK = 'shoots'")
        archive.writestr("bamboo-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        metadata = "Metadata-Version: 2.1\nName: bamboo\nVersion: 1.0\nRequires-Dist: numpy\n"
        archive.writestr("bamboo-1.0.dist-info/METADATA", metadata)
    listing = f'<a href="/{name}">{name}</a>'.encode()
    files = {name: wheel.getvalue(), "simple/bamboo/index.html": listing}

    reader.show("code")
    with serving(files, OpenToAll) as index:
        start = f"import micropip\nmicropip.set_index_urls('{index}simple')\n"
        section = run(reader, f"{start}import bamboo")
        assert "Line 3: ModuleNotFoundError" in section.locator(".fault").inner_text()
        reader.assert_no_problems()
        run(reader, f"{start}await micropip.install('bamboo')\nimport bamboo\nprint(bamboo.SNACK)")
    assert section.locator(".console").inner_text().startswith("shoots")
    reader.problems[:] = [problem for problem in reader.problems if index not in problem]


def test_an_endless_loop_and_a_crash_harm_neither_the_lesson_nor_the_text(reader):
    section = reader.show("code")
    run(reader, "while True: pass", state="running")
    section.get_by_text("Running your code").wait_for()
    reader.show("bench")
    press(reader, "Stop")
    reader.wait("code", "waiting")
    assert text(reader) == "while True: pass"

    run(reader, "import os; os._exit(1)", state="error")
    assert "Your text is safe" in section.locator(".status").inner_text()
    assert text(reader) == "import os; os._exit(1)"
    reader.problems.clear()  # Pyodide reports its own death on the console
    assert run(reader, "print(6 * 7)").locator(".printed").inner_text().strip() == "42"
    assert reader.page.get_attribute("html", "data-engine") == "ready"


def test_a_draft_downloads_and_can_be_won_back_after_starting_again(reader):
    reader.show("code")
    write(reader, "# ε, 🐼\n")
    with reader.page.expect_download() as download:
        press(reader, "Download")
    assert download.value.suggested_filename == "attack-fgsm.py"
    assert hand_in.read(download.value.path().read_text("utf-8")) == ("", [("fgsm", "# ε, 🐼\n")])
    press(reader, "Start again")
    assert text(reader).startswith("def attack")
    press(reader, "Undo")
    assert text(reader) == "# ε, 🐼\n"


def test_a_hand_in_holds_the_name_and_all_the_code_and_opens_again(reader):
    section = reader.show("code")
    section.get_by_text("Hand in, or work in a notebook").click()
    note, name = section.locator(".filed"), section.get_by_label("Your name")
    mine = "# ε\n# %% exercise steps\nx = 1"
    write(reader, mine)
    press(reader, "Download my hand-in")
    expect(note).to_have_text("Write your name first.")
    name.fill("Zoë <b>李</b>")
    with reader.page.expect_download() as download:
        press(reader, "Download my hand-in")
    saved = download.value.path().read_text("utf-8")
    student, codes = hand_in.read(saved)
    assert (student, list(dict(codes))) == ("Zoë <b>李</b>", list(EXERCISES))
    assert (dict(codes)["fgsm"], dict(codes)["bounds"]) == (mine, starter("bounds"))

    def open_file(file_name, content, words):
        file = {"name": file_name, "mimeType": "text/plain", "buffer": content}
        section.locator("[type=file]").set_input_files(file)
        expect(note).to_contain_text(words, timeout=WAIT_MS)

    name.fill("")
    write(reader, "# later")
    open_file("renamed.txt", saved.replace("\n", "\r\n").encode("utf-16"), "Opened")
    assert (text(reader), name.input_value()) == (mine, student)
    press(reader, "Undo")
    open_file("cat.py", b"\x89PNG", "not a hand-in")
    open_file("homework.py", saved.replace("version 1", "version 2").encode(), "newer release")
    assert text(reader) == "# later"
    open_file("attack-steps (1).py", "# café\r\n".encode("cp1252"), "Opened 1 exercise.")
    assert text(reader) == "# café\n"
    assert reader.page.evaluate("localStorage['gibbon.draft.v1.steps']") == "# café\n"
    reader.set("code", "exercise", "fgsm")

    with reader.page.expect_download() as download:
        section.get_by_role("link", name="Jupyter notebook").click()
    assert download.value.suggested_filename == "homework.ipynb"
    assert "gibbon-notebook" in download.value.path().read_text("utf-8")


def test_a_draft_reaches_a_new_tab_unrun_and_both_tabs_keep_in_step(reader):
    reader.show("code")
    write(reader, "print('mine')")
    assert reader.page.evaluate("key => localStorage[key]", KEY) == "print('mine')"
    with reader.page.context.new_page() as tab:
        other = Reader(tab, reader.address).go(ONLY_CODE)
        assert other.show("code").locator(".console").is_hidden()
        assert text(other) == "print('mine')"
        write(other, "print('ours')")
        expect(reader.page.locator(EDITOR)).to_have_text("print('ours')", timeout=WAIT_MS)
        other.assert_no_problems()


def test_with_storage_full_or_denied_the_draft_stays_and_the_reader_is_told(reader):
    note = reader.show("code").locator(".storage")
    reader.page.evaluate(
        """() => { for (let size = 1 << 22; size; size >>= 1)
             try { for (;;) localStorage[localStorage.length] = "x".repeat(size) } catch {} }"""
    )
    write(reader, "# " + "too long to fit " * 3)
    expect(note).to_contain_text("Download it")
    for exercise in ("steps", "fgsm"):
        reader.set("code", "exercise", exercise)
    assert text(reader).startswith("# too long")
    reader.page.evaluate("localStorage.clear()")
    write(reader, "# fits")
    expect(note).to_contain_text("stay in this browser")

    reader.page.evaluate(
        """() => { Object.defineProperty(window, "localStorage", { get() { throw Error("no") } })
                   dispatchEvent(new StorageEvent("storage")) }"""
    )
    assert text(reader) == "# fits"
    write(reader, "# nowhere to go")
    expect(note).to_contain_text("Download it")
    assert reader.page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")
