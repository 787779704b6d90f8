"""Nobody is blamed for what the reporter, or an error message, did to the output."""

import json

import pytest

from tests.playground.triage.support import CALL, report, triage

START = CALL[: CALL.index("1}")]
SURE = "I'm sure. "


def llama_report(log):
    return (
        "### Name and Version\n\nversion: 1234 (abcdef0)\n\n### Problem description & steps to "
        f"reproduce\n\nThe tide tool fails in llama-server.\n\n### Relevant log output\n\n"
        f"```\n{log}\n```\n"
    )


@pytest.fixture(autouse=True)
def nothing_installed(server, monkeypatch):
    server("rrr", installed=[])
    monkeypatch.setattr("playground.service.triage.replay.Replay.run", lambda _: (yield))


@pytest.mark.parametrize("mask", ['{"days": *****}', "{*********}", '{"days": <REDACTED>}'])
def test_masked_arguments(mask):
    assert triage(report(CALL.replace('{"days": 1}', mask)))["cause"] is None


def test_an_output_that_only_stops_is_the_models_if_the_report_says_so():
    assert "the report may have only its start" in triage(report(START))["summary"]
    assert triage(f"{report(START)}\nThe model stops right there.\n")["cause"] == "model"


@pytest.mark.parametrize(
    "block",
    [
        f"$ ls\nReply(id='r', choices=[Message(content={json.dumps(CALL)}, role='assistant')], u",
        f"This is what it wrote:\n\n{json.dumps(CALL)}",
        f"2 weeks ago\nReply(said={json.dumps(SURE + CALL)}, n=",
    ],
)
def test_an_output_in_a_string_is_unescaped(block):
    (output,) = triage(report(block))["outputs"]
    assert (output["text"].endswith(CALL), output["findings"]) == (True, [])


def test_a_familys_name_is_not_a_flag():
    source = report(None, model="zai-org/GLM-4.7", flags="...")
    assert triage(f"{source}\nThe DeepSeek or GLM tool-call parser is wrong.")["findings"] == []
    assert triage(f"{source}\nI use the Hermes parser.")["setup"]["tool_parser"] == "hermes"


def test_what_a_server_rewrote_is_not_the_models():
    log = "what():  Invalid diff: '<think>So a <</think>' not found at start of '<think>So a <b'"
    found = triage(llama_report(log))
    assert (found["cause"], found["outputs"]) == ("parser", [])


def test_a_server_that_checks_schemas_is_not_blamed_without_the_tools():
    source = llama_report(f"W common_chat_peg_parse: unparsed peg-native output: {CALL}")
    assert triage(source)["cause"] is None
    assert triage(source, tools='[{"name": "tide", "parameters": {}}]')["cause"] == "parser"
