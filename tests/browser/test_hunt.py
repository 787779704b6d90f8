"""Hunting on the built-in engine, which no chunking can trip."""

from playwright.sync_api import expect


def test_it_says_what_it_tried_and_cuts_markers_only_on_request(app):
    app.paste("<think>a</think>b", format="hermes")
    app.click("Hunt")
    app.settle("hunt")
    assert "No chunking changed the result" in app.text("hunt-result")
    assert "two-way splits" in app.text("hunt-tried")
    assert "inside markers" not in app.text("hunt-tried")
    app.page.get_by_label("synthetic").check()
    app.click("Hunt again")
    app.settle("hunt")
    assert "inside markers" in app.text("hunt-tried")


def test_stopping_or_closing_drops_the_request(app):
    app.paste("word " * 3000)
    app.click("Hunt")
    expect(app["hunt-tried"]).to_contain_text("one chunk")
    with app.expect_dropped("hunt"):
        app.click("Stop")
    assert app.text("hunt-status").startswith("Stopped")
    assert "No chunking" not in app.text("hunt-result")
    app.click("Hunt again")
    expect(app["hunt-tried"]).to_contain_text("one chunk")
    with app.expect_dropped("hunt"):
        app.page.keyboard.press("Escape")
