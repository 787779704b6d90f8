"""A long trace that comes in parts is the trace that comes whole."""

import json

import pytest

import parsers.readings
from playground.model.settings import Settings
from playground.service import parts
from playground.service.runs import trace_source
from tests.browser import long_outputs
from tests.playground.page_requests import ask_for_lines

LATE_CALL = "[TOOL_CALLS]tide[ARGS]{}"
CASES = {
    "a call": (long_outputs.code(40_000), {}),
    "cut off": (long_outputs.code(40_000)[:-30], {}),
    "another format than its head": (long_outputs.prose(40_000) + LATE_CALL, {}),
    "recorded chunks": (json.dumps(["abc"] * 9000), {}),
    "one long chunk": (json.dumps(["a" * 30_000]), {}),
    "cut short": (long_outputs.code(40_000), {"cut_after": 5000}),
    "stripped": (long_outputs.prose(30_000) + LATE_CALL, {"skip_special_tokens": True}),
    "token ids": ('data: {"choices": [{"text": "abc", "token_ids": [7]}]}\n' * 9000, {}),
    "deltas": ('data: {"choices": [{"delta": {"content": "a"}}]}\n' * 50, {}),
    "empty": ("", {}),
}


@pytest.fixture(autouse=True)
def short_texts_are_previewed(monkeypatch):
    monkeypatch.setattr(parts, "_PREVIEWED_FROM", 20_000)


def parts_of(source, **settings):
    return json.loads(json.dumps(list(parts.trace_in_parts(source, Settings(**settings)))))


def joined(sent):
    for part in sent:
        if "trace" in part or "start" in part:
            trace = dict(part.get("trace") or part["start"])
        else:
            more = part.get("rest", part)
            trace |= {**part.get("rest", {}), "steps": trace["steps"] + more["steps"]}
    return trace


@pytest.mark.parametrize("case", CASES)
def test_the_parts_add_up_to_the_whole(case):
    source, settings = CASES[case]
    whole = json.loads(json.dumps(trace_source(source, Settings(**settings))))
    assert joined(parts_of(source, **settings)) == whole


def test_the_head_comes_first_and_claims_no_verdict():
    *early, last = parts_of(CASES["another format than its head"][0])
    assert [part["start"]["format"] for part in early[:2]] == ["hermes", "mistral"]
    assert len(early[0]["start"]["text"]) == 8000
    assert all("verdict" not in part.get("start", {}) for part in early)
    progress = [part["progress"] for part in early]
    assert progress == sorted(set(progress))
    assert last["rest"]["verdict"] == "sound"


def test_the_page_gets_a_refusal_as_its_only_part():
    (answer,) = ask_for_lines("trace_in_parts", source="a", format="none")
    assert "none" in answer["error"]


def test_a_run_parses_its_whole_text_once(monkeypatch):
    made, read = [], parsers.readings._read
    monkeypatch.setattr(parsers.readings, "_read", lambda *a: made.append(a) or read(*a))
    assert trace_source(long_outputs.many_calls(500), Settings())["verdict"] == "sound"
    assert len(made) == 1
