"""The source panel, on a saved trace."""

import json

import pytest
from playwright.sync_api import expect

from playground.exports.html import html
from tests.browser.axe import faults
from tests.browser.driver import SERVER_CALLS
from tests.browser.test_accessibility import axe
from tests.browser.test_layout import OVERFLOW, faults_at_each_size
from tests.playground.traced_source import FILE, trace_with_lines

__all__ = ["axe"]


def lines(panel, selector):
    return panel.locator(selector).evaluate_all("all => all.map((line) => +line.dataset.line)")


def test_the_wrong_step_shows_its_lines_its_return_and_its_locals(app, axe):
    panel = app["step-source"]
    expect(panel).to_be_hidden()
    app.fill("input", json.dumps(trace_with_lines()))
    app.go_to(5)
    assert app.text("source-place") == f"{FILE}:14"
    assert (lines(panel, "[data-ran]"), lines(panel, "[aria-current]")) == ([11, 13, 14], [14])
    assert lines(panel, ".source-line:has(.source-sign:text-is('new'))") == [13, 14]
    assert app.text("source-return") == "Line 14 made the delta. It returned Delta('-0.0')"
    assert app.text("source-locals") == "rest '-0.0'"
    for part in ("step-delta", "client-message", "source-return", "timeline"):
        expect(app[part]).to_be_in_viewport()
    assert app.page.evaluate(OVERFLOW) == [0, 0]
    app.page.evaluate(axe)
    assert not faults(app.page)
    assert faults_at_each_size(app) == {}

    app["source-function"].select_option(label="read")
    app.press("ArrowRight")
    assert lines(panel, "[data-ran]") == [2]
    app.click("Non-streaming")
    assert "'all of it'" in app.text("source-return")
    app.fill("input", "No engine.")
    expect(panel).to_be_hidden()


def test_a_step_outside_the_window_is_fetched(app):
    app.fill("input", json.dumps(trace_with_lines()))
    app.go_to(1)
    app.click("Record them")
    expect(app["source-missing"]).to_contain_text("install")
    other, asked = trace_with_lines(), []
    other["steps"][0]["lines"] = 2

    def answer(route):
        asked.append(route.request.post_data_json)
        route.fulfill(json={"trace": other})

    app.page.route(SERVER_CALLS, answer)
    app.click("Record them")
    expect(app["source-code"]).to_contain_text("text.strip()")
    assert [(each["engine"], each["lines_at"]) for each in asked] == [("vllm", 1)]


@pytest.mark.not_on_site(reason="This opens neither build.")
def test_the_offline_file_has_the_panel(context, tmp_path):
    (tmp_path / "out.html").write_text(html(trace_with_lines()), "utf-8")
    with context.new_page() as page:
        page.goto((tmp_path / "out.html").as_uri())
        expect(page.locator(".source-line[aria-current]")).to_be_in_viewport()
        expect(page.get_by_test_id("source-place")).to_have_text(f"{FILE}:14")
        page.get_by_test_id("stepper").press("Home")
        expect(page.get_by_test_id("source-missing").get_by_role("button")).to_have_count(0)
