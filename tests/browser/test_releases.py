"""Choosing, installing and bisecting releases."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.releases import VERSIONS, answer, bisect
from tests.browser.test_share import fragment


@pytest.mark.not_on_site(reason="It installs nothing.")
def test_the_picker_lists_releases_and_offers_to_install_one(app):
    answer(app, "releases", {"releases": VERSIONS, "installed": []})
    assert app["engine-picker"].locator("optgroup").count() == 0
    app.select("engine-picker", "vllm")
    app.select("engine-picker", "vllm@0.13.0")
    assert "engines install vllm@0.13.0" in app.text("error")
    answer(app, "install", {"progress": "Fetching"}, {"error": "The disk is full."})
    app.click("Install vLLM 0.13.0")
    expect(app["installer"]).to_contain_text("The disk is full.")
    app.reload()
    expect(app["engine-picker"]).to_have_value("vllm@0.13.0")
    app.select("engine-picker", "builtin")
    expect(app["installer"]).to_be_hidden()
    link = fragment(json.dumps({"source": "[now()]", "engine": "vllm@./my-fix"}).encode())
    app.page.evaluate("(link) => { location.hash = link; }", link)
    expect(app["error"]).to_contain_text("nor a copy of it here")
    expect(app["installer"]).to_be_hidden()


def test_a_bisection_lasts_through_stepping_and_not_through_another_text(app):
    app.paste("[now()]")
    app.open_tab("Compare")
    bisect(app)
    assert app.text("bisect-summary").startswith("Wrong since 0.11.0, fixed in 0.18.0.")
    assumed = app["bisect-report"].locator(".release[data-state=assumed]").all_text_contents()
    assert assumed == ["A 0.12.0", "A 0.13.0", "C 0.19.0", "C 0.20.0"]
    expect(app["bisect-change"].last.locator("[data-kind=added]")).to_contain_text("# <i>")
    app.click("Step through 0.14.0")
    expect(app["engine-picker"]).to_have_value("vllm@0.14.0")
    app.open_tab("Compare")
    expect(app["bisect-summary"]).to_be_visible()
    app["input"].fill("[later()]")
    expect(app["bisect-summary"]).to_be_hidden()
