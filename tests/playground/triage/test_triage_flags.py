"""Flags that do not fit the model, and what a report lacks."""

import pytest

from tests.playground.triage.support import CALL, FLAGS, report, triage

CODER = "Qwen/Qwen3-Coder-30B-A3B-Instruct"
XML = "<tool_call>\n<function=tide>\n<parameter=days>\n1\n</parameter>\n</function>\n</tool_call>"
THOUGHT = f"<think>\nA tide table.\n</think>\n\n{CALL}"


@pytest.mark.parametrize(
    ("fields", "kind", "remedy"),
    [
        ({"output": None, "model": CODER}, "wrong_parser", "--tool-call-parser qwen3_coder"),
        ({"output": XML, "model": CODER}, "wrong_parser", "--tool-call-parser qwen3_coder"),
        ({"output": XML, "model": "acme/mine"}, "wrong_parser", "--tool-call-parser qwen3_coder"),
        ({"flags": "--port 9"}, "no_tool_parser", FLAGS),
        ({"flags": "--tool-call-parser hermes"}, "no_tool_parser", "--enable-auto-tool-choice"),
        ({"output": THOUGHT}, "no_reasoning_parser", "--reasoning-parser qwen3"),
        (
            {"flags": f"{FLAGS} --reasoning-parser gemma4"},
            "wrong_reasoning_parser",
            "--reasoning-parser qwen3",
        ),
    ],
)
def test_a_flag_that_does_not_fit(server, fields, kind, remedy):
    server("rrr", installed=[])
    found = triage(report(**fields))
    assert [each["kind"] for each in found["findings"]] == [kind]
    assert found["cause"] == "setup"
    assert f"{remedy}." in found["summary"]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"model": CODER},  # Whatever its name, it wrote what the parser reads.
        {"model": "acme/mine", "output": None},
        {"model": CODER, "output": XML, "flags": FLAGS.replace("hermes", "qwen3_xml")},
        {"output": THOUGHT, "flags": f"{FLAGS} --reasoning-parser deepseek_r1"},
        {"flags": "--port 9 ..."},
        {"flags": FLAGS.replace("hermes", "my_own --tool-parser-plugin mine.py"), "output": None},
    ],
)
def test_flags_that_fit_or_cannot_be_judged(server, fields):
    server("rrr", installed=[])
    assert triage(report(**fields))["findings"] == []


def test_a_model_that_forgets_its_markers_is_at_fault_and_not_the_flag():
    found = triage(report('<tools>\n{"name": "tide", "arguments": {"days": 1}}\n</tools>'))
    assert (found["cause"], found["findings"]) == ("model", [])
    assert found["outputs"][0]["format"] == "hermes"


def test_a_servers_own_words_on_its_set_up():
    error = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
    found = triage(f"{report(None, flags='...')}\nThe error:\n\n```\nBadRequestError: {error}\n```")
    assert found["summary"].startswith("The set-up is at fault. The server refused the request")


def test_what_is_missing_is_asked_for():
    found = triage(report(None, version=None, request=None))
    assert [each["what"] for each in found["missing"]] == ["output", "version", "tools"]
    assert (found["outputs"], found["chosen"], found["cause"]) == ([], None, None)
    assert found["ask"].strip() in found["reply"]
    assert triage(report())["ask"] == ""
