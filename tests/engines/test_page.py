"""The page, driving the real engines.

They share one file, since each file that imports the browser's fixtures would start another.
"""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import app, context, visit
from tests.browser.reports import REPORT, paste_report
from tests.browser.server import running_app
from tests.browser.test_layout import OVERFLOW
from tests.browser.test_triage import link_of
from tests.engines.ollama_support import UNCLOSED, XML_ERROR
from tests.engines.test_ollama import GO_TEMPLATE, HERMES

__all__ = ["app", "context", "visit"]

COMPILED = "unknown: a compiled parser shows only its deltas, errors and log"
SITE = "http://localhost/site/"
NEGATIVE_FRACTION = '[f(d={"a": {"b": -0.25}})]'
TIDE = '<tool_call>\n{"name": "tide", "arguments": {"port": "Brest"}}\n</tool_call>'
THIRTY_CALLS = "[" + ", ".join(f"tide(port='number {n}', days={n})" for n in range(30)) + "]"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with running_app(folder, CHUNKSCOPE_TIMEOUT="8", CHUNKSCOPE_SITE=SITE) as address:
        yield address


def run_on(app, engine, text):
    app.fill("input", text)
    app.select("engine-picker", engine)
    assert app.text("error") == ""


def test_from_a_paste_to_the_step_where_vllm_goes_wrong(app):
    run_on(app, "vllm", NEGATIVE_FRACTION)
    assert "-0.05" in app.text("client-message")
    app["findings"].locator(".finding", has_text="stream_differs").click()
    assert app.text("step-chunk") == " -0."
    assert app.text("step-delta").endswith("-0.0")
    assert (app.stack, app.text("step-withheld")) == (["[", "(", "{", "{"], "}}}")
    assert "streamed_args_for_tool" in app.text("step-changed")
    assert app.page.evaluate(OVERFLOW) == [0, 0]

    app.open_tab("Compare")
    app.settle("comparison")
    assert "They conflict" in app.text("conflict")
    assert app.text("left-client-message").count("-0.0") == 1
    assert "-0.25" in app.text("right-client-message")


def test_a_link_to_the_site_holds_vllms_step_and_source(app, visit, url):
    run_on(app, "vllm", NEGATIVE_FRACTION)
    app["findings"].locator(".finding", has_text="stream_differs").click()
    link, fields = link_of(app)
    assert link.startswith(f"{SITE}#v1.")
    assert len(link) < 65_536
    assert ("engine" in fields, str(Path.home()) + "/" in fields["source"]) == (False, False)
    reader = visit(link.replace(SITE, f"{url}/"))
    parts = ("step-index", "lead", "findings", "step-changed", "step-source")
    assert [reader.text(part) for part in parts] == [app.text(part) for part in parts]
    assert "stored steps of vLLM" in reader.text("notes")


def test_from_a_pasted_report_to_the_wrong_step_in_the_reporters_release(app):
    paste_report(app, REPORT)
    assert "vLLM 0.13.0 is at fault" in app.text("triage-summary")
    assert app["engine-picker"].input_value() == "vllm@0.13.0"
    assert app["tool-parser"].input_value() == "hermes"
    assert "parser" in app["findings"].locator("[aria-current=true]").first.text_content()
    assert f"Go to step {app.step}" in app.text("triage-runs")
    assert app.page.evaluate(OVERFLOW) == [0, 0]

    app["triage-runs"].locator("[data-roles=newest]").get_by_role("button").click()
    app.settle()
    assert (app.text("finish-reason").endswith("tool_calls"), app["lead"].is_hidden()) == (
        True,
        True,
    )
    assert app["triage-version"].input_value() == "0.13.0"


def test_the_hunt_finds_the_cut_and_the_export_holds_it(app):
    run_on(app, "vllm", NEGATIVE_FRACTION)
    app.select("chunking", "whole")
    assert "Nothing went wrong" in app.text("findings")
    app.click("Hunt")
    app.click("Step through it")
    app.settle()
    chunks = app.chunks.all_text_contents()
    assert len(chunks) == 2
    assert "stream_differs" in app["findings"].locator("[aria-current=true]").first.text_content()
    app.click("Export")
    expect(app["export-text"]).to_contain_text(repr(chunks[0]))


def test_any_registered_parser_can_be_chosen(app):
    run_on(app, "vllm", '<think>Hm.</think><tool_call>{"name": "f", "arguments": {}}</tool_call>')
    assert app.text("client-message").startswith("reasoning Hm.")
    app.select("reasoning-parser", "none")
    assert app.text("client-message").startswith("content <think>")
    app.select("tool-parser", "pythonic")
    assert "call 0" not in app.text("client-message")


def test_a_hang_shows_where_and_does_not_hold_up_another_user(app, visit, url):
    other = visit(url)
    app.fill("input", THIRTY_CALLS)
    app["engine-picker"].select_option("sglang")
    other.fill("input", "unhindered")
    assert other.text("client-message") == "content unhindered"
    app.settle()
    assert "hung on this chunk" in app.text("step-failure")
    assert app["tape"].locator(".failed").text_content() == app.text("step-chunk")


def test_from_a_paste_to_ollamas_error_and_on_to_a_go_template(app):
    app.fill("input", "".join(UNCLOSED))
    app.select("engine-picker", "ollama")
    app["findings"].locator(".finding", has_text="XML syntax").last.click()
    assert (app.text("step-chunk"), XML_ERROR in app.text("step-logs")) == ("</tool_call>", True)
    expect(app["step-changed"]).to_have_attribute("data-placeholder", COMPILED)
    assert app.page.evaluate(OVERFLOW) == [0, 0]

    app.fill("input", "".join(HERMES))
    app.click("Add a template")
    app["chat-template"].fill(GO_TEMPLATE)
    expect(app["template-outcome"]).to_contain_text("This is a Go template")
    app.press("Escape")
    app.settle()
    assert (app.text("error"), "Brest" in app.text("client-message")) == ("", True)


def test_in_llama_cpp_a_refused_chunk_is_explained_and_a_real_fault_is_blamed(app):
    run_on(app, "llama.cpp", f"{TIDE}\nDone.")
    assert "grammar would not let the model write" in app.page.inner_text("body")
    assert "Nothing went wrong" not in app.page.inner_text("body")
    assert app.page.evaluate(OVERFLOW) == [0, 0]

    run_on(app, "llama.cpp", "<|tool_call_start|>[tide(neap=True)]<|tool_call_end|>")
    assert "llama.cpp is at fault" in app.page.inner_text("body")
