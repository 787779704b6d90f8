"""One build of the site, and tabs in which a request to any other host fails the test."""

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.ensure_browser import find_chromium
from tests.browser.driver import Playground
from tests.browser.site import built_site, hosting
from tests.site.asking import await_python

# Only a failing test waits this long.
PATIENCE_MS = 150_000


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return built_site(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


def _new_visitor(browser):
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(PATIENCE_MS)
    asked, errors = [], []
    context.on("request", lambda request: asked.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error.stack))
    yield context.new_page()
    context.close()
    own = ("http://127.0.0.1:", "http://localhost:", "data:", "blob:")
    assert [url for url in asked if not url.startswith(own)] == []
    assert errors == []


@pytest.fixture
def new_visitor(browser):
    """A tab of a browser that has stored nothing."""
    yield from _new_visitor(browser)


@pytest.fixture(scope="package")
def _regular(browser):
    yield from _new_visitor(browser)


@pytest.fixture(scope="package")
def app(_regular, folder):
    """One tab for many tests, since Python takes seconds to start."""
    with hosting(folder) as host:
        app = Playground(_regular, host.url)
        await_python(app.page)
        yield app
        assert [path for path in host.requests if path.startswith("/")] == []
