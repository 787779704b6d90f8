"""The grammar on the page is the one that Python gives for the same choices."""

import json

from playwright.sync_api import expect

from playground.model.settings import Settings
from playground.service.grammar import architectures, grammar_text
from playground.service.runs import trace_source


def shown(app):
    expect(app["grammar-text"]).to_have_attribute("aria-busy", "false")
    return app.text("grammar-text")


def test_a_grammar_follows_the_choices_and_can_be_downloaded(app):
    tools = app["tools"].input_value()
    app.click("Grammar")
    assert shown(app) == grammar_text("pythonic", tools, ebnf=True)
    with app.page.expect_download() as download:
        app.click("Download")
    assert download.value.suggested_filename == "pythonic.ebnf"
    assert download.value.path().read_text(encoding="utf-8") == shown(app)
    app.click("Close")

    app.pick_format("cohere_command4")
    app.click("Grammar")
    architecture = architectures("cohere_command4")[-1]
    app["grammar-architecture"].select_option(architecture)
    app["grammar-constraint"].select_option("response_format")
    app["grammar-json"].fill('{"type": ')
    assert shown(app) == ""
    assert "JSON" in app.text("grammar-error")
    assert app["grammar-json"].input_value() == '{"type": '
    wanted = '{"type": "json_object"}'
    app["grammar-json"].fill(wanted)
    assert shown(app) == grammar_text(
        "cohere_command4", tools, response_format=wanted, architecture=architecture
    )


def test_a_format_that_is_not_in_the_catalog_has_its_own_grammar(app):
    rename = {"<|python_start|>": "<go>", "<|python_end|>": "</go>"}
    definition = json.dumps({"version": 2, "name": "tern", "extends": "pythonic", "rename": rename})
    tools = json.dumps([{"name": "moon"}])
    trace = trace_source("<go>[moon()]</go>", Settings(definition, tools))
    app.fill("input", json.dumps(trace))
    assert app.text("format-name") == "auto: tern"
    app.fill("tools", tools)
    app.click("Grammar")
    assert shown(app) == grammar_text(definition, tools, ebnf=True)
    app["grammar-kind"].select_option("tag")
    assert shown(app) == ""
    assert app.text("grammar-error").startswith("tern has no structural tag")
