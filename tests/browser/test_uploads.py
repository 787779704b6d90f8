"""The page sends a file's bytes, and the server gives back its text."""

import codecs

import pytest
from playwright.sync_api import expect

from playground.model.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES

TEXT = "Zürich 🌊"
DECODE_CALLS = "**/chunkscope/decode?*"


def test_byte_order_marks_choose_the_encoding(app):
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        app.upload(f"\ufeff{TEXT} {encoding}".encode(encoding))
        expect(app["input"]).to_have_value(f"{TEXT} {encoding}")
    assert not [address for address in app.requests if "/upload" in address]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"\x89PNG\r\n\x1a\n\0\0", "binary", id="image"),
        pytest.param("Zürich".encode("latin-1"), "not UTF-8", id="latin-1"),
        pytest.param(codecs.BOM_UTF16_LE + b"a", "not UTF-16", id="half a unit"),
        pytest.param(b"a" * (MAX_TEXT_BYTES + 1), "2 MB", id="too large"),
    ],
)
def test_a_refused_file_keeps_the_text(app, data, cause):
    app.paste("kept")
    app.upload(data)
    expect(app["error"]).to_contain_text(cause)
    assert app["input"].input_value() == "kept"


def test_a_file_too_large_for_any_encoding_is_never_sent(app):
    app.upload(b"a" * (MAX_FILE_BYTES + 1))
    expect(app["error"]).to_have_text("output.txt is over the limit of 2 MB.")
    assert not [address for address in app.requests if "/decode" in address]


@pytest.mark.not_on_site(reason="It has no server to lose.")
def test_a_file_that_gets_no_answer_says_so_and_keeps_the_text(app):
    app.fill("input", "kept")
    app.page.route(DECODE_CALLS, lambda route: route.abort())
    app.upload(b"lost")
    expect(app["error"]).to_contain_text("no answer")
    assert app["input"].input_value() == "kept"


def test_carriage_returns_survive_an_upload_an_edit_and_a_reload(app):
    app.paste("", "qwen3_coder")
    app.upload(b"<function=f>\n<parameter=x>\na\r\nb\rc\n</parameter>\n</function>")
    expect(app["client-message"]).to_contain_text(r'"a\r\nb\rc"')
    app.fill("input", app["input"].input_value().replace("b\n", "bb\n"))
    app.reload()
    assert r'"a\r\nbb\rc"' in app.text("client-message")


def test_a_dropped_file_becomes_the_tools(app):
    transfer = app.page.evaluate_handle(
        """() => {
          const transfer = new DataTransfer();
          transfer.items.add(new File(['[{"name": "moon"}]'], "tools.json"));
          return transfer;
        }"""
    )
    app["tools"].dispatch_event("drop", {"dataTransfer": transfer})
    expect(app["tools"]).to_have_value('[{"name": "moon"}]')
