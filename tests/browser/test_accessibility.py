"""axe-core on every view, in both themes, on a phone and in the HTML export."""

import pytest
from playwright.sync_api import expect

from playground.cli import main
from tests.browser.axe import faults, fetch_axe
from tests.browser.releases import bisect
from tests.browser.reports import REPORT, paste_report, replays
from tests.browser.templates import TERN

# It has reasoning, content, a call and a finding.
DAMAGED = '<think>Hm.</think>Here.<tool_call>{"name": "tide", "arguments": {"port": "Br'
# Whatever opens a dialog is found by this, so that a new one is checked too.
OPENERS = """() => [...document.querySelectorAll("button")].filter((button) =>
  (button.ariaHasPopup === "dialog" || button.popoverTargetElement) && button.checkVisibility()
)"""
KNOWN_DIALOGS = {"Share", "Export", "Hunt", "Stream", "Grammar", "Add a template"}
OPEN = "dialog[open], :popover-open"
LEARN = {
    "Lessons": ".lesson-cards button",
    "Formats": ".diagram",
    "Translate": ".translation",
    "Real bugs": ".side .chunk",
    "Scoreboard": "button.score",
}


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    return fetch_axe(tmp_path_factory.mktemp("axe"))


def dialogs(page):
    for button in page.evaluate_handle(OPENERS).get_properties().values():
        name = button.evaluate("button => button.ariaLabel ?? button.textContent.trim()")
        button.as_element().click()
        expect(page.locator(OPEN)).to_be_visible()
        expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)
        yield name
        page.keyboard.press("Escape")
        page.evaluate("document.querySelector(':popover-open')?.hidePopover()")


def search(page):
    page.get_by_test_id("stepper").press("/")
    page.keyboard.type("tide")
    expect(page.get_by_test_id("search-count")).to_contain_text("1 of")
    yield "Search"
    page.keyboard.press("Escape")


def views(app):
    app.plot()
    yield "The first example"
    app.paste(DAMAGED, format="hermes")
    yield from search(app.page)
    yield from dialogs(app.page)
    app.open_tab("Compare")
    app.settle("comparison")
    yield "Side by side"
    app.page.get_by_label("Every engine").check()
    app.settle("verdicts")
    yield "Every engine"
    bisect(app)
    yield "Every release"
    app.open_tab("Learn")
    for name, ready in reversed(LEARN.items()):
        app.page.get_by_role("radiogroup", name="Learn").get_by_label(name).check()
        expect(app.page.locator(f".learn {ready}").first).to_be_visible()
        yield name
        if name == "Scoreboard":
            app.page.get_by_role("button", name="pythonic on vLLM:").click()
            expect(app.page.locator(".causes li").first).to_be_visible()
            yield "A score's causes"
    app.page.locator(".lesson-cards button").first.click()
    expect(app["lesson"]).to_be_visible()
    app.settle()
    yield "A lesson"
    app.fill("tools", "{")
    expect(app["error"]).to_be_visible()
    yield "An error"
    app.fill("tools", "")
    replays(app)
    paste_report(app, REPORT)
    yield "A triage"
    yield from defining(app)


def defining(app):
    app.fill("input", "")
    app["input"].fill(TERN)
    expect(app["template-outcome"]).to_be_visible()
    yield "A template"
    app.click("Step through its sample")
    app.settle()
    app.click("Prompt")
    yield "The prompt"
    app.page.keyboard.press("Escape")
    app.open_tab("Define")
    yield "The ways to define"
    app.click("Take the lesson")
    for label in ["Type it for me", "Next"] * 3:
        app.click(label)
    app.fill("definition", app["definition"].input_value().replace("wrapper", "wraper"))
    expect(app["definition-error"]).to_contain_text("wraper")
    yield "The editor, with its lesson and a mistake"


def assert_none(found):
    """A fault that several views share is told once, with the last of them."""
    where = {fault: view for view, faults in found.items() for fault in faults}
    assert not where, "\n".join(f"{view}: {fault}" for fault, view in where.items())


def test_axe_finds_nothing_in_either_theme(app, axe):
    app.page.evaluate(axe)
    found = {view: faults(app.page) for view in views(app)}
    assert set(found) > KNOWN_DIALOGS
    assert_none(found)


def test_on_a_phone_axe_finds_nothing_and_no_view_scrolls_sideways(visit, url, axe):
    app, found, widths = visit(url, width=390, keep_frame=True), {}, {}
    app.page.evaluate(axe)
    for view in views(app):
        found[view] = faults(app.page, ["light"])
        widths[view] = app.page.evaluate("document.documentElement.scrollWidth")
    assert_none(found)
    assert set(widths.values()) == {390}, widths


@pytest.mark.not_on_site(reason="This opens neither build.")
def test_axe_finds_nothing_in_the_html_export_but_a_planted_fault(context, tmp_path, axe):
    (tmp_path / "output.txt").write_text(DAMAGED, "utf-8")
    assert main(["trace", str(tmp_path / "output.txt"), "--html", str(tmp_path / "out.html")]) == 0
    with context.new_page() as page:
        page.goto((tmp_path / "out.html").as_uri())
        page.evaluate(axe)
        found = {view: faults(page) for each in (search, dialogs) for view in each(page)}
        page.set_viewport_size({"width": 390, "height": 900})
        assert_none({**found, "A phone": faults(page)})
        page.evaluate("document.querySelector('main').append(document.createElement('button'))")
        assert any("button-name" in fault for fault in faults(page))


def test_a_lesson_works_by_keyboard_alone(app):
    keyboard = app.page.keyboard
    app.page.get_by_role("tab", name="Debug").focus()
    for key in ("ArrowLeft", "Tab"):
        keyboard.press(key)
    expect(app.page.locator(".lesson-cards button").first).to_be_visible()
    for key in ("Tab", "Enter"):
        keyboard.press(key)
    expect(app["step-chunk"]).to_have_text("If a ")
    for key in ("Enter", "Enter", "Tab", "Enter"):
        keyboard.press(key)
    expect(app["lesson"]).to_contain_text("Right.")
