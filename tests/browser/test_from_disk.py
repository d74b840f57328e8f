"""Copies opened by double-click: the single file works, and the others say how to get it."""

import pytest

from browser.reader import new_reader
from gibbon_tools.site import write_tree


@pytest.fixture(scope="module")
def copy(site, tmp_path_factory):
    file = tmp_path_factory.mktemp("memory stick") / "leçon #1.html"
    file.write_bytes(site.single_file())
    return file


@pytest.fixture(scope="module")
def module_reader(browser, copy):
    with new_reader(browser, copy.as_uri(), offline=True, reduced_motion="reduce") as reader:
        yield reader.go("?seed=7")


def test_the_single_file_is_at_most_25_mb(copy):
    assert copy.stat().st_size <= 25e6


def test_the_single_file_runs_with_no_network(reader):
    reader.show("bench")
    assert reader.outputs("bench")["flipped"] > 0.9
    assert reader.page.locator("#save-copy").count() == 0
    assert reader.requests == [reader.address + "?seed=7"]


def test_the_single_file_carries_the_teaching_pack_and_the_licences(reader):
    page = reader.page
    page.click("footer >> text=Credits and licences")
    page.wait_for_selector(".licence")
    for words in ["PYTHON SOFTWARE FOUNDATION", "Mozilla Public", "NumPy Developers", "Damien P."]:
        assert words in page.text_content("main")
    holders = [
        "Mark Adler",
        "Julian R Seward",
        "Meta Platforms",
        "Expat maintainers",
        "Rich Felker",
    ]
    holders += ["Anthony Green", "Stefan Krah", "Emscripten authors", "HACL*", "struktur AG"]
    for words in [*holders, "GNU LESSER", "seek legal advice", "Panda to Gibbon contributors"]:
        assert words in page.text_content("main")
    for name in ["For teachers", "Answer key", "Worksheet"]:
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_selector(f"h1:has-text('{name}')")
        assert "Source" in page.evaluate("getComputedStyle(document.body).fontFamily")


def test_a_site_folder_stays_readable_and_names_the_way_out(browser, site, tmp_path):
    write_tree(tmp_path, {name: file for name, file in site.files.items() if ".bin" not in name})
    assert_points_to_the_single_file(browser, tmp_path / "index.html")


def test_so_does_the_browsers_own_save_page(browser, address, tmp_path):
    with new_reader(browser, address, worker=False) as reader:
        (tmp_path / "saved.html").write_text(reader.go().page.content(), encoding="utf-8")
    assert_points_to_the_single_file(browser, tmp_path / "saved.html")


def assert_points_to_the_single_file(browser, file):
    with new_reader(browser, file.as_uri()) as reader:
        reader.page.goto(file.as_uri())
        reader.page.wait_for_selector("#boot:has-text('Save a copy')")
        assert reader.page.is_hidden("#boot-retry")
        assert reader.page.get_attribute("html", "data-engine") == "failed"
        reader.page.locator("#caveats").scroll_into_view_if_needed()
        reader.page.wait_for_function("caveats.innerText.split(' ').length > 100")
