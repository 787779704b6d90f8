"""A real server, or else the static site, and a real browser, shared by the browser tests."""

import os
from urllib.parse import urljoin

import pytest
from gradio_client import Client
from playwright.sync_api import expect, sync_playwright

from scripts.ensure_browser import find_chromium, find_firefox
from tests.browser.driver import Playground
from tests.browser.server import running_app, wait_until
from tests.browser.tapped_site import is_stray, tapped_site

# Only a failing test waits this long. On a busy machine, the workers give way to all else.
PATIENCE_MS = 150_000

ON_SITE = os.environ.get("CHUNKSCOPE_TEST_BUILD") == "site"
IN_FIREFOX = os.environ.get("CHUNKSCOPE_TEST_BROWSER") == "firefox"
FIREFOX_PREFERENCES = {
    # It has no permission for the clipboard that could be granted.
    "dom.events.testing.asyncClipboard": True,
    # As on a phone, and in headless Chromium, scroll bars take no room.
    "ui.useOverlayScrollbars": 1,
}

_resting_tabs = set()


def pytest_collection_modifyitems(config, items):
    left_out = [item for item in items if ON_SITE and _why_not_on_site(item)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def _why_not_on_site(item):
    marker = item.get_closest_marker("not_on_site")
    return marker and marker.kwargs["reason"]


def _server(tmp_path_factory):
    """With an empty cache, so vLLM and SGLang are missing whatever this machine has."""
    folder = tmp_path_factory.mktemp("server")
    missing = {"CHUNKSCOPE_VLLM_PYTHON": "", "CHUNKSCOPE_SGLANG_PYTHON": "", "PIP_NO_INDEX": "1"}
    return running_app(folder, CHUNKSCOPE_CACHE=str(folder / "cache"), **missing)


def _site(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    return tapped_site((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "site")


@pytest.fixture(scope="package")
def url(tmp_path_factory):
    with (_site if ON_SITE else _server)(tmp_path_factory) as address:
        yield address


@pytest.fixture(autouse=ON_SITE)
def no_stray_request(context, url):
    """The site asks its host only for files, and nobody else but an endpoint that was typed in."""
    strays = []

    def note(request):
        if is_stray(request, url, Playground.endpoints):
            strays.append(f"{request.method} {request.url}")

    Playground.endpoints.clear()
    context.on("request", note)
    yield strays
    context.remove_listener("request", note)
    assert strays == []


@pytest.fixture(scope="package")
def client(url):
    client = Client(url, verbose=False, analytics_enabled=False)
    yield client
    client.close()


def new_context(playwright, downloads):
    if IN_FIREFOX:
        # The Firefox that users have, over WebDriver BiDi, and not Playwright's patched one.
        program = find_firefox()
        assert program, "There is no Firefox. Run: make test-firefox"
        return playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program,
            firefox_user_prefs=FIREFOX_PREFERENCES,
            downloads_path=downloads,
        ).new_context()
    browser = playwright.chromium.launch(executable_path=find_chromium())
    return browser.new_context(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture(scope="package")
def context(tmp_path_factory):
    """One for all tests, so that Gradio's and plotly's scripts come from its cache."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield new_context(playwright, tmp_path_factory.getbasetemp() / "downloads")


@pytest.fixture
def download(tmp_path_factory):
    """Click a button, and give the name and the bytes of the file that the page itself makes."""
    folder = tmp_path_factory.getbasetemp() / "downloads"

    def by_its_event(button):
        with button.page.expect_download() as started:
            button.click()
        assert started.value.url.startswith("blob:")
        return started.value.suggested_filename, started.value.path().read_bytes()

    def from_the_folder(button):
        """Firefox saves the file, but Playwright drops its event for a `blob:` address."""
        before = set(folder.glob("*"))
        button.click()

        def saved():
            return [path for path in set(folder.glob("*")) - before if path.suffix != ".part"]

        wait_until(lambda: any(path.stat().st_size for path in saved()))
        (path,) = saved()
        return path.name, path.read_bytes()

    return from_the_folder if IN_FIREFOX else by_its_event


@pytest.fixture
def visit(context):
    """Load the page afresh, with only `storage` stored. An uncaught error in it fails the test.

    Tabs are reused: one that has already compiled plotly and Gradio needs a third of the work.
    """
    apps, errors = [], []

    def note(error):
        errors.append(error.stack)

    def open_page(address, *, width=1440, color_scheme="light", storage=None, keep_frame=False):
        idle = [page for page in context.pages if all(app.page != page for app in apps)]
        page = idle[0] if idle else context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=color_scheme)
        page.set_default_timeout(PATIENCE_MS)
        keep_frame = keep_frame and page in _resting_tabs and page.url == urljoin(address, ".")
        _resting_tabs.discard(page)
        if not keep_frame:
            page.goto(urljoin(address, "chunkscope/icon.svg"))
            page.evaluate("localStorage.clear()")
            page.evaluate("(items) => { Object.assign(localStorage, items); }", storage)
        page.on("pageerror", note)
        apps.append(Playground(page, None if keep_frame else address))
        return apps[-1]

    yield open_page
    for app in apps:
        if app.is_at_rest():
            _resting_tabs.add(app.page)
        app.leave()
        app.page.remove_listener("pageerror", note)
    assert errors == []


@pytest.fixture
def app(visit, url):
    """A new page with empty storage. Starting Gradio or Python takes longer than most tests."""
    return visit(url, keep_frame=True)
