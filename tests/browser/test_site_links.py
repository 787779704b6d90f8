"""Links from a page that knows a site. The tests' server has no real engines, as a site has not."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.axe import faults
from tests.browser.driver import SERVER_CALLS
from tests.browser.reports import KEY, REPORT, paste_report, replays
from tests.browser.test_accessibility import axe
from tests.browser.test_triage import link_of
from tests.playground.traced_source import trace_with_lines

__all__ = ["axe"]

pytestmark = pytest.mark.not_on_site(reason="These are the links that a server makes.")

SHOWN = ("step-chunk", "step-delta", "findings", "source-code", "source-locals", "engine")
SITE = "https://example.com/chunkscope/"


@pytest.fixture
def sender(app):
    """A second server would cost more than all these tests. tests/engines/test_page.py has one."""
    app.remount(share_site=SITE)
    return app


def follow(app, link):
    assert link.startswith(f"{SITE}#v1.")
    app.page.evaluate("(link) => { location.hash = link; }", link.removeprefix(SITE))


def run_on_vllm(app, answer):
    def only_for_vllm(route):
        fields = route.request.post_data_json
        if fields["engine"] == "vllm":
            answer(route, fields)
        else:
            route.fallback()

    app.page.route(SERVER_CALLS, only_for_vllm)
    app["engine-picker"].select_option("vllm")


def test_with_no_site_the_dialog_says_how_to_get_one(app):
    link_of(app)
    expect(app["share-where"]).to_contain_text("only on this machine")
    expect(app["share-where"]).to_contain_text("--site")


def test_an_engines_run_opens_on_the_site_as_it_was(sender, url, axe):
    trace, waiting = trace_with_lines(), []
    trace["steps"][4]["changed"] = {"parser.folder": "'/home/ada/private/model'"}
    sender.fill("input", trace["text"])
    sender.go_to(5)
    run_on_vllm(sender, lambda route, _: waiting.append(route))

    # The built-in parser's run is still on show.
    _, fields = link_of(sender)
    assert (fields["source"], fields["engine"]) == (trace["text"], "vllm")
    expect(sender["share-warning"]).to_contain_text("has not finished")
    waiting[0].fulfill(json={"trace": trace})
    expect(sender["share-holds"]).to_contain_text("stored run of vLLM 0.35.0")
    sender.page.keyboard.press("Escape")
    sender.go_to(5)

    whole, fields = link_of(sender)
    shown = [sender.text(part) for part in SHOWN]
    assert "/home/ada" not in fields["source"]
    assert "opens for anyone" in sender.text("share-where")
    sender["share-contents"].select_option("no-attributes")
    least = sender.text("share-link")
    sender["share-contents"].select_option("inputs")
    inputs = sender.text("share-link")
    assert "will not see the steps" in sender.text("share-warning")
    sender.page.evaluate(axe)
    assert not faults(sender.page)
    sender.choose("Where the link opens", "On this server")
    expect(sender["share-link"]).to_contain_text(f"{url}/#v1.")
    assert (sender["share-contents"].is_hidden(), sender.text("share-warning")) == (True, "")

    reader = sender
    reader.page.unroute_all()
    follow(reader, least)
    expect(reader["notes"]).to_contain_text("leaves out the engine's source and the attributes")
    assert "not in the link" in reader.text("step-changed")
    follow(reader, whole)
    expect(reader["step-source"]).to_be_visible()
    assert (reader.step, [reader.text(part) for part in SHOWN]) == (5, shown)
    assert "stored steps of vLLM 0.35.0" in reader.text("notes")
    follow(reader, inputs)
    expect(reader["error"]).to_contain_text("vLLM")
    assert reader.status == "stale"


def test_a_reports_run_is_made_again_without_its_key(sender):
    def answer(route, fields):
        trace = trace_with_lines() | {"report": True}
        trace["steps"][0]["changed"] = {"request": fields["source"]}
        route.fulfill(json={"trace": trace})

    replays(sender)
    paste_report(sender, REPORT)
    run_on_vllm(sender, answer)
    sender.settle()
    _, fields = link_of(sender)
    request = json.loads(fields["source"])["steps"][0]["changed"]["request"]
    assert (KEY in request, "Bearer REDACTED" in request) == (False, True)
    expect(sender["share-redacted"]).to_be_visible()
