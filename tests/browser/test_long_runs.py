"""The longest run that can be saved, and inputs at and over the limits."""

import base64
import json
import random
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from playground.model.limits import MAX_STEPS, MAX_TEXT_BYTES
from tests.browser import long_outputs

# Most of them are the timeline's bars.
MAX_ELEMENTS = 4000
PASTE = """(area, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return area.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def chunkscope(*arguments, **options):
    command = [sys.executable, "-m", "playground", *arguments]
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def longest(tmp_path_factory):
    """A folder with the saved trace and offline file of a run at both limits, and that trace."""
    folder = tmp_path_factory.mktemp("longest")
    (folder / "output.txt").write_text(
        long_outputs.code(MAX_TEXT_BYTES - 8).rjust(MAX_TEXT_BYTES - 8)
    )
    options = ["--format", "hermes", "--chunking", "chars:8", "--json", "--html", folder / "a.html"]
    saved = chunkscope("trace", folder / "output.txt", *options)
    (folder / "trace.json").write_bytes(saved)
    trace = json.loads(saved)
    assert len(trace["steps"]) == MAX_STEPS
    return folder, trace


def assert_steps_through(page, trace):
    part = page.get_by_test_id
    expect(part("step-count")).to_have_text(str(MAX_STEPS))
    for step in (1, MAX_STEPS // 2, MAX_STEPS // 3, MAX_STEPS - 2):
        page.get_by_role("slider", name="Step").fill(str(step))
        part("stepper").press("ArrowRight")
        chunk = trace["text"][8 * step : 8 * step + 8]
        assert part("step-chunk").text_content() == chunk
        assert part("tape").locator("[aria-current]").text_content() == chunk
        assert part("stepper").locator("*").count() < MAX_ELEMENTS
    part("stepper").press("End")
    assert part("step-index").text_content() == str(MAX_STEPS)
    ending = trace["message"]["tool_calls"][0]["arguments"][-1000:]
    assert part("client-message").text_content().endswith(f"{ending} valid JSON")


@pytest.mark.not_on_site(reason="This opens neither build.")
def test_it_reopens_on_the_command_line(longest):
    folder, trace = longest
    reopened = json.loads(chunkscope("trace", folder / "trace.json", "--json"))
    same = reopened | {"notes": []} == trace | {"notes": []}
    assert same  # Not the comparison itself, whose report would be as long as the traces.


@pytest.mark.not_on_site(reason="This opens neither build.")
def test_it_reopens_offline(longest, context):
    folder, trace = longest
    offline = context.browser.new_context(offline=True)
    page = offline.new_page()
    page.goto((folder / "a.html").as_uri())
    assert_steps_through(page, trace)
    offline.close()


def test_it_reopens_on_the_page_outside_the_text_box_and_saves_again(longest, app):
    folder, trace = longest
    app["input-file"].set_input_files(folder / "trace.json")
    assert_steps_through(app.page, trace)
    assert (app.status, app["input"].input_value()) == ("current", "")
    assert "A saved trace of" in app["input"].get_attribute("placeholder")
    app.click("Share")
    expect(app["share-error"]).to_contain_text("saved trace is over the limit of 2 MB for a link")
    app.page.keyboard.press("Escape")
    app.click("Export")
    app.settle("export-text")
    app["export"].get_by_label("Trace", exact=True).check()
    with app.page.expect_download() as download:
        app.click("Download")
    same = json.loads(download.value.path().read_bytes())["steps"] == trace["steps"]
    assert same
    app.page.keyboard.press("Escape")
    app.fill("input", "mine")
    assert app.text("client-message") == "content mine"


def test_a_link_to_the_largest_input_opens_or_is_refused_with_the_reason(app):
    app.paste("", "hermes")
    app.select("chunking", "whole")
    noise = base64.b85encode(random.Random(0).randbytes(MAX_TEXT_BYTES * 4 // 5))
    app.upload(b"\n".join(noise[at : at + 99] for at in range(0, len(noise), 100)))
    expect(app["input"]).not_to_be_empty()
    app.click("Share")
    expect(app["share-error"]).to_contain_text("more than a browser opens")
    app.page.keyboard.press("Escape")
    line = "The tide is in.".ljust(99) + "\n"
    app.fill("input", "")
    app.select("chunking", "whole")
    app.upload(line.encode() * (MAX_TEXT_BYTES // 100))
    expect(app["client-message"]).to_contain_text("The tide is in.")
    app.click("Share")
    expect(app["share-link"]).to_contain_text("#v1.")
    link = app.text("share-link")
    app.page.keyboard.press("Escape")
    app.fill("input", "mine")
    app.page.goto(link)
    expect(app["client-message"]).to_contain_text("The tide is in.")
    app["input"].focus()
    assert app["input"].evaluate("area => area.value.length") == MAX_TEXT_BYTES


def test_what_is_over_a_limit_is_refused_by_name(app):
    app.paste("kept")
    assert app["input"].evaluate(PASTE, "é" * (MAX_TEXT_BYTES // 2 + 1)) is False
    assert "What you pasted is over the limit of 2 MB" in app.text("error")
    assert app["input"].input_value() == "kept"
    app.fill("input", "")
    app.select("chunking", "chars")
    app.upload(b"a tide\n" * 40_000)
    expect(app["error"]).to_contain_text("280,001 steps, over the limit of 250,000")
    app.fill("input", '<tool_call>{"name": "f", "arguments": {"a": ' + "[" * 300)
    app.pick_format("hermes")
    assert "256" in app.text("findings")
    app.fill("tools", '[{"name": "f", "parameters": ' + '{"items": ' * 300 + "{}" + "}" * 301 + "]")
    assert "256" in app.text("error")


def test_a_long_paste_steps_while_the_rest_is_made_and_can_be_edited(app):
    text = long_outputs.many_calls(210_000)
    app["input"].select_text()
    app["input"].evaluate(PASTE, text)
    expect(app["stepper"]).to_have_attribute("data-status", "filling")
    expect(app["findings"]).to_contain_text("None so far")
    app["stepper"].press("ArrowRight")
    expect(app["stepper"]).to_have_attribute("data-status", "current", timeout=120_000)
    assert (app.text("step-index"), app.text("step-chunk")) == ("2", '\n{"n')
    assert app.step_count > 40_000
    expect(app["input"]).to_have_value(text)
    app["input"].press("ControlOrMeta+End")
    app["input"].press("x")
    assert app["input"].input_value() == f"{text}x"
    app.fill("input", "Short.")
    assert app.step_count == 3
