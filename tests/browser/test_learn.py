from playwright.sync_api import expect


def open_view(app, name):
    app.open_tab("Learn")
    app.page.get_by_role("radiogroup", name="Learn").get_by_label(name).check()


def test_a_lesson_drives_the_stepper_and_checks_the_answer(app):
    app.fill("input", "my own text")
    app.open_tab("Learn")
    app.page.get_by_role("button", name="Why text is held back").click()
    expect(app["step-chunk"]).to_have_text("If a ")
    app.click("Next")
    assert app.text("step-held") == "<"
    app.click("Next")
    app.click("nothing")
    expect(app["lesson"]).to_contain_text("Not quite: it is <3, wait.")
    assert app.step == 3
    app.click("Back to my text")
    expect(app["input"]).to_have_value("my own text")
    expect(app["lesson"]).to_be_hidden()


def test_a_formats_page_leads_to_the_stepper_and_the_same_diagram(app):
    open_view(app, "Formats")
    app.click("glm45")
    expect(app["format-page"]).to_contain_text("--tool-call-parser glm45")
    states = app["format-page"].locator(".state-box").all_text_contents()
    app.click("Step through glm45")
    app.settle()
    app.click("Diagram")
    app.press("Home")
    assert app["diagram"].locator(".state-box").all_text_contents() == states
    expect(app["diagram"].locator(".now")).to_have_text("REASONING")
    expect(app["diagram"].locator(".taken path")).to_have_text("CONTENT → REASONING: <think>")


def test_translate_follows_the_message(app):
    open_view(app, "Translate")
    app.page.get_by_role("textbox", name="Content").fill("<b>Hi</b>")
    app.page.get_by_role("checkbox", name="mistral").check()
    expect(app["translations"]).to_contain_text("<b>Hi</b>[TOOL_CALLS]tide[ARGS]")
    app.click("Step through mistral")
    app.settle()
    app.press("End")
    expect(app["client-message"]).to_contain_text("<b>Hi</b>")


def test_the_gallery_opens_where_it_goes_wrong_with_no_engine_installed(app):
    open_view(app, "Real bugs")
    app.page.get_by_role("button", name="negative float silently changes value").click()
    expect(app["exhibit-caption"]).to_contain_text("-0.05")
    expect(app["exhibit-caption"]).to_contain_text("vllm 0.35.0")
    expect(app["exhibit"].get_by_test_id("compare-offset")).to_have_text("offset 20")


def test_a_plugins_score_says_how_to_get_it_and_what_a_chunk_costs(app):
    open_view(app, "Scoreboard")
    app.page.get_by_role("button", name="pythonic on SGLang + plugin:").click()
    expect(app["scoreboard-cell"]).to_contain_text("chunkscope plugin sglang --format pythonic")
    expect(app["scoreboard-cell"]).to_contain_text("µs with the stock parser")


def test_a_failing_score_opens_in_the_stepper_with_no_engine_installed(app):
    open_view(app, "Scoreboard")
    expect(app["scoreboard-cell"]).to_contain_text("seed 0")
    app.page.get_by_role("button", name="pythonic on vLLM:").click()
    app["scoreboard-cell"].get_by_role("button", name="a negative number").click()
    app.settle()
    assert app.step > 1
    expect(app["stepper"]).to_contain_text("vLLM is at fault")
    app.open_tab("Learn")
    app.click("Method")
    expect(app.page.get_by_role("button", name="pythonic on vLLM:")).to_be_focused()
