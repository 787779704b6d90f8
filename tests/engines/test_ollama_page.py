"""The page, driving a real Ollama."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import app, context, visit
from tests.browser.server import running_app
from tests.browser.test_layout import OVERFLOW
from tests.engines.ollama_support import UNCLOSED, XML_ERROR
from tests.engines.test_ollama import GO_TEMPLATE, HERMES

COMPILED = "unknown: a compiled parser shows only its deltas, errors and log"
__all__ = ["app", "context", "visit"]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("server")) as address:
        yield address


def test_from_a_paste_to_its_error_and_on_to_a_go_template(app):
    app.fill("input", "".join(UNCLOSED))
    app.select("engine-picker", "ollama")
    app["findings"].locator(".finding", has_text="XML syntax").last.click()
    assert (app.text("step-chunk"), XML_ERROR in app.text("step-logs")) == ("</tool_call>", True)
    expect(app["step-changed"]).to_have_attribute("data-placeholder", COMPILED)
    assert app.page.evaluate(OVERFLOW) == [0, 0]

    app.fill("input", "".join(HERMES))
    app.page.get_by_role("button", name="Template").first.click()
    app["chat-template"].fill(GO_TEMPLATE)
    expect(app["template-outcome"]).to_contain_text("This is a Go template")
    app.press("Escape")
    app.settle()
    assert (app.text("error"), "Brest" in app.text("client-message")) == ("", True)
