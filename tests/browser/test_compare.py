"""Two runs on one cursor, and a verdict for every engine."""

from tests.browser.test_layout import OVERFLOW

CONTRACT = ["stepper", "step-index", "step-chunk", "step-state", "step-stack", "step-held"]
CONTRACT += ["step-withheld", "step-delta", "client-message", "input"]


def compare(app, text, **right):
    app.paste(text)
    app.open_tab("Compare")
    for key, value in {"engine": "builtin", **right}.items():
        app[f"right-{key}"].select_option(value)
    app.settle("comparison")


def test_two_chunkings_are_aligned_by_offset_and_do_not_conflict(app):
    compare(app, "abcdefgh", chunking="chars:1")
    assert "No conflict" in app.text("conflict")
    for key in ("Home", *["ArrowRight"] * 4):
        app["comparison"].press(key)
    assert (app.text("left-step-chunk"), app.text("right-step-chunk")) == ("efgh", "e")
    app["left-tape"].locator(".chunk").first.click()
    assert (app.text("compare-offset"), app.text("right-step-chunk")) == ("offset 1", "a")
    assert [app[name].count() for name in CONTRACT] == [1] * len(CONTRACT)
    assert app.page.evaluate(OVERFLOW) == [0, 0]


def test_two_formats_conflict_and_either_opens_in_the_stepper(app):
    compare(app, "Hi. [f(x=1)]", format="hermes")
    offset = app.text("compare-offset")
    assert f"They conflict at {offset}." in app.text("conflict")
    app["comparison"].press("Home")
    assert app.text("compare-offset") != offset
    app.click("Go to the conflict")
    assert app.text("compare-offset") == offset
    seen = app.text("right-client-message")
    app["right-open"].click()
    app.settle()
    assert (app.text("format-name"), app.text("client-message")) == ("hermes", seen)


def test_every_engine_has_a_verdict_and_a_finding_opens_at_its_step(app):
    app.paste('[f(x="cut')
    app.open_tab("Compare")
    app.page.get_by_label("Every engine").check()
    app.settle("verdicts")
    assert "chunkscope engines install sglang" in app.text("verdict-sglang")
    assert app["verdict-builtin"].get_attribute("data-verdict") == "sound"
    assert "The model is at fault." in app.text("verdict-builtin")
    assert app["verdict-builtin"].locator(".badge").get_attribute("data-tone") != "content"
    finding = app["verdict-builtin"].locator(".finding").first
    where = finding.locator(".finding-where").text_content()
    finding.click()
    app.settle()
    assert app["stepper"].is_visible()
    assert where == f"model step {app.step}"
