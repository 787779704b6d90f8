"""What must be true of any trace that the playground gives out."""

import json

from playground.model.messages import assemble

# A finding of these kinds on our own parser means that it broke one of its rules.
_BROKEN_RULES = {
    "stream_differs",
    "invalid_arguments",
    "skipped_index",
    "missing_id",
    "missing_name",
    "repeated_name",
    "missing_finish_reason",
    "wrong_finish_reason",
}


def check_trace(trace, *, stored):
    """A `stored` trace is shown as it was saved, so only its shape is promised."""
    json.dumps(trace, allow_nan=False)  # A browser cannot read NaN.
    steps, text = trace["steps"], trace["text"]
    ends = [0, *(step["end"] for step in steps), len(text)]
    assert ends == sorted(ends)
    assert all(0 <= finding["step"] < len(steps) for finding in trace["findings"])
    if stored:
        return
    assert steps[-1]["end"] == len(text)
    assert all(0 <= f["start"] <= f["end"] <= len(text) for f in trace["findings"])
    deltas = [step["delta"] for step in steps if "delta" in step]
    assert trace["message"] == assemble(deltas, trace["message"]["finish_reason"])
    if trace["engine"]["name"] == "builtin":
        assert not [f for f in trace["findings"] if f["kind"] in _BROKEN_RULES]
        assert trace["verdict"] != "faulty"
        assert all(fate != "unaccounted" for _, fate in trace["spans"])
