"""`app.py` as a Space runs it: uninstalled, from `requirements.txt` alone, in a foreign iframe."""

import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.server import running_app

ROOT = Path(__file__).parents[2]
FRONT_MATTER = dict(
    re.findall(
        r"(?m)^(\w+): \"?(.*?)\"?$", (ROOT / "README.md").read_text("utf-8").split("---\n")[1]
    )
)


# What the Hub's page does for iframe-resizer, which Gradio loads: it gives the frame the height
# that the frame asks for, and scrolls in its place.
HOST_PAGE = """<!doctype html>
<body style="margin: 0"><div style="height: 50px">The Hub</div>
<iframe id="space" scrolling="no" style="width: 100%%; height: 840px; border: 0"></iframe>
<script>
  const frame = document.querySelector("iframe");
  frame.src = "%s/" + location.hash;
  const greet = () => frame.contentWindow.postMessage(
    "[iFrameSizer]space:8:false:false:32:true:false:null:bodyOffset:null:null:0", "*");
  const greeting = setInterval(greet, 100);
  onmessage = ({ data }) => {
    if (!String(data).startsWith("[iFrameSizer]")) return;
    clearInterval(greeting);
    frame.style.height = `${Math.max(840, data.split(":")[1])}px`;
  };
</script>
"""


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("space")
    environment = os.environ.get("CHUNKSCOPE_TEST_SPACE_ENV")
    assert environment, "run these tests with `make test-space`, which builds their environment"
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    command = [Path(environment) / "bin" / "python", "-u", FRONT_MATTER["app_file"]]
    hub = {"SYSTEM": "spaces", "SPACE_ID": "someone/chunkscope", "SPACE_HOST": "space.example"}
    with running_app(tmp_path, command, PYTHONPATH="", **hub) as url:
        yield url


@pytest.fixture
def host_page(space, tmp_path_factory):
    """A page on another site that frames the Space, and hands it its own fragment once."""
    folder = tmp_path_factory.mktemp("host")
    (folder / "index.html").write_text(HOST_PAGE % space)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://localhost:{server.server_port}/"
    server.shutdown()
    server.server_close()


@pytest.fixture
def new_page(context):
    """A tab with no storage. A request for another site is never sent, and fails the test."""
    pages, outside = [], []

    def stop(route):
        outside.append(route.request.url)
        route.abort()

    def open_page(address, width=1440, height=900):
        pages.append(context.browser.new_page(viewport={"width": width, "height": height}))
        pages[-1].route(re.compile(r"^https?://(?!(127\.0\.0\.1|localhost):)"), stop)
        pages[-1].goto(address)
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
    assert outside == []


def test_the_front_matter_names_the_pinned_gradio():
    assert (FRONT_MATTER["sdk"], FRONT_MATTER["python_version"]) == ("gradio", "3.11")
    assert f"gradio=={FRONT_MATTER['sdk_version']}\n" in (ROOT / "requirements.txt").read_text()


def test_it_steps_and_shares_from_inside_the_frame(new_page, host_page):
    page = new_page(host_page)
    frame = page.frame_locator("iframe")
    expect(frame.get_by_test_id("privacy")).to_contain_text("Sent to this server")
    frame.get_by_test_id("input").fill('["<think>", "Hm."]')
    expect(frame.get_by_test_id("step-count")).to_have_text("3")
    frame.get_by_test_id("stepper").press("Home")
    frame.get_by_role("button", name="Share").click()
    expect(frame.get_by_test_id("share-link")).to_contain_text("#v1.")
    link = frame.get_by_test_id("share-link").text_content()

    # A reader with none of the sender's storage, by the link and by the Space's own page.
    for address, find in (
        (link, lambda p: p),
        (host_page + link[link.index("#") :], lambda p: p.frame_locator("iframe")),
    ):
        reader = new_page(address)
        expect(find(reader).get_by_test_id("step-chunk")).to_have_text("<think>")
        expect(reader.locator("#huggingface-space-header")).to_have_count(0)


@pytest.mark.parametrize("width", [390, 1000])
def test_dialogs_open_on_the_screen_in_a_frame_as_tall_as_the_page(new_page, host_page, width):
    page = new_page(host_page, width, height=700)
    frame = page.frame_locator("iframe")
    expect(frame.get_by_test_id("stepper")).to_have_attribute("aria-busy", "false")
    page.wait_for_function("document.querySelector('iframe').offsetHeight > 1000")
    dialog = frame.locator("dialog[open]")
    for name in ("Share", "Export", "Stream", "Grammar"):
        button = frame.get_by_role("button", name=name, exact=True)
        button.click()
        expect(dialog).to_be_in_viewport(ratio=1)
        expect(button).to_be_in_viewport()  # So the page was not scrolled to the dialog.
        page.evaluate("scrollBy(0, 400)")
        expect(dialog).to_be_in_viewport(ratio=1)
        dialog.press("Escape")
