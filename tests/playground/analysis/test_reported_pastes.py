"""Damaged output of the kinds that public reports quote. tests/cases/README.md has the keys."""

import json
from pathlib import Path

import pytest

from playground.model.settings import Settings
from playground.service.runs import trace_source

FILE = Path(__file__).parents[2] / "cases" / "pastes" / "diagnosis.jsonl"
CASES = [json.loads(line) for line in FILE.read_text("utf-8").splitlines()]


def as_expected(message):
    texts = {key: (message[key] or "").strip() or None for key in ("reasoning", "content")}
    calls = [
        {"name": call["name"], "arguments": json.loads(call["arguments"])}
        for call in message["tool_calls"]
    ]
    return {**texts, "tool_calls": calls}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_it_is_diagnosed(case):
    trace = trace_source(case["paste"], Settings(case["format"], json.dumps(case["tools"])))
    expect, findings = case["expect"], trace["findings"]
    kinds = {finding["kind"] for finding in findings}
    said = " ".join([*trace["notes"], *(f"{f['message']} {f['remedy']}" for f in findings)])
    assert trace["format"] == expect.get("format", trace["format"])
    assert "message" not in expect or as_expected(trace["message"]) == expect["message"]
    assert kinds >= set(expect.get("findings", ()))
    assert not kinds & set(expect.get("not_findings", ()))
    assert [text for text in expect.get("says", ()) if text not in said] == []
    assert [text for text in expect.get("not_says", ()) if text in said] == []
