"""Links, and the file that steps offline."""

import base64
import json
import zlib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playground.cli import main

FROZEN = Path(__file__).parents[1] / "frozen" / "link-v1.txt"
NASTY = "</script><img src=x onerror=alert(1)> 👋 [f(a='b')]"


def fragment(data, version=1):
    return f"#v{version}." + base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def test_a_link_is_made_without_the_server_and_opens_at_its_step(app, visit):
    app.paste([NASTY[:5], NASTY[5:-3], NASTY[-3:]])
    app.go_to(2)
    assert "#" not in app.page.url
    asked = len(app.requests)
    app.click("Share")
    expect(app["share-link"]).to_contain_text("#v1.")
    assert app.requests[asked:] == []
    other = visit(app.text("share-link"))
    assert (other.step, other.text("step-chunk")) == (2, NASTY[5:-3])
    other.fill("input", "edited")
    other.reload()
    expect(other["input"]).to_have_value("edited")


def test_a_stored_link_opens_whole(visit, url):
    app = visit(url + FROZEN.read_text().strip())
    assert (app.step, app.text("step-chunk"), app.stack) == (2, "<go>", ["<go>"])
    app.press("End")
    assert "tide" in app["tools"].input_value()
    expect(app["client-message"]).to_contain_text("reasoning Hm.")
    expect(app["finish-reason"]).to_contain_text("length")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (fragment(b'{"source": "abc def"}')[:-6], "damaged"),
        (fragment(b'{"source": 3}'), "damaged"),
        (fragment(b"{}", version=3), "version 3"),
        (fragment(json.dumps({"source": "a" * 50_000_000}).encode()), "limit of 2 MB"),
    ],
    ids=["cut", "mistyped", "newer", "bomb"],
)
def test_a_bad_link_says_why_and_keeps_the_work(app, link, message):
    app.fill("input", "mine")
    app.page.evaluate("(link) => { location.hash = link; }", link)
    expect(app["error"]).to_contain_text(message)
    expect(app["input"]).to_have_value("mine")


@pytest.mark.not_on_site(reason="This opens neither build.")
def test_an_exported_file_steps_offline(context, tmp_path):
    (tmp_path / "output.txt").write_text(NASTY, "utf-8")
    assert main(["trace", str(tmp_path / "output.txt"), "--html", str(tmp_path / "out.html")]) == 0
    offline = context.browser.new_context(offline=True)
    page = offline.new_page()
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_test_id("stepper").press("Home")
    expect(page.get_by_test_id("step-chunk")).to_have_text("</sc")
    page.get_by_test_id("stepper").press("End")
    expect(page.get_by_test_id("client-message")).to_contain_text("<img src=x onerror=alert(1)> 👋")
    offline.close()
