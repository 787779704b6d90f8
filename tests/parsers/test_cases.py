"""The cases in tests/cases, under every chunking."""

import json
from pathlib import Path

import pytest

from parsers import parse
from parsers.inspection import diagnose, get_format, read_tools
from tests.parsers.support import calls, checked, stream

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


def trimmed(text):
    return (text or "").strip() or None


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    options = {
        key: case[key] for key in ("tools", "starts_in_reasoning", "finish_reason") if key in case
    }
    message = checked(case["output"], case["format"], **options)
    expected = case["expected"]
    assert trimmed(message.reasoning) == trimmed(expected["reasoning"])
    assert trimmed(message.content) == trimmed(expected["content"])
    # As JSON text, so that 1, 1.0 and true differ.
    assert json.dumps(calls(message)) == json.dumps(
        [(call["name"], call["arguments"]) for call in expected["tool_calls"]]
    )
    if "chunks" in case:
        assert stream(case["chunks"], case["format"], **options)[0] == message


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_model_is_not_blamed_for_what_only_an_engine_got_wrong(case):
    options = {
        "tools": read_tools(case["tools"]),
        "starts_in_reasoning": case["starts_in_reasoning"],
    }
    options["finish_reason"] = "length" if case.get("finish_reason") == "length" else "stop"
    format = get_format(case["format"])
    reported = {each.kind for each in parse(case["output"], format, **options).diagnostics}
    assert {each.kind for each in diagnose(case["output"], format, **options).findings} <= reported
