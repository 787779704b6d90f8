"""The page fits its window, whatever the input."""

import pytest

OVERFLOW = """() => {
  const page = document.documentElement;
  return [page.scrollWidth - innerWidth, page.scrollHeight - innerHeight];
}"""
LONG = 'Hi. [write(text="' + "line of code " * 2000 + '"), ' + "moon(), " * 500 + "moon()]"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_one_desktop_screen(visit, url, scheme):
    app = visit(url, color_scheme=scheme)
    app.plot()
    assert app.page.evaluate(OVERFLOW) == [0, 0]
    assert (
        app.page.locator(".chunkscope").evaluate("e => getComputedStyle(e).colorScheme") == scheme
    )


def test_a_phone_needs_no_sideways_scrolling(visit, url):
    app = visit(url, width=390)
    app.plot()
    assert app.page.evaluate(OVERFLOW)[0] == 0


@pytest.mark.parametrize("chunking", ["chars", "whole"])
def test_a_long_run_keeps_a_small_page(app, chunking):
    app.select("chunking", chunking)
    app.paste(LONG)
    for step in (1, app.step_count // 2, app.step_count):
        app.go_to(step)
        assert app["tape"].locator("[aria-current]").get_attribute("data-step") == str(step - 1)
        assert app["stepper"].locator("*:not(.plot *)").count() < 2500
        assert app.page.evaluate(OVERFLOW) == [0, 0]


def test_the_tape_pages_through_a_long_chunk(app):
    app.select("chunking", "whole")
    app.paste("start " + "x" * 800)
    assert "start" not in app.on_tape("")
    for hidden in (406, 206, 6):
        app["tape"].get_by_role("button", name=f"… {hidden} characters before").click()
    assert app.on_tape("").startswith("start")


def test_the_start_of_a_long_field_can_be_shown(app):
    text = " ".join(f"{number}🌊" for number in range(1000))
    app.paste(text)
    assert len(app.text("client-message")) < len(text)
    app.click("Show the earlier text")
    assert app.text("client-message") == f"content {text}"
