"""The page, driving llama.cpp."""

from tests.browser.conftest import app, context, visit
from tests.browser.test_layout import OVERFLOW
from tests.engines.test_page import run_on, url

__all__ = ["app", "context", "url", "visit"]

CALL = '<tool_call>\n{"name": "tide", "arguments": {"port": "Brest"}}\n</tool_call>'


def test_a_refused_chunk_is_explained_and_a_real_fault_is_blamed(app):
    run_on(app, "llama.cpp", f"{CALL}\nDone.")
    assert "grammar would not let the model write" in app.page.inner_text("body")
    assert "Nothing went wrong" not in app.page.inner_text("body")
    assert app.page.evaluate(OVERFLOW) == [0, 0]

    run_on(app, "llama.cpp", "<|tool_call_start|>[tide(neap=True)]<|tool_call_end|>")
    assert "llama.cpp is at fault" in app.page.inner_text("body")
