"""The site is built and served once a run. A console error or a foreign request fails a test."""

from contextlib import ExitStack

import pytest

from browser.reader import new_reader
from gibbon_tools.site.assembly import assemble
from harness import chromium, serving


@pytest.fixture(scope="session")
def site():
    return assemble()


@pytest.fixture(scope="session")
def address(site):
    with serving(site.files) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    # A test's page is short-lived, so only its hottest WebAssembly repays optimising.
    with chromium("--js-flags=--wasm-tiering-budget=130000000") as browser:
        yield browser


@pytest.fixture(scope="module")
def module_reader(browser, address, request):
    with new_reader(browser, address) as reader:
        yield reader.go(getattr(request.module, "LINK", "all.html"))


@pytest.fixture
def reader(module_reader):
    """The file's LINK, or else every chapter. Its tests share it, and one another's settings."""
    yield module_reader
    module_reader.assert_no_problems()


@pytest.fixture
def visit(browser, address):
    """Opens the lesson in a new profile: `visit("?seed=7#bench", color_scheme="dark")`."""
    with ExitStack() as stack:
        readers = []

        def visit(link="", **options):
            readers.append(stack.enter_context(new_reader(browser, address, **options)))
            return readers[-1].go(link)

        yield visit
        for reader in readers:
            reader.assert_no_problems()
