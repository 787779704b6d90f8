"""Finding text, a step or an offset, and clicking text to reach its step."""

import json

from playwright.sync_api import expect

MARKED = '[...(CSS.highlights.get("marked") ?? [])].join()'
CHUNKS = ["Ge", "nè", "ve? ", "[go(to='Gen\\xe8", "ve', via='Genè", "ve')]"]
WORDS = [f"w{number:03} " for number in range(300)]
CENTRE_OF = """(element, word) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(word));
  const [node, range] = [walker.currentNode, new Range()];
  range.setStart(node, node.data.indexOf(word));
  range.setEnd(node, node.data.indexOf(word) + word.length);
  const body = element.closest(".panel-body");
  body.scrollTop += range.getBoundingClientRect().top - body.getBoundingClientRect().top - 20;
  const { x, y, width, height } = range.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


def test_a_word_is_found_in_the_input_and_in_the_deltas(app):
    app.paste(CHUNKS)
    expect(app["search"]).to_be_hidden()
    app.press("Home", "/")
    app.page.keyboard.type("genève")
    assert (app.text("search-input"), app.text("search-deltas")) == ("input 2", "deltas 3")
    assert (app.step, app.on_tape("[data-marked]")) == (3, "Genève")
    app.page.keyboard.press("Enter")
    assert (app.step, app.text("search-count")) == (6, "2 of 2")
    app["search-deltas"].click()
    app.click("Previous match")
    assert (app.step, app.text("search-count")) == (5, "2 of 3")
    assert app.page.evaluate(MARKED) == "Genève"
    app.page.keyboard.press("Escape")
    app.page.keyboard.press("ArrowLeft")
    assert (app.step, app.page.evaluate(MARKED)) == (4, "")


def test_a_match_deep_in_one_chunk_is_shown(app):
    app.paste(["x" * 5000 + "needle" + "y" * 5000])
    app.press("/")
    app["search"].fill("needle")
    assert app.on_tape("[data-marked]") == "needle"
    app["search-deltas"].click()
    assert app.page.evaluate(MARKED) == "needle"


def test_learn_opens_the_format_of_a_model(app):
    app.open_tab("Learn")
    app.page.get_by_role("radiogroup", name="Learn").get_by_label("Formats").check()
    app["learn-format-search"].fill("Salesforce/Llama-xLAM-2-8b-fc-r")
    expect(app["format-page"].locator("h2").first).to_have_text("xlam")


def test_a_step_or_an_offset_is_reached_by_its_number(app):
    app.paste(CHUNKS)
    app.press("g")
    for name, number, step in [("step", "2", 2), ("offset", "4", 3), ("step", "99", 3)]:
        app[f"go-to-{name}"].fill(number)
        app[f"go-to-{name}"].press("Enter")
        assert app.step == step
    assert app.text("search-count") == "The steps are 1 to 7."


def test_old_text_in_the_message_leads_to_its_step_and_can_be_selected(app):
    app.paste(WORDS)
    mouse = app.page.mouse
    x, y = app["client-message"].evaluate(CENTRE_OF, "w041")
    mouse.dblclick(x, y)
    assert (app.step, app.page.evaluate("getSelection().toString().trim()")) == (301, "w041")
    app.page.evaluate("getSelection().removeAllRanges()")
    mouse.down()
    mouse.move(x + 60, y)
    mouse.up()
    assert app.step == 301
    app.page.evaluate("getSelection().removeAllRanges()")
    mouse.click(x, y)
    assert app.text("step-chunk") == "w041 "


def test_a_click_in_the_paste_leads_to_its_step_and_editing_goes_on(app):
    app.paste(json.dumps(["one ", "two two two ", "three"], indent=0))
    app["input"].click(position={"x": 50, "y": 52})
    assert app.text("step-chunk") == "two two two "
    app.page.keyboard.type("/")
    assert "/" in app["input"].input_value()
