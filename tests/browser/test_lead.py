"""The sentences that lead a run, and when the page is green."""

import json

from tests.frozen.surface import sample


def test_only_a_sound_run_with_no_finding_is_green(app):
    app.paste("[f(x=1)]")
    assert (app["lead"].is_visible(), "Nothing went wrong" in app.text("findings")) == (False, True)

    app.paste('[f(x="<b>cut')
    assert app.text("lead").startswith("The model is at fault.")
    assert app["findings"].locator(".cause").all_text_contents() == ["model"]
    model_tone = app["lead"].get_attribute("data-tone")

    app.paste("call:f{x:1}", "gemma4")
    assert app.text("lead").startswith("The set-up is at fault.")
    assert len({"content", model_tone, app["lead"].get_attribute("data-tone")}) == 3


def test_the_lead_is_text_and_goes_to_its_finding(app):
    app.paste(["Hello", ".\n", '<b>{"name": "f", ', '"arguments": {}}</b>'], "hermes")
    app.go_to(1)
    app["lead"].get_by_role("button").click()
    assert (app.step, "<b>" in app.text("lead"), app["lead"].locator("b").count()) == (3, True, 0)


def test_a_trace_with_no_verdict_is_not_green(app):
    app.upload(json.dumps(sample("trace-v1-builtin.json") | {"findings": []}).encode())
    app["lead"].get_by_text("without a verdict").wait_for()
    assert "Nothing went wrong" not in app.text("findings")
