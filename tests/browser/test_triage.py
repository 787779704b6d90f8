"""A whole bug report in the paste box."""

import base64
import json
import zlib

import pytest
from playwright.sync_api import expect

from tests.browser.reports import KEY, NO_OUTPUT, OUTPUT, REPORT, paste_report, replays, settle
from tests.browser.test_layout import OVERFLOW

SELECTED = "box => box.value.slice(box.selectionStart, box.selectionEnd)"
CLIPBOARD = "navigator.clipboard.readText()"


def correct(app, test_id, value):
    app[test_id].fill(value)
    app[test_id].press("Enter")
    settle(app)


def link_of(app):
    app.click("Share")
    expect(app["share-link"]).to_be_visible()
    link = app.text("share-link")
    data = base64.urlsafe_b64decode(link.partition("#v1.")[2] + "==")
    return link, json.loads(zlib.decompress(data))


def test_a_report_leads_to_its_wrong_step_and_plain_output_to_nothing_new(app, download):
    replays(app)
    paste_report(app, REPORT)
    assert (app.step, app.step_count, app.text("triage-fix")) == (3, 5, "Fixed in 0.18.0.")
    assert "Nothing went wrong" not in app.text("findings")
    assert app.page.evaluate(OVERFLOW) == [0, 0]
    assert app["triage"].locator("img, code b").count() == 0
    app.click("Step through in vLLM 0.35.0")
    app.settle()
    assert app.step_count == 2
    test = app.page.get_by_role("button", name="Download the test")
    assert download(test) == ("test_moon.py", b"def test_moon(): ...\n")

    asked = len(app.requests)
    app.fill("input", OUTPUT)
    expect(app["triage"]).to_be_hidden()
    assert [url.rpartition("/")[2] for url in app.requests[asked:]] == ["trace"]
    assert (app.text("chosen-settings"), "Nothing went" in app.text("findings")) == ("", True)


def test_what_was_found_shows_its_place_and_can_be_corrected(app):
    asked = replays(app)
    app.upload(REPORT.replace("\n", "\r\n").encode())
    settle(app)
    assert (asked[0]["tools"], app.text("triage-tools")) == (None, "moonEdit")
    app["triage"].get_by_role("button", name="Version: line 4").click()
    assert "0.13.0" in app["input"].evaluate(SELECTED)
    app["triage-blocks"].get_by_role("button").first.click()
    assert OUTPUT in app["input"].evaluate(SELECTED)

    correct(app, "triage-version", "v0.14.0")
    app["triage-blocks"].get_by_role("radio").last.check()
    settle(app)
    assert (asked[-1]["engine"], asked[-1]["capture"]) == ("vllm@0.14.0", 2)
    app.go_to(2)
    app.reload()
    settle(app)
    assert (app["triage-version"].input_value(), app.step) == ("0.14.0", 2)
    expect(app["triage-blocks"].get_by_role("radio").last).to_be_checked()
    app.click("Undo: Version")
    expect(app["triage-version"]).to_have_value("0.13.0")
    expect(app["triage-version"]).to_be_focused()


@pytest.mark.not_on_site(reason="It installs nothing.")
def test_an_install_is_offered_and_stop_ends_its_request(app):
    replays(app)
    paste_report(app, REPORT)
    app.page.route("**/chunkscope/triage", lambda _: None, times=1)
    with app.page.expect_request("**/chunkscope/triage") as sent:
        app.click("Install vLLM 0.36.0")
    assert sent.value.post_data_json["install"]
    expect(app["triage-running"].get_by_role("progressbar")).to_be_visible()
    with app.page.expect_event("requestfailed"):
        app.click("Stop")
    settle(app)
    expect(app["triage-install"]).to_have_text("Install vLLM 0.36.0")


def test_a_public_page_gives_the_command_to_install(app):
    replays(app)
    app.remount(public=True)
    paste_report(app, REPORT)
    assert "chunkscope engines install vllm@0.36.0" in app.text("triage-install")
    assert app["triage-install"].get_by_role("button").count() == 0


def test_a_report_with_no_output_says_what_to_ask_for(app):
    paste_report(app, NO_OUTPUT)
    assert (app.text("error"), "output" in app.text("triage-missing")) == ("", True)
    expect(app["findings"]).to_be_hidden()
    app.click("Copy request")
    assert "output" in app.page.evaluate(CLIPBOARD)
    app.click("Copy reply")
    reply = app.page.evaluate(CLIPBOARD)
    app.click("Export")
    app.page.get_by_label("Bug report").check()
    expect(app["export-text"]).to_have_text(reply)


def test_a_key_stays_out_of_links_exports_and_downloaded_runs(app, visit, download):
    replays(app)
    paste_report(app, REPORT.replace("<b>new</b>", KEY))
    app["triage-blocks"].get_by_role("radio").last.check()
    correct(app, "triage-model", "Heron-1")
    link, fields = link_of(app)
    assert (KEY in str(fields), app["share-redacted"].is_visible()) == (False, True)
    app.page.keyboard.press("Escape")
    app.click("Export")
    for kind in ("Bug report", "Case", "Offline stepper", "Trace", "pytest file"):
        app.page.get_by_label(kind, exact=True).check()
        _, data = download(app["export"].get_by_role("button", name="Download"))
        assert KEY[-12:].encode() not in data, kind
    app.page.keyboard.press("Escape")
    app.click("History")
    _, data = download(app["runs"].get_by_role("button", name="Download").first)
    assert (KEY.encode() in data, b"Heron-1" in data) == (False, True)
    assert KEY in app["input"].input_value()

    other = visit(link)
    settle(other)
    assert (other["triage-model"].input_value(), other.step) == ("Heron-1", app.step)


def test_a_link_made_before_any_answer_has_no_key_and_no_leftovers(app):
    app.fill("input", f"The key is {KEY}.")
    app.fill("tools", "[]")
    assert KEY in link_of(app)[1]["source"]
    app.page.keyboard.press("Escape")
    app.page.route("**/chunkscope/trace", lambda route: None)
    app["input"].fill(NO_OUTPUT)
    _, fields = link_of(app)
    assert (KEY in fields["source"], "tools" in fields) == (False, False)

    app.page.keyboard.press("Escape")
    app.page.route("**/chunkscope/redact", lambda route: route.abort())
    app.click("Share")
    expect(app["share-error"]).to_contain_text("could not be checked for keys")
    expect(app["share-link"]).to_be_hidden()


def test_invalid_tools_are_said_once(app):
    paste_report(app, REPORT.replace("vllm", "own").replace("vLLM", "Own"))
    app["triage-tools"].get_by_role("button").first.click()
    app["tools"].fill("[{")
    expect(app["triage-error"]).to_contain_text("Invalid JSON")
    expect(app.page.locator(".problem:visible")).to_have_count(1)
