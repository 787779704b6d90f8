"""Ollama's own parsers, in its own server."""

import json
import subprocess
import sys

import pytest

from parsers import write
from parsers.inspection import get_format
from playground.engines import registry
from playground.exports import export
from playground.model.errors import InputError, MissingParserError
from playground.model.settings import Settings
from playground.service.investigations import hunt_source
from playground.service.templates import infer_format
from tests.engines.ollama_support import (
    CALL,
    THOUGHT,
    UNCLOSED,
    XML_ERROR,
    calls_of,
    run,
    steps_with,
)

OLD = "ollama@0.12.3"
TIDE = {"name": "tide", "arguments": {"port": "Brest", "days": 3}}
HERMES = ["<tool_call>", '{"name": "tide",', ' "arguments": ', '{"port": "Brest"}}', "</tool_call>"]
GO_TEMPLATE = """{{- if .Tools }}Tools: {{ range .Tools }}{{ .Function }}{{ end }}{{ end }}
{{- range .Messages }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}
{{- if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
# Each of its built-in parsers, and a template for each way in which JSON calls begin.
FORMATS = [
    *("qwen3_coder", "mistral", "harmony", "glm47", "glm45", "deepseek_v3", "deepseek_v31"),
    *("gemma4", "olmo3", "lfm2", "functiongemma", "hermes", "llama3_json", "xlam", "granite"),
]


@pytest.mark.parametrize("format", FORMATS)
def test_a_plain_turn_is_sound(format):
    thinks = get_format(format).thinking and format != "deepseek_v3"
    text = write(format, reasoning="Ask the table." if thinks else None, tool_calls=[TIDE])
    tools = {"port": {"type": "string"}, "days": {"type": "integer"}}
    offered = [{"name": "tide", "parameters": {"type": "object", "properties": tools}}]
    trace = run(text, format=format, tools=json.dumps(offered))
    assert (trace["verdict"], trace["findings"], trace["compared"]) == ("sound", [], True)
    for message in (trace["message"], trace["result"]):
        assert [json.loads(call["arguments"]) for call in message["tool_calls"]] == [
            TIDE["arguments"]
        ]


@pytest.mark.parametrize("engine", ["ollama", OLD])
def test_the_xml_syntax_error_lands_on_the_closer_and_is_the_models(engine):
    trace = run(json.dumps(UNCLOSED), engine)
    closer = len(UNCLOSED) - 1
    error = {"kind": "exception", "message": f"Ollama sent the error: {XML_ERROR}", "step": closer}
    assert (trace["failure"], trace["result"]) == (error, None)
    assert steps_with(trace, "logs") == [closer]
    assert XML_ERROR in trace["steps"][closer]["logs"][0]["message"]
    assert {finding["cause"] for finding in trace["findings"]} == {"model"}


@pytest.mark.parametrize("engine", ["ollama", OLD])
def test_each_delta_is_at_its_chunk_with_or_without_log_probabilities(engine):
    chunks = ["<think>", "a", "a", "</think>", "", "🌊", "a", "a", *HERMES]
    trace = run(json.dumps(chunks), engine, format="hermes")
    sent = {n: next(iter(trace["steps"][n]["delta"])) for n in steps_with(trace, "delta")}
    texts = {1: "reasoning", 2: "reasoning", 5: "content", 6: "content", 7: "content"}
    assert (sent, trace["message"]["content"]) == ({**texts, 11: "tool_calls"}, "🌊aa")


def test_a_marker_inside_a_chunk_is_a_token_of_its_own():
    trace = run("Hello." + "".join(HERMES), chunking="whole")
    assert (trace["verdict"], len(trace["steps"])) == ("sound", 2)
    assert list(trace["steps"][0]["delta"]) == ["content", "tool_calls"]


def test_an_output_longer_than_a_default_context_with_thousands_of_tokens():
    chunks = [f"{number} " for number in range(4100)]
    trace = run(json.dumps(chunks), format="qwen3_coder", tools="[]")
    assert (trace["verdict"], trace["result"]["content"].split()) == (
        "sound",
        "".join(chunks).split(),
    )


def test_an_output_that_was_cut_off_finishes_with_length():
    trace = run(json.dumps(["Look", "ing", *CALL]), cut_after=5)
    assert (trace["message"]["finish_reason"], trace["result"]["content"]) == ("length", "Looking")


@pytest.mark.parametrize(
    ("chunks", "step", "why"),
    [
        (["a", "b\0", "c"], 1, "drops a NUL"),
        (["a", "<|im_end|>", "c"], 1, "ends the turn at <|im_end|>"),
        (["a", *["0"] * 40], 32, "31 equal tokens"),
    ],
)
def test_what_it_will_not_generate_ends_the_run_and_blames_no_parser(chunks, step, why):
    trace = run(json.dumps(chunks), format="qwen3_coder")
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("departure", step)
    assert (trace["verdict"], trace["result"], why in trace["summary"]) == ("unchecked", None, True)
    assert trace["message"]["content"] == "".join(chunks[:step])
    assert "parser" not in {finding["cause"] for finding in trace["findings"]}
    with pytest.raises(InputError, match="No test can be written"):
        export(trace, "pytest")


@pytest.mark.parametrize(("opened", "verdict"), [(False, "sound"), (True, "unchecked")])
def test_an_opener_that_its_prompt_would_have_written_is_no_fault(opened, verdict):
    trace = run("<think>Hm.</think>Yes.", format="glm47", starts_in_reasoning=opened)
    assert (trace["verdict"], trace["message"]["content"]) == (verdict, "Yes.")


def test_any_parser_that_it_has_can_be_named():
    trace = run(json.dumps(THOUGHT + CALL), tool_parser="nemotron-3-nano")
    assert (trace["engine"]["reasoning_parser"], trace["verdict"]) == ("nemotron-3-nano", "sound")
    wrong = run(json.dumps(CALL), tool_parser="gemma4")
    assert wrong["findings"][wrong["leading_finding"]]["kind"] == "wrong_parser"


def test_a_parser_that_chunkscope_does_not_know_is_asked_of_the_binary(monkeypatch):
    kind = type(registry.get("ollama"))
    known = {"version": "9.0.0", "tool_parsers": ["template"], "reasoning_parsers": ["template"]}
    monkeypatch.setattr(kind, "inventory", lambda _: known)
    assert calls_of(run(json.dumps(CALL), tool_parser="qwen3-coder")["result"]) == [
        ("tide", '{"port":"Málaga"}')
    ]


def test_a_parser_that_it_lacks_never_runs_as_none():
    with pytest.raises(MissingParserError, match="Did you mean qwen3-coder"):
        run(json.dumps(CALL), tool_parser="qwen3_coder")
    with pytest.raises(MissingParserError, match="gemma4 is missing"):
        run(write("gemma4", tool_calls=[TIDE]), OLD)


def test_mistrals_array_goes_to_a_template():
    trace = run(f"[TOOL_CALLS] [{json.dumps(TIDE)}]")
    assert (trace["engine"]["tool_parser"], trace["verdict"]) == ("template", "sound")
    assert "whose calls begin with [TOOL_CALLS]." in " ".join(trace["notes"])


def test_the_users_go_template_makes_the_parser():
    chunks = ["<think>", "Hm.", "</think>", *HERMES]
    modelfile = f'# Saved\r\nFROM ./w.gguf\r\nTEMPLATE """{GO_TEMPLATE}"""\r\nPARAMETER top_k 20'
    for template in (GO_TEMPLATE, modelfile):
        trace = run(json.dumps(chunks), chat_template=template)
        assert (trace["verdict"], trace["message"]["reasoning"]) == ("sound", "Hm.")
        assert trace["chat_template"]["language"] == "go"
    assert infer_format(GO_TEMPLATE, None, None)["inferred"]["outcome"] == "go"


def test_a_modelfile_names_its_parser():
    modelfile = "FROM ./w.gguf\nTEMPLATE {{ .Prompt }}\nPARSER qwen3-vl-instruct\n"
    trace = run(json.dumps(HERMES), chat_template=modelfile)
    assert (trace["engine"]["tool_parser"], trace["verdict"]) == ("qwen3-vl-instruct", "sound")


@pytest.mark.parametrize(
    ("template", "why"),
    [
        (GO_TEMPLATE.replace("<tool_call>", "<act>"), "a call begins with <act>"),
        (f"{GO_TEMPLATE}<think>", "prompt opens the thinking block"),
    ],
)
def test_another_models_template_is_no_fault_of_ollamas(template, why):
    trace = run(json.dumps(["<think>", "Hm.", "</think>", *HERMES]), chat_template=template)
    assert (trace["verdict"], why in trace["summary"]) == ("unchecked", True)


def test_a_broken_go_template_is_refused_in_ollamas_words():
    with pytest.raises(InputError, match=r"Ollama refused the model: .*unexpected EOF"):
        run(json.dumps(HERMES), chat_template="{{ if .Tools }}{{ .ToolCalls }}")


def test_the_hunt_finds_a_cut_that_loses_the_call_and_trace_shows_it():
    text, settings = f"Hello. functools[{json.dumps(TIDE)}]", Settings(engine="ollama")
    *_, report = hunt_source(text, settings, budget=120)
    assert (report.found, report.failed) == (True, False)
    assert run(text, chunking=report.chunking)["verdict"] == "faulty"


def test_an_exported_test_fails_for_its_fault(tmp_path):
    trace = run(write("olmo3", tool_calls=[{"name": "tide", "arguments": {"port": "Málaga"}}]))
    name, text = export(trace, "pytest")
    (tmp_path / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", name]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert "test_streaming and test_whole_text fail" in text
    assert ("2 failed" in said, "M\ufffdlaga" in said, "TESTING ollama 0." in said) == (True,) * 3
