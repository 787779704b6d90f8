"""A first visit, a failed one, one with no network, and one after a new build."""

import shutil
from threading import Event

from playwright.sync_api import expect

from tests.browser.driver import Playground
from tests.browser.site import SUB_PATH, Files, hosting
from tests.playground.templates.own_templates import CALL
from tests.site.asking import await_python

KEPT = """async () => {
  await navigator.serviceWorker.ready;
  while (!navigator.serviceWorker.controller) await new Promise((done) => setTimeout(done, 20));
}"""
# A Space's frame is on another site than the Hub's page.
FRAME = """<!doctype html><body style="margin: 0">
<iframe sandbox="allow-downloads allow-forms allow-modals allow-popups allow-same-origin
  allow-scripts" style="width: 100vw; height: 100vh; border: 0"></iframe>
<script>document.querySelector("iframe").src = "%sindex.html" + location.hash</script>
"""


def test_a_first_visit_steps_at_once_survives_a_failed_download_and_then_works_offline(
    new_visitor, folder, tmp_path
):
    copy, has_failed = shutil.copytree(folder, tmp_path / "site"), Event()
    with hosting(copy) as host:
        host.refuses = lambda path: path.endswith("library.bin") and has_failed.wait()
        app = Playground(new_visitor, host.url)
        app.press("Home", "ArrowRight")
        assert (app.step, app.status) == (2, "current")
        app.plot()
        expect(app["python"]).to_contain_text("Loading Python…")
        app.page.wait_for_function(
            "() => Math.abs(document.querySelector('.python-status progress').value - 0.5) < 0.2"
        )

        app["input"].fill(CALL)
        has_failed.set()
        await_python(app.page, "failed")
        expect(app["error"]).to_contain_text("Python did not load")
        host.refuses = lambda path: False
        app["error"].get_by_role("button", name="Try again").click()
        expect(app["format-name"]).to_have_text("auto: hermes")
        expect(app["python"]).to_be_hidden()

        app.page.evaluate(KEPT)
        host.refuses = lambda path: True
        app.page.context.new_cdp_session(app.page).send("Network.clearBrowserCache")
        app.page.goto(f"{host.url}index.html?from=elsewhere")
        expect(app["input"]).to_have_value(CALL)
        app.fill("input", "[moon()]")
        assert app.text("format-name") == "auto: pythonic"
        app.plot()

        # A later build shows on the next visit, although the earlier one is kept.
        host.refuses = lambda path: False
        page = copy / "index.html"
        page.write_text(page.read_text("utf-8").replace("<title>", "<title>New "), "utf-8")
        app.reload()
        assert app.page.title() == "New Chunkscope"


def test_a_host_that_serves_something_else_for_a_large_file_is_named(new_visitor, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "site")
    next(copy.rglob("interpreter.bin")).write_text("a pointer")
    with hosting(copy) as host:
        new_visitor.goto(host.url)
        expect(new_visitor.get_by_test_id("python")).to_contain_text(
            "python/interpreter.bin came with 9 of its"
        )


class Storage(Files):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


class Redirecting(Files):
    def send_head(self):
        if not self.path.endswith(".bin") or self.server.refuses(self.path):
            return super().send_head()
        self.send_response(302)
        self.send_header("Location", self.server.storage + self.path.removeprefix(SUB_PATH))
        return self.end_headers()


def test_large_files_that_a_host_keeps_elsewhere_load_and_are_kept(new_visitor, folder):
    with hosting(folder, Storage) as storage, hosting(folder, Redirecting) as host:
        host.storage = storage.url
        app = Playground(new_visitor, host.url)
        app.page.evaluate(KEPT)
        assert {path.rpartition(".")[2] for path in storage.requests} == {"bin"}
        host.refuses = storage.refuses = lambda path: True
        app.page.context.new_cdp_session(app.page).send("Network.clearBrowserCache")
        app.reload()
        app.fill("input", CALL)
        assert app.text("format-name") == "auto: hermes"


def test_opened_as_a_file_it_says_how_to_serve_it(browser, folder):
    page = browser.new_page()
    page.goto((folder / "index.html").as_uri())
    expect(page.get_by_role("main")).to_contain_text("python -m http.server")
    page.close()


def test_it_parses_and_shares_from_another_sites_frame(new_visitor, folder, tmp_path):
    with hosting(folder) as host, hosting(tmp_path) as hub:
        (tmp_path / "index.html").write_text(FRAME % host.url)
        address = hub.url.replace("127.0.0.1", "localhost")
        new_visitor.goto(address)
        frame = new_visitor.frame_locator("iframe")
        frame.get_by_test_id("input").fill('["<think>", "Hm."]')
        expect(frame.get_by_test_id("step-count")).to_have_text("3")
        frame.get_by_test_id("stepper").press("Home")
        frame.get_by_role("button", name="Share").click()
        expect(frame.get_by_test_id("share-link")).to_contain_text(f"{host.url}index.html#v1.")
        link = frame.get_by_test_id("share-link").text_content()
        new_visitor.keyboard.press("Escape")
        frame.get_by_test_id("input").fill("Something else.")
        new_visitor.goto("about:blank")
        new_visitor.goto(address + link[link.index("#") :])
        expect(frame.get_by_test_id("step-chunk")).to_have_text("<think>")
