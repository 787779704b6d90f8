"""Text stays text, and goes only where the page says."""

import pytest

from tests.browser.server import running_app

MARKUP = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'> ${6*7} {{x}} &amp;"


def test_markup_and_templates_are_shown_as_typed(app):
    app.paste([MARKUP, f'[f(x="{MARKUP}")]'])
    assert app.text("client-message").count(MARKUP) == 2
    app.press("Home")
    assert app.text("step-chunk") == app.chunks.first.text_content() == MARKUP
    assert MARKUP in app.text("step-delta")
    assert app["stepper"].locator("script, img").count() == 0
    assert app.page.evaluate("window.ran") is None


def test_a_lone_surrogate_makes_the_round_trip(app):
    app.paste(["a\ud83c", "b"])
    assert app.status == "current"
    assert app["tape"].locator(".blank").get_attribute("title") == "U+D83C"


def test_the_page_makes_no_outside_request(visit, url):
    app = visit(url)
    app.plot()
    app.page.wait_for_load_state("networkidle")
    assert [address for address in app.requests if not address.startswith(url)] == []
    assert ("this tab" if app.on_site else "this machine") in app.text("privacy")


@pytest.mark.not_on_site(reason="This starts a server of its own.")
def test_a_space_says_where_text_goes_and_loads_only_listed_tokenizers(visit, tmp_path):
    with running_app(tmp_path, SPACE_ID="someone/chunkscope", CHUNKSCOPE_TOKENIZERS="") as url:
        app = visit(url)
        assert "Sent to this server" in app.text("privacy")
        app.select("chunking", "tokens")
        app["tokenizer"].fill(str(tmp_path))
        app["tokenizer"].press("Enter")
        app.settle()
        assert "public server" in app.text("error")
        app.select("chunking", "chars")
        assert app.text("error") == ""
