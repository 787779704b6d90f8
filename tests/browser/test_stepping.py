"""Moving through a trace, and what each step shows."""

import json

from playwright.sync_api import expect

CHUNKS = ["Hi. ", "[tid", 'e(port="Bre', 'st", days=1', "2)]"]


def test_opens_inside_a_call_of_a_pythonic_example(app):
    assert app.text("format-name") == "auto: pythonic"
    assert app.stack[:2] == ["[", "("]
    assert app.text("step-withheld").endswith("}")
    assert "builtin" in app.text("engine")


def test_a_paste_lands_on_the_result(app):
    app.paste('Hi. [tide(port="Brest")]')
    assert app.step == app.step_count
    assert 'tide {"port": "Brest"} valid JSON' in app.text("client-message")
    assert "tool_calls" in app.text("finish-reason")


def test_a_step_that_holds_text_says_why(app):
    app.paste(CHUNKS)
    app.go_to(2)
    assert app.text("step-chunk") == app.text("step-held") == "[tid"
    assert app.text("step-held-reason")
    assert app.text("step-state") in app.text("step-moves")
    assert app.text("step-withheld") == app.text("step-delta") == app.text("step-sse") == ""
    assert app.on_tape('[data-phase="held"]') == "[tid"


def test_a_step_that_repeats_an_earlier_one_shows_the_same_reason_and_moves(app):
    app.paste(["[moon(), ", "moon(), ", "moo", "n(), ", "moo", "n(), ", "moon()]"])
    shown = []
    for step in (3, 4, 5, 6):
        app.go_to(step)
        shown.append((app.text("step-held"), app.text("step-held-reason"), app.text("step-moves")))
    assert shown[:2] == shown[2:]
    assert "may be the start of" in shown[2][1]
    assert "MAYBE_CALL" in shown[3][2]


def test_a_step_inside_a_string_owes_its_closers(app):
    app.paste(CHUNKS)
    app.go_to(3)
    assert app.stack == ["[", "(", '"']
    assert app.text("step-withheld") == '"}'
    assert app.text("step-held") == ""
    assert '{"port": "Bre' in app.text("step-delta")
    event = json.loads(app.text("step-sse").removeprefix("data: "))
    function = event["choices"][0]["delta"]["tool_calls"][0]["function"]
    assert function == {"name": "tide", "arguments": '{"port": "Bre'}
    assert "Brest" not in app.text("client-message")


def test_the_last_step_ends_the_event_stream(app):
    app.paste(CHUNKS)
    assert app.text("step-sse").endswith('"finish_reason":"tool_calls"}]}data: [DONE]')


def test_a_step_looks_the_same_from_either_side(app):
    app.paste(CHUNKS)

    def walk(start, key):
        app.press(start)
        for _ in range(app.step_count):
            yield [app.text(name) for name in ("step-state", "step-stack", "client-message")]
            app.press(key)

    assert list(walk("Home", "ArrowRight")) == list(walk("End", "ArrowLeft"))[::-1]


def test_keys_buttons_and_slider_move_the_cursor(app):
    app.paste(CHUNKS)
    for key, step in [("Home", 1), ("ArrowLeft", 1), (".", 2), ("End", 6), (",", 5), ("PageUp", 1)]:
        app.press(key)
        assert app.step == step
    for name, step in [("Next", 2), ("Last", 6), ("Previous", 5), ("First", 1)]:
        app.click(f"{name} step")
        assert app.step == step
    slider = app.page.get_by_role("slider", name="Step")
    slider.press("ArrowRight")
    assert app.step == 2
    box = slider.bounding_box()
    slider.drag_to(slider, target_position={"x": box["width"] - 2, "y": box["height"] / 2})
    assert app.step == 6


def test_keys_work_on_arrival_but_not_while_typing(app):
    app.page.keyboard.press("Home")
    assert app.step == 1
    app["input"].press("End")
    assert app.step == 1


def test_play_runs_to_the_end_and_stops(app):
    app.paste(CHUNKS)
    app.click("Play")
    expect(app["step-index"]).not_to_have_text("6")
    expect(app["step-index"]).to_have_text("6")
    expect(app.page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_run_to_a_state_change_a_delta_and_a_finding(app):
    app.paste(["a", "b", "[f", "oo", "(x=1, ", "y=?", ")]"])
    app.press("Home", "s")
    assert app.text("step-chunk") == "[f"
    app.click("Previous delta")
    assert app.text("step-chunk") == "b"
    app.press("d")
    assert app.text("step-chunk") == "(x=1, "
    app.press("Home", "f")
    assert app.text("step-chunk") == "y=?"


def test_a_finding_jumps_to_its_step(app):
    app.paste(["[f(x=1, ", "y=?", ")]"])
    assert "not JSON" in app.text("client-message")
    app["findings"].get_by_role("button").first.click()
    assert app.text("step-chunk") == "y=?"


def test_stepping_sends_no_request(app):
    app.plot()
    app.page.wait_for_load_state("networkidle")
    app.requests.clear()
    app.press("Home", *["ArrowRight"] * 8, "End", "S")
    app.click("Previous step")
    app.chunks.nth(3).click()
    app["timeline"].click()
    assert app.requests == []


def test_running_to_a_call_and_past_idle_steps(app):
    app.paste(["One", " two", " three", "[f(s='a", "b", "c", "')]"])
    app.press("Home", "n")
    assert app.step == 4
    app.click("Next step that is not idle")
    assert app.step == 7
    app.press("C")
    assert app.step == 4
