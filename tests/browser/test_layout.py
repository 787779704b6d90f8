"""The page fits its window, whatever the input."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.long_outputs import code
from tests.browser.test_accessibility import views
from tests.browser.test_share import FROZEN, fragment

SCREENS = [(390, 844), (1280, 800), (1440, 900)]
FIT = Path(__file__).with_name("fit.js").read_text(encoding="utf-8")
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


def faults_at_each_size(app):
    faults = {}
    for width, height in SCREENS:
        app.page.set_viewport_size({"width": width, "height": height})
        faults[width] = app.page.evaluate(FIT)
    return {width: found for width, found in faults.items() if found}


def test_nothing_is_clipped_in_any_view(app):
    faults = {view: faults_at_each_size(app) for view in views(app)}
    assert {view: found for view, found in faults.items() if found} == {}


def test_a_six_digit_run_with_a_finding_and_a_search_fits(app):
    app.upload(code(101_000)[:-30].encode())
    expect(app["format-name"]).to_have_text("auto: hermes")
    app.select("chunking", "chars")
    expect(app["step-count"]).to_have_text(re.compile(r"^\d{6}$"))
    app.settle()
    assert faults_at_each_size(app) == {}
    app.press("/")
    app["search"].fill("e")
    assert faults_at_each_size(app) == {}
    app.page.set_viewport_size({"width": 1280, "height": 800})
    buttons = app["stepper"].locator(".transport button")
    tops = buttons.evaluate_all("all => all.map(each => each.getBoundingClientRect().top)")
    assert max(tops) - min(tops) < 5
    assert app["tape"].bounding_box()["height"] >= 2 * app.chunks.first.bounding_box()["height"]


def test_every_note_is_seen_and_a_warning_comes_before_the_routine(app):
    routine = [
        f"Read part {number} of the input, which took two lines to say." for number in range(6)
    ]
    trace = json.loads(FROZEN.with_name("trace-v1-tokens.json").read_text(encoding="utf-8"))
    app.page.set_viewport_size({"width": 1280, "height": 800})
    app.fill("input", json.dumps(trace | {"notes": [*routine, "Beware."]}))
    notes = app["notes"].locator(".sentences p")
    said = notes.all_text_contents()
    assert said.index("Beware.") < said.index(routine[0])
    for note in notes.all():
        expect(note).to_be_in_viewport(ratio=0.99)


def expect_the_step_on_screen(app):
    for part in ("step-index", "step-state", "step-chunk", "step-delta"):
        expect(app[part]).to_be_in_viewport(ratio=0.99)
    expect(app.page.get_by_role("button", name="Next step", exact=True)).to_be_in_viewport()
    expect(app["tape"].locator("[aria-current]")).to_be_in_viewport()


def test_on_a_phone_a_link_or_a_stream_shows_the_controls_and_the_step(visit, url):
    app = visit(url + FROZEN.read_text().strip(), width=390)
    app.page.set_viewport_size({"width": 390, "height": 740})
    expect_the_step_on_screen(app)
    app.stream("Replay", replay="hermes/smollm3-two-cities")
    app.await_recording()
    expect_the_step_on_screen(app)
    broken = fragment(b'{"source": "x", "tools": "[{"}')
    app.page.evaluate("(hash) => { location.hash = hash; }", broken)
    expect(app["error"]).to_be_in_viewport()


def test_the_check_for_clipping_can_fail(app):
    app.page.locator(".editor.source .buttons").evaluate("e => e.style.marginLeft = '400px'")
    app.page.locator(".state-name").evaluate(
        "e => e.style.cssText = 'width: 9px; white-space: pre'"
    )
    faults = " ".join(app.page.evaluate(FIT))
    assert '"Open file" is cut' in faults
    assert "is wider than its box" in faults
