"""What the site cannot do says so, with the command that does it locally."""

import pytest
from playwright.sync_api import expect

from playground.engines import registry
from tests.browser.reports import REPORT
from tests.playground.templates.own_templates import CALL
from tests.site.asking import ask

REAL = [key for key in registry.KEYS if key != "builtin"]
SERVER = {"source": "server", "url": "http://127.0.0.1:1", "model": "m", "messages": "Hi"}
REQUESTS = {
    **{key: ("trace", {"source": CALL, "engine": key}) for key in [*REAL, "vllm@0.13.0"]},
    "a hunt": ("hunt", {"source": CALL, "engine": "sglang"}),
    "a comparison": ("compare", {"source": CALL, "left": {}, "right": {"engine": "vllm"}}),
    "a bisection": ("bisect", {"source": CALL, "engine": "vllm"}),
    "an export": ("export", {"source": CALL, "engine": "ollama"}),
    "an install": ("install", {"engine": "llama.cpp"}),
    "cuts by tokens": ("trace", {"source": CALL, "chunking": "tokens:1", "tokenizer": "a/b"}),
    "token ids": ("trace", {"source": "[1, 2, 3]", "tokenizer": "a/b"}),
    "a template by name": ("infer", {"tokenizer": "a/b"}),
    "a raw stream": ("live", {"live": {**SERVER, "mode": "raw"}, "settings": {}}),
}


@pytest.mark.parametrize(("name", "fields"), REQUESTS.values(), ids=REQUESTS)
def test_the_refusal_gives_the_command(app, name, fields):
    error = ask(app.page, name, **fields)["error"]
    assert "needs a server" in error
    assert error.endswith("chunkscope serve")


def test_the_page_names_the_release_to_install_and_offers_no_button(app):
    app.paste(CALL, "hermes")
    expect(app["engine-picker"].locator("[value=vllm]")).to_have_text("vLLM (needs a server)")
    app.select("engine-picker", "vllm")
    expect(app["error"]).to_contain_text("run: chunkscope engines install vllm && chunkscope serve")
    assert app.status == "stale"
    expect(app["installer"]).to_be_hidden()
    app.select("engine-picker", "builtin")
    assert app.status == "current"


def test_a_report_is_not_cleared_when_its_engine_has_not_run(app):
    triage = ask(app.page, "triage", source=REPORT)["triage"]
    assert triage["cause"] != "none"
    assert {run["verdict"] for run in triage["runs"]} == {"missing"}
    app.fill("input", REPORT)
    expect(app["triage-install"]).to_contain_text("chunkscope engines install vllm@0.13.0")
    assert "vLLM 0.13.0 needs a server" in app.text("triage-summary")
    assert "not installed" not in app.text("triage")
