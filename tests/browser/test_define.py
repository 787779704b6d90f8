"""The editor of definitions, its lesson, and chat templates on the page."""

import json

from playwright.sync_api import expect

from tests.browser.templates import TERN


def test_the_editor_follows_the_typing_and_places_a_mistake(app, download):
    app.fill("input", '<act>{"name": "moon", "arguments": {}}</act>')
    app.open_tab("Define")
    app["start-base"].select_option("hermes")
    app.click("Copy all of it")
    expect(app["definition-sample"]).to_contain_text("<tool_call>")
    text = app["definition"].input_value().replace("tool_call>", "act>")
    app.fill("definition", text)
    expect(app["definition-sample"]).to_contain_text("<act>")
    expect(app["definition-states"]).to_contain_text("<act>")
    expect(app["definition-run"]).to_contain_text("moon {}")

    app.fill("definition", text.replace("line_breaks", "line_break"))
    expect(app["definition-error"]).to_contain_text("The nearest is line_breaks")
    expect(app["define"].locator(".wrong mark")).to_have_text('"line_break"')
    expect(app["definition-sample"]).to_contain_text("<act>")
    app["definition-error"].get_by_role("button").click()
    app.page.keyboard.type('"line_breaks"')
    expect(app["definition-error"]).to_be_hidden()
    expect(app["key-help"]).to_contain_text("calls.line_breaks")
    name, saved = download(app.page.get_by_role("button", name="Download"))
    assert (name, saved.decode()) == ("my_hermes.json", text)

    app.click("Start again")
    app.click("Start empty")
    expect(app["definition-error"]).to_contain_text("'version'")
    app.click("Back to the previous run")
    expect(app["definition"]).to_have_value(text)
    expect(app["definition"]).to_be_visible()


def test_the_lesson_ends_in_a_definition_that_is_shared_without_a_text(app):
    app.open_tab("Learn")
    app.page.get_by_role("button", name="Build a format from nothing").click()
    expect(app["definition-error"]).to_be_visible()
    app["definition"].fill('{"version": 2}')
    for _ in range(6):
        app.click("Next")
        app.click("Type it for me")
    app.click("Next")
    app.click("Finish")
    text = app["definition"].input_value()
    app.fill("input", "")
    app.click("Share")
    expect(app["share-link"]).to_contain_text("#v1.")
    link = app.text("share-link")
    app.page.keyboard.press("Escape")
    app.open_tab("Debug")
    app.select("examples", "mistral/sound")
    app.page.evaluate("(link) => { location = link; }", link)
    expect(app["definition-sample"]).to_be_visible()
    assert app["definition"].input_value() == text
    app.click("Step through the sample")
    expect(app["stepper"]).to_be_visible()
    expect(app["format-name"]).to_have_text("your own: tern")


def test_a_template_dropped_on_the_output_gives_a_format_a_run_and_a_definition(app):
    app.upload(json.dumps({"chat_template": TERN}).encode())
    expect(app["template-outcome"]).to_have_attribute("data-outcome", "defined")
    expect(app["template-prompt"]).to_contain_text("<turn>assistant")
    assert app["input"].input_value() == ""
    app.click("Step through its sample")
    expect(app["tape"]).to_contain_text("<act>")
    app.press("End")
    expect(app["client-message"]).to_contain_text("valid JSON")
    app.click("Prompt")
    expect(app["prompt"]).to_contain_text("<turn>tools")
    app.click("See what it shows")
    app.click("Edit this definition")
    expect(app["definition-sample"]).to_contain_text("<act>")
    app.click("Clear: chat template")
    app.open_tab("Debug")
    expect(app.page.get_by_role("button", name="Prompt", exact=True)).to_be_hidden()
