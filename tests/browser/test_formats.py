"""Detecting a format, finding one, and defining one."""

import json

from playwright.sync_api import expect

HERMES = '<tool_call>{"name": "get_time", "arguments": {}}</tool_call>'


def test_text_pasted_over_an_example_is_detected(app):
    app.fill("input", HERMES)
    assert app.text("format-name") == "auto: hermes"
    assert "hermes" in app.text("notes")
    assert "get_time {} valid JSON" in app.text("client-message")
    app.select("examples", "mistral/sound")
    app.fill("input", f"Hm.</think>{HERMES}")
    assert app.text("format-name") == "auto: hermes"
    assert app.text("client-message").startswith("reasoning Hm.")
    assert app.page.get_by_label("auto: yes").is_checked()


def test_the_ranking_gives_flags_and_switches_the_format(app, context):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.paste(HERMES, "mistral")
    assert "hermes" in app.text("notes")
    app.click("Which formats fit?")
    app.click("Copy the vLLM flags for hermes")
    expect(app["ranking"]).to_contain_text("Copied")
    assert "--tool-call-parser hermes" in app.page.evaluate("navigator.clipboard.readText()")
    app.click("Use hermes")
    expect(app["client-message"]).to_contain_text("get_time {} valid JSON")
    assert app.text("format-name") == "hermes"


def test_a_format_is_found_by_model_or_alias(app):
    app["format"].click()
    for query, name in [
        ("gpt-oss", "harmony"),
        ("qwen3_xml", "qwen3_coder"),
        ("Qwen/Qwen3-Coder-30B-A3B-Instruct", "qwen3_coder"),
        ("Meta-Llama-3.1-8B-Instruct", "llama3_json"),
        ("glm 4.6", "glm45"),
        ("devstral", "mistral"),
    ]:
        app["format-search"].fill(query)
        assert app["format-list"].locator(".choice").first.get_attribute("value") == name
    app["format-search"].press("Enter")
    assert app.text("format-name") == "mistral"
    app["format"].click()
    app["format-search"].fill("zzz")
    assert app["format-list"].locator("li").count() == 0
    app["format-search"].fill("kimi k2")
    app.click("Open an example of kimi_k2")
    expect(app["client-message"]).to_contain_text("find_trains")
    assert app["examples"].input_value() == "kimi_k2/sound"


def test_a_format_of_ones_own_is_stepped_through_and_kept(app):
    app.paste(HERMES.replace("tool_call", "act"), "hermes")
    app["format"].click()
    app.click("Define it")
    definition = json.loads(app["definition"].input_value())
    assert definition["rename"]["<tool_call>"] == "<tool_call>"

    mistaken = json.dumps({**definition, "rename": {"<b>": "<act>"}})
    app.fill("definition", mistaken)
    assert "'<b>'" in app.text("error")
    assert "<tool_call>" in app.text("error")
    assert app["definition"].input_value() == mistaken

    definition["rename"] |= {"<tool_call>": "<act>", "</tool_call>": "</act>"}
    app.fill("definition", json.dumps(definition))
    app.reload()
    assert app.text("format-name") == "your own: my_hermes"
    assert "get_time {} valid JSON" in app.text("client-message")

    app.pick_format("auto")
    assert not app["definition"].is_visible()
    app.pick_format("own")
    assert json.loads(app["definition"].input_value()) == definition
