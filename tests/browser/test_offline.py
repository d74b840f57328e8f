"""The hosted page after one visit: stored, installable, and never a mixture of two releases."""

import re

import pytest

from browser.hosts import host
from browser.reader import new_reader
from gibbon_tools.site.languages import ORIGINAL
from gibbon_tools.site.offline import with_offline_support

STORED = "html[data-offline=ready]"
RELEASE = "document.querySelector('meta[name=release]').content"


@pytest.fixture(scope="module")
def server(site):
    with host(site.files, under="class/") as server:
        yield server


@pytest.fixture(scope="module")
def regular(browser, server):
    """A reader who keeps coming back. The tests below happen to this one profile, in order."""
    options = {"service_workers": "allow", "reduced_motion": "reduce"}
    with new_reader(browser, server.address, **options) as reader:
        yield reader


def redeployed(files):
    """A new release in which every asset has a new name, so that any mixing would be a 404."""
    return with_offline_support(
        {
            name.replace("assets/", "assets/new-"): (
                re.sub(
                    rb'<meta name="release".*?>', b"", content.replace(b"assets/", b"assets/new-")
                )
                if name.endswith(".html")
                else content
            )
            for name, content in files.items()
            if name != "offline.js"
        },
        [],
        ORIGINAL,
    )


def test_the_opening_needs_under_8_mb_and_no_later_chapter(regular, server):
    server.faults = {"offline.js": "missing"}
    later = [
        "python-lesson",
        "python-code",
        "python-library",
        "page-widgets",
        "files-",
        "codemirror",
        "copy-",
    ]
    server.faults |= dict.fromkeys(later, "missing")
    regular.go().show("opening")
    regular.page.wait_for_selector("html[data-offline=refused]", state="attached")
    assert sum(len(server.files[name]) for name in server.sent) < 8e6
    server.faults = {}
    regular.problems.clear()


def test_the_offline_store_waits_for_the_opening_attack(regular, server):
    regular.go().show("opening")
    assert "offline.js" not in server.sent


@pytest.mark.faults
def test_full_storage_leaves_a_working_page_and_no_half_copy(regular, server):
    page = regular.page
    devtools = page.context.new_cdp_session(page)
    origin = page.evaluate("location.origin")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 2e6})
    regular.go().show("opening")
    page.wait_for_selector("html[data-offline=refused]", state="attached")
    assert page.evaluate("caches.keys()") == []
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    regular.assert_no_problems()


def stored(page):
    return page.evaluate("""async () => {
      const stores = await Promise.all((await caches.keys()).map(name => caches.open(name)));
      return (await Promise.all(stores.map(store => store.keys()))).flat().length;
    }""")


def wait_until_stored(page, count):
    for _ in range(300):
        if stored(page) == count:
            return
        page.wait_for_timeout(100)
    assert stored(page) == count


def test_a_missing_optional_file_costs_only_itself(regular, server):
    server.faults = {"files-cat": "error page", "icon.svg": "missing"}
    regular.go().page.wait_for_selector(STORED, state="attached")
    assert stored(regular.page) == len(server.files) - 3  # offline.js is never among them
    server.faults = {}
    regular.problems.clear()


def test_the_next_visit_stores_the_rest_and_offers_installation(regular, server):
    page = regular.go().page
    page.wait_for_selector(STORED, state="attached")
    wait_until_stored(page, len(server.files) - 1)
    devtools = page.context.new_cdp_session(page)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    regular.assert_no_problems()


def test_with_no_network_it_runs_and_saves_the_very_single_file(regular, server, site):
    server.down = True
    regular.go("#bench").show("bench")
    regular.page.click("#open-classroom")
    with regular.page.expect_download() as saving:
        regular.page.click("#save-copy")
    assert saving.value.path().read_bytes() == site.single_file()
    regular.page.goto(server.address + "teachers.html")
    assert "teachers" in regular.page.title().lower()
    regular.assert_no_problems()


def test_after_a_redeploy_the_page_is_wholly_new_or_wholly_old(regular, server, site):
    old = regular.page.evaluate(RELEASE)
    server.files, server.down = redeployed(site.files), False
    server.faults = {"python-lesson": "missing"}  # so the new release cannot be stored whole
    regular.go().show("opening")
    assert regular.page.evaluate(RELEASE) != old

    server.down = True
    regular.go().show("opening")
    assert regular.page.evaluate(RELEASE) == old
    assert not [line for line in regular.problems if "Traceback" in line or "new-" not in line]


def test_a_lesson_that_is_taken_down_is_gone(regular, server):
    server.files, server.faults, server.down = {}, {}, False
    assert regular.page.goto(server.address).status == 404
    wait_until_stored(regular.page, 0)
    assert regular.page.evaluate("navigator.serviceWorker.getRegistration()") is None


def test_another_site_at_the_same_address_gets_it_all(regular, server, site):
    server.files = dict(site.files)
    page = regular.go().page
    page.wait_for_selector(STORED, state="attached")
    other = b"<title>Another site</title>"
    server.files = dict.fromkeys(["index.html", "icon.svg", "offline.js"], other)  # one catch-all
    page.goto(server.address)
    assert page.title() == "Another site"
    assert (
        page.evaluate("fetch('icon.svg', {cache: 'reload'}).then(r => r.text())") == other.decode()
    )
    wait_until_stored(page, 0)


@pytest.mark.faults
def test_denied_storage_does_not_stop_the_lesson(browser, address):
    deny = """const refuse = { get() { throw new DOMException("denied", "SecurityError"); } };
    for (const name of ["localStorage", "sessionStorage", "caches", "indexedDB"])
      Object.defineProperty(window, name, refuse);
    Object.defineProperty(crypto, "subtle", { value: undefined });  // as on plain http
    Object.defineProperty(navigator, "serviceWorker", refuse);"""
    with new_reader(browser, address, service_workers="allow") as reader:
        reader.page.add_init_script(deny)
        reader.go("?seed=7").show("opening")
        reader.page.click("#theme")
        reader.page.wait_for_selector("html[data-offline=refused]", state="attached")
        # PyScript opens a database that the page never uses, and does not catch the refusal.
        assert reader.problems == ["uncaught: denied"]
        reader.page.goto(address + "teachers.html")
        assert reader.page.get_attribute("html", "data-theme") == "dark"
