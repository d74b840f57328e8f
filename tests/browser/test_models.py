"""Large models come only when asked for, in pieces, and are kept."""

import pytest
from playwright.sync_api import expect

from browser.hosts import host
from browser.reader import new_reader
from gibbon.models import PRETRAINED
from gibbon_tools.site import models

LINK = "part-two.html?chapters=surrogate&surrogate.steps=1"
LARGEST_FILE = 25 * 2**20  # Cloudflare Pages' limit, the lowest among the usual hosts


@pytest.fixture
def server(site):
    files = site.files | models.files("resnet18") | models.files("deit_tiny")
    with host(files) as server:
        yield server


def pieces_sent(server):
    return [name for name in server.sent if models.owner(name) and name.endswith(".bin")]


@pytest.mark.parametrize("name", models.USUAL)
def test_a_model_is_the_size_that_the_page_states_and_no_part_of_the_offline_store(site, name):
    sizes = [len(content) for content in models.files(name).values()]
    assert round(sum(sizes) / 1e6) == PRETRAINED[name].megabytes
    assert max(sizes) < LARGEST_FILE
    assert not [path for path in models.files(name) if path.encode() in site.files["offline.js"]]


def test_every_model_is_credited(site):
    credits = site.files["licences.html"].decode()
    assert [name for name, model in PRETRAINED.items() if model.repository not in credits] == []


def test_a_download_waits_for_its_button_survives_faults_and_is_kept(browser, server):
    third = sorted(path for path in models.files("deit_tiny") if path.endswith(".bin"))[0]
    with new_reader(browser, server.address) as reader:
        button = reader.go(LINK).show("surrogate", "waiting").locator("[data-action=fetch]").first
        expect(button).to_have_text("Download 27 MB and run")
        assert not pieces_sent(server)

        server.faults = {third: "error page"}
        button.click()
        section = reader.wait("surrogate", "error")
        expect(section).to_contain_text("arrived damaged")

        server.faults = {third: "stalled"}
        section.locator(".status .button").first.click()
        expect(section).to_contain_text("Downloading:")
        section.locator("[data-action=stop]").first.click()

        server.faults = {}
        button.click()
        reader.wait("surrogate")
        others = [name for name in pieces_sent(server) if name != third]
        assert len(others) == len(set(others))

        server.sent.clear()
        reader.go(LINK).wait("surrogate")
        assert not [name for name in server.sent if models.owner(name)]
        reader.assert_no_problems()


def test_the_single_file_is_under_25_mb_and_says_what_it_leaves_out(browser, site, tmp_path):
    (copy := tmp_path / "lesson.html").write_bytes(site.single_file())
    assert copy.stat().st_size < 25e6
    with new_reader(browser, copy.as_uri()) as reader:
        section = reader.go("?chapters=surrogate").show("surrogate", "waiting")
        expect(section.locator(".if-absent").first).to_be_visible()
        expect(section.locator("[data-action=fetch]").first).to_be_hidden()


@pytest.mark.soak
def test_a_copy_with_every_model_is_the_builds_and_runs_from_disk(browser, site, visit, tmp_path):
    page = visit("?chapters=pencil").page
    page.click("#open-classroom")
    page.click("#all-chapters")
    with page.expect_download() as saved:
        page.click("#save-everything")
    saved.value.save_as(copy := tmp_path / "lesson.html")
    large = {}
    for model in sorted(models.EVERY):
        large |= models.by_name(model)
    same = copy.read_bytes().startswith(site.single_file(large))
    assert same
    with new_reader(browser, copy.as_uri()) as reader:
        reader.go("?chapters=surrogate,language&surrogate.steps=1&language.steps=1")
        assert reader.show("surrogate").locator(".sentence").first.text_content()
        reader.show("language")
        assert reader.outputs("language")
        reader.assert_no_problems()


@pytest.mark.soak
def test_a_far_chapters_worker_is_let_go_and_comes_back(visit):
    reader = visit("?photo.steps=1")
    reader.show("photo")
    before = reader.outputs("photo")
    with reader.page.workers[-1].expect_event("close"):
        reader.show("opening")
    reader.show("photo")
    reader.set("photo", "epsilon", 3)
    reader.set("photo", "epsilon", 2)
    assert reader.outputs("photo") == before
