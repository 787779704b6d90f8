"""Every string of a saved trace or a link is a user's text, on the page and in the exported one."""

import json
import re

import pytest
from playwright.sync_api import expect

from playground.exports.html import html
from playground.model.assets import ASSETS
from tests.browser.test_share import fragment
from tests.playground.hostile_traces import HOSTILE, hostile

# Between them, these have every field that the page shows.
SAMPLES = ("today", "trace-v1-failed")

_HARM = """() => [
  window.pwned,
  ...document.querySelectorAll("img[src=x], [class*=pwned], [style*=pwned], [href*=pwned]"),
  document.body.textContent.match(/.{0,40}native code/)?.[0],
].filter(Boolean).map((each) => each.outerHTML ?? each)"""


def assert_harmless_at_each_end(page):
    for key in ("Home", "ArrowRight", "End"):
        page.get_by_test_id("stepper").press(key)
        assert page.evaluate(_HARM) == []


@pytest.mark.parametrize("text", [HOSTILE, "constructor"], ids=["markup", "inherited key"])
def test_in_a_saved_trace(app, text):
    for name in SAMPLES:
        saved = json.dumps(hostile(name, text=text))
        app.upload(saved.encode())
        expect(app["input"]).to_have_value(saved)
        app.settle()
        assert (app.status, app.text("error")) == ("current", "")
        app.plot()
        assert_harmless_at_each_end(app.page)


@pytest.mark.not_on_site(reason="This opens neither build.")
def test_in_an_exported_page(context):
    with context.new_page() as page:
        page.set_content(html(hostile("today")))
        expect(page.get_by_role("heading", level=1)).to_contain_text("<img src=x")
        assert_harmless_at_each_end(page)


def test_in_a_link(app):
    source = (ASSETS / "js/share/fields.js").read_text("utf-8")
    fields = re.findall(r'(?m)^  (\w+): "string",$', source)
    assert "tokenizer" in fields
    for field in fields:
        link = fragment(json.dumps({"source": f"[{field}()]", field: HOSTILE}).encode())
        app.page.evaluate("(link) => { location.hash = link; }", link)
        app.page.wait_for_function("!location.hash")
        app.settle()
        assert app.page.evaluate(_HARM) == [], field


def test_a_change_of_direction_is_shown_and_turns_no_text_round(app):
    app.paste(["a\u202ebc"])
    app.press("Home")
    assert app["step-chunk"].locator(".blank").text_content() == "\u202e"
