import json

import pytest

from playground.cli import main
from playground.engines import registry
from playground.exports import KINDS, export
from playground.inputs.reports.contents import MAX_LINES, MAX_OUTPUTS
from playground.model.errors import InputError, NoOutputError
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.playground.inputs.reports.samples import (
    GOT,
    MESSAGES,
    REQUEST,
    SGLANG,
    TOOLS,
    VLLM,
    WANTED,
    XML_CALL,
    call,
    fence,
    read,
    response,
    stream,
)

BARE_CALL = '{"name": "tide", "arguments": {"port": "Cork"}}'


def traced(body, **settings):
    return trace_source(read(body).text, Settings(**settings))


def kinds(trace):
    return [(finding["kind"], finding["cause"]) for finding in trace["findings"]]


def test_a_trace_is_of_the_first_output_with_the_reports_tools_and_format():
    trace = trace_source(SGLANG, Settings())
    assert (trace["text"], trace["format"], trace["report"]) == (XML_CALL, "qwen3_coder", True)
    assert trace["message"]["tool_calls"][0]["arguments"] == '{"days": 3}'
    assert "bug report" in trace["notes"][0]
    assert "Triage" in trace["notes"][0]


def test_the_users_own_choices_come_first():
    tools = json.dumps([{"name": "moon"}])
    trace = trace_source(VLLM, Settings(tools=tools, format="qwen3_coder"))
    assert (trace["format"], trace["tools"][0]["function"]["name"]) == ("qwen3_coder", "moon")


@pytest.mark.parametrize("command", ["parse", "trace", "detect", "hunt", "verdicts"])
def test_each_command_says_that_it_read_a_report(command, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(registry, "KEYS", ["builtin"])
    (path := tmp_path / "issue.md").write_text(VLLM, "utf-16")
    assert main([command, str(path)]) == 0
    printed = "".join(capsys.readouterr())
    assert "bug report" in printed
    assert "Brest" not in printed


def test_capture_chooses_another_output():
    trace = traced(f"{fence(GOT)}\n{fence(WANTED)}", capture=2)
    assert (trace["text"], trace["captures"]) == (WANTED, 2)
    with pytest.raises(InputError, match="no capture 3"):
        traced(f"{fence(GOT)}\n{fence(WANTED)}", capture=3)


@pytest.mark.parametrize(
    ("setup", "output", "format", "is_a_misfit"),
    [
        ("--tool-call-parser hermes", XML_CALL, "qwen3_coder", True),
        ("--tool-call-parser qwen3_coder", GOT, "hermes", True),
        ("--tool-call-parser mistral", GOT, "hermes", True),
        ("--tool-call-parser hermes", BARE_CALL, "hermes", False),
        ("--tool-call-parser hermes", fence(f"[{BARE_CALL}]", "json"), "hermes", False),
        ("--tool-call-parser hermes", f"<tools>\n{BARE_CALL}\n</tools>", "hermes", False),
        ("--tool-call-parser hermes --model Llama-3.1-8B", BARE_CALL, "llama3_json", True),
        ("--model Qwen/Qwen2.5-7B", BARE_CALL, "hermes", False),
    ],
)
def test_the_stated_parser_gives_the_format_if_it_fits(setup, output, format, is_a_misfit):
    trace = traced(f"{setup}\nI get:\n````\n{output}\n````")
    assert (trace["text"], trace["format"]) == (output, format)
    assert (("wrong_parser", "setup") in kinds(trace)) == is_a_misfit
    assert trace["verdict"] != "sound"


def test_a_corrected_parser_replaces_the_stated_one():
    trace = traced(f"--tool-call-parser mistral\n{fence(GOT)}", tool_parser="hermes")
    assert (trace["format"], trace["findings"]) == ("hermes", [])


def test_a_misfit_is_still_there_when_its_trace_is_run_again():
    saved = json.dumps(traced(f"--tool-call-parser mistral\n{fence(GOT)}"))
    again = trace_source(saved, Settings(chunking="whole"))
    assert (again["report"], kinds(again)) == (True, [("wrong_parser", "setup")])


def test_a_call_shown_without_its_thinking_is_still_a_call():
    output = '<minimax:tool_call>\n<invoke name="tide">\n</invoke>\n</minimax:tool_call>'
    trace = traced(f"--tool-call-parser minimax_m2\n{fence(output)}")
    assert len(trace["message"]["tool_calls"]) == 1


def test_the_reports_template_is_used_unless_it_is_broken():
    template = "{% for message in messages %}[{{ message.content }}]{% endfor %}"
    body = f"{fence(json.dumps(REQUEST))}\n{fence(GOT)}\n"
    assert traced(body + fence(template))["prompt"] == f"[{MESSAGES[0]['content']}]"
    broken = traced(body + fence(template + "{% if %}"))
    assert ("prompt" in broken, broken["tools"]) == (False, TOOLS)
    assert any("template is not used" in note for note in broken["notes"])


@pytest.mark.parametrize(
    "body",
    [
        f"The raw output:\n{fence('It is at noon.')}",
        fence(XML_CALL.replace("3", "(...)")),
        fence('data: {"choices": [{"delta": {"cont\nent": "a"}}]}\ndata: {"choi\nces": []}'),
        f"It works without streaming:\n{fence(json.dumps(response('Noon.')))}\nWith it:\n"
        + fence('data: {"token": 1}\ndata: {"token": 2}'),
    ],
)
def test_an_output_that_was_not_really_read_is_never_sound(body):
    assert traced(body)["verdict"] != "sound"


@pytest.mark.parametrize(
    "body",
    ["No call.", f"I expected:\n{fence(GOT)}", f"This works:\n{fence(json.dumps(response('Hi')))}"],
)
def test_a_report_with_no_output_is_refused(body):
    with pytest.raises(NoOutputError, match="Triage says"):
        traced(body)


KEY = "sk-q7Zp2Lm9Xw4Rt8Vb1Nc6"


@pytest.mark.parametrize("output", [call(KEY), stream("Use ", KEY[:5], KEY[5:14], KEY[14:])])
def test_no_export_holds_a_key(output):
    tools = json.dumps(TOOLS).replace('"tide",', f'"tide", "description": "Bearer {KEY}",')
    source = f"[Bug]: On vLLM --api-key {KEY}\n{fence(tools)}\n{fence(output)}"
    trace = trace_source(source, Settings(reparse=True))
    assert "blanked" in " ".join(trace["notes"])
    assert [kind for kind in KINDS if KEY[5:14] in export(trace, kind)[1]] == []
    assert KEY[5:14] not in json.dumps(trace_source(source, Settings()))


def test_a_models_own_output_keeps_what_looks_like_a_key():
    assert trace_source(call(KEY), Settings())["text"] == call(KEY)


def test_the_limits():
    many = read("\n".join(fence(call(n)) for n in range(MAX_OUTPUTS + 1)))
    assert (len(many.outputs), "Only 50" in many.notes[0]) == (MAX_OUTPUTS, True)
    with pytest.raises(InputError, match="50,000 lines"):
        read("\n" * MAX_LINES)
