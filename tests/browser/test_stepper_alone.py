"""The stepper needs only a trace, and says what an engine leaves out."""

BARE_TRACE = {
    "version": 1,
    "text": "ab",
    "steps": [{"end": 1, "delta": {"content": "a"}}, {"end": 2}, {"end": 2}],
    "message": {"finish_reason": "stop"},
}

MOUNT = """async ([scripts, trace]) => {
  const { Stepper } = await import(`${scripts}stepper/stepper.js`);
  const { Run } = await import(`${scripts}model/run.js`);
  const stepper = new Stepper();
  document.querySelector(".chunkscope").replaceChildren(stepper.element);
  stepper.cursor.open(new Run(trace), 0);
}"""


def test_a_trace_with_no_state_stack_or_spans_still_steps(app):
    app.page.evaluate(MOUNT, [app.module(""), BARE_TRACE])
    app.press("ArrowRight")
    assert (app.text("step-chunk"), app.text("client-message")) == ("b", "content a")
    for name in ("step-state", "step-stack", "step-held", "step-withheld"):
        assert app.text(name) == ""
        assert "not reported" in app[name].get_attribute("data-placeholder")
