"""Work that does not end is stopped, by its time limit or by the user, and the page goes on."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.long_outputs import nested_array
from tests.playground.templates.own_templates import CALL, HERMES
from tests.site.asking import ask, await_python

LOOPS = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"


def stop_button(app):
    return app["python"].get_by_role("button", name="Stop")


def assert_it_still_parses(app):
    assert ask(app.page, "trace", source=CALL)["trace"]["verdict"] == "sound"


def test_an_endless_template_is_refused_and_a_request_behind_it_is_answered(app):
    app.paste(CALL, "hermes")
    app.page.evaluate(
        """async (fields) => {
          const main = document.querySelector("script[src$='main.js']").src;
          const { server } = await import(new URL("../page/server.js", main));
          window.endless = server.infer(fields);
        }""",
        {"chat_template": LOOPS + HERMES},
    )
    expect(stop_button(app)).to_be_visible()
    app.press("Home", "ArrowRight")
    assert app.step == 2
    assert_it_still_parses(app)
    assert "The chat template was stopped" in app.page.evaluate("endless")["error"]
    assert ask(app.page, "infer", chat_template=HERMES)["inferred"]["format"] == "hermes"


def test_an_endless_template_can_be_stopped_from_its_dialog(app):
    app.paste(CALL, "hermes")
    app.click("Add a template")
    app["chat-template"].fill(f"{LOOPS}{LOOPS}{HERMES}")
    stop_button(app).click()
    expect(app["template-error"]).to_contain_text("Stopped.")
    app["chat-template"].fill(HERMES)
    expect(app["template-outcome"]).to_be_visible()
    app.fill("chat-template", "")
    app.page.keyboard.press("Escape")


@pytest.mark.parametrize("port", [{"pattern": "^(a|aa)+$"}, {"$ref": "#/properties/port"}], ids=str)
def test_a_schema_that_never_ends_leaves_only_its_tool_unchecked(app, port):
    schema = {"properties": {"port": port}}
    tools = json.dumps([{"name": "tide", "parameters": schema}])
    trace = ask(app.page, "trace", source=CALL.replace("Brest", "a" * 90 + "!"), tools=tools)[
        "trace"
    ]
    assert len(trace["message"]["tool_calls"]) == 1
    assert "it takes too long" in json.dumps(trace)


def test_a_long_run_can_be_stopped(app):
    app.paste(CALL, "hermes")
    text = nested_array(900_000)
    app.upload(text.encode())
    stop_button(app).click()
    expect(app["error"]).to_contain_text("Stopped.Try again")
    assert app.status == "stale"
    app.fill("input", CALL)
    assert app.status == "current"
    await_python(app.page)
    expect(app["python"]).to_be_hidden()


def test_input_that_overflows_the_browsers_stack_is_refused_and_python_comes_back(app):
    assert "nested too deeply" in ask(app.page, "trace", source='{"choices":' * 50_000)["error"]
    assert_it_still_parses(app)
