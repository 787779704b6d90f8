"""What users stored with earlier releases. Never regenerate these files: add new ones.

Links, browser storage and the HTTP API are opened in `tests/browser/test_frozen.py`.
"""

import json

import pytest

from parsers import parse
from tests.frozen.surface import FROZEN, chunkscope, sample

TRACES = sorted(path.name for path in FROZEN.glob("trace-v*.json"))


@pytest.mark.parametrize("name", TRACES)
def test_a_stored_trace_opens_whole_with_no_engine_installed(name, tmp_path):
    run = chunkscope("trace", name, "--json", CHUNKSCOPE_CACHE=str(tmp_path))
    stored, opened = sample(name), json.loads(run.stdout)
    assert run.returncode == (3 if "failure" in stored else 0)
    assert set(stored["notes"]) <= set(opened["notes"])
    assert opened | {"notes": []} == stored | {"notes": []}


def test_every_version_has_a_sample():
    newest = json.loads(chunkscope("trace", "-", "--json", stdin="Hi").stdout)["version"]
    assert {sample(name)["version"] for name in TRACES} == set(range(1, newest + 1))


def test_a_stored_trace_runs_again_in_the_format_that_it_defines():
    run = chunkscope("trace", "trace-v1-custom.json", "--json", "--chunking", "whole")
    again, stored = json.loads(run.stdout), sample("trace-v1-custom.json")
    assert len(again["steps"]) == 2
    for key in ("format", "custom_format", "tools", "message", "result"):
        assert again[key] == stored[key]


def test_a_stored_definition_parses_as_it_did():
    stored = sample("trace-v1-custom.json")
    run = chunkscope("parse", "-", "--format", "definition-v1.json", stdin=stored["text"])
    assert json.loads(run.stdout) == stored["result"]

    message = parse(stored["text"], sample("definition-v1.json"))
    assert (message.reasoning, message.content) == ("High water? 🌊", "Checking.")
    assert [(call.name, call.arguments) for call in message.tool_calls] == [
        ("tide", '{"port": "Brést", "days": 2}')
    ]


def test_a_downloaded_run_is_traced_with_its_definition_and_settings():
    trace = json.loads(chunkscope("trace", "run-v1.json", "--json").stdout)
    assert (trace["chunking"], trace["finish_reason"]) == ("chars:7", "length")
    assert trace["message"]["reasoning"] == "High water? 🌊"
    assert [call["name"] for call in trace["message"]["tool_calls"]] == ["tide"]


def test_stored_cases_pass():
    run = chunkscope("check", "case-v1.jsonl", "--json")
    assert (run.returncode, json.loads(run.stdout)["passed"]) == (0, 2)
