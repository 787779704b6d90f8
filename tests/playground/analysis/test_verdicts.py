"""Whose fault a finding is, and what that makes of the engine."""

import json

import pytest

from playground.analysis.verdict import summary_of
from playground.inputs.forms.events import ServerEvent
from playground.live.follower import Follower
from playground.model.settings import Settings
from playground.service.runs import parse_source, trace_source
from playground.service.verdicts import verdicts
from tests.frozen.surface import sample
from tests.playground.analysis.scripted import call, first, scripted, with_findings

SCHEMA = {"properties": {"n": {"type": "number"}}, "required": ["n"]}
TOOLS = json.dumps([{"name": "f", "parameters": SCHEMA}])
OPEN, CLOSE = '<tool_call>{"name": "f", "arguments": ', "}</tool_call>"
CALL = OPEN + '{"n": 1}' + CLOSE
CUT = OPEN + '{"n": "a'
NO_OPENER = "<function=f>\n<parameter=n>\n1\n</parameter>\n</function>"


def judged(trace):
    return trace["verdict"], {finding["kind"]: finding["cause"] for finding in trace["findings"]}


def failing(text, kind, **settings):
    trace = scripted((text, None), ends=None, **settings)
    trace["failure"] = {"kind": kind, "message": "It stopped.", "step": 0}
    return with_findings(trace)


@pytest.mark.parametrize(
    ("text", "format", "verdict", "causes"),
    [
        (CALL, "hermes", "sound", {}),
        (OPEN + "{}" + CLOSE, "hermes", "sound", {"schema_violation": "model"}),
        (CUT, "hermes", "sound", {"cut_off_call": "model"}),
        (NO_OPENER, "qwen3_coder", "sound", {"missing_opener": "model"}),
        (
            "call:f{n:1}",
            "gemma4",
            "unchecked",
            {"stripped_markers": "setup", "call_as_content": "setup"},
        ),
    ],
)
def test_our_parser_is_never_blamed_for_the_output(text, format, verdict, causes):
    trace = trace_source(text, Settings(format, TOOLS))
    assert judged(trace) == (verdict, causes)
    if causes:
        leading = trace["findings"][trace["leading_finding"]]
        assert trace["summary"].endswith(f"is at fault. {leading['message']} {leading['remedy']}")
    else:
        assert (trace["summary"], trace["leading_finding"]) == ("Nothing went wrong.", None)


def test_an_id_that_the_model_wrote_twice_is_its_fault():
    one = '<|tool_call_begin|>functions.f:0<|tool_call_argument_begin|>{"n": 1}<|tool_call_end|>'
    text = f"<|tool_calls_section_begin|>{one}{one}<|tool_calls_section_end|>"
    trace = trace_source(text, Settings("kimi_k2", TOOLS))
    assert judged(trace) == ("sound", {"repeated_id": "model"})


def test_a_finding_is_at_the_step_that_reported_it_or_else_read_its_start():
    cut = trace_source(json.dumps(["Hi ", OPEN, '{"n": "a']), Settings("hermes"))
    fenced = ["One", " moment.\n", '```json\n{"name": "f", ', '"arguments": {}}\n```']
    as_content = trace_source(json.dumps(fenced), Settings("hermes"))
    assert [each["step"] for each in cut["findings"] + as_content["findings"]] == [3, 2]


def test_no_tools_is_a_note_and_stays_sound():
    trace = trace_source(f"<tool_call>\n{NO_OPENER}\n</tool_call>", Settings("qwen3_coder"))
    assert judged(trace) == ("sound", {})
    assert any("No tools were given" in note for note in trace["notes"])


def test_a_schema_violation_is_the_engines_only_if_it_changed_the_value():
    exact = scripted((OPEN + "{}" + CLOSE, first("{}")), tools=TOOLS)
    assert judged(with_findings(exact)) == ("sound", {"schema_violation": "model"})
    changed = with_findings(scripted((CALL, first('{"n": "1"}')), tools=TOOLS))
    causes = {"unexpected_result": "parser", "schema_violation": "parser"}
    assert judged(changed) == ("faulty", causes)
    assert changed["summary"].startswith("vLLM is at fault.")


def test_streaming_the_start_of_a_cut_off_call_is_sound():
    options = {"ends": "length", "finish_reason": "length", "whole": {"tool_calls": []}}
    verdict, causes = judged(with_findings(scripted((CUT, first('{"n": "a')), **options)))
    assert (verdict, set(causes.values())) == ("sound", {"model"})


def test_completing_a_cut_off_call_is_faulty_unless_only_its_closer_was_cut():
    def verdict(text, arguments):
        trace = scripted((text, first(arguments)), ends="length", finish_reason="length")
        return with_findings(trace)["verdict"]

    assert verdict(CUT, '{"n": "a"}') == "faulty"
    assert verdict(CALL.removesuffix("</tool_call>"), '{"n": 1}') == "unchecked"


def test_an_engine_need_not_repair_as_we_do():
    trace = scripted((NO_OPENER, {"content": NO_OPENER}), ends="stop", format="qwen3_coder")
    verdict, causes = judged(with_findings(trace))
    assert (verdict, set(causes.values())) == ("unchecked", {"model"})
    assert {"missing_opener", "input_lost"} <= set(causes)
    assert "what vLLM did is not judged" in trace["summary"]


def test_later_damage_does_not_excuse_a_wrong_value():
    steps = (CALL, first('{"n": 2}')), (CUT, first('{"n": "a', index=1))
    trace = with_findings(scripted(*steps, ends="length", finish_reason="length"))
    assert (trace["verdict"], judged(trace)[1]["unexpected_result"]) == ("faulty", "parser")


@pytest.mark.parametrize(
    ("text", "kind", "verdict", "cause"),
    [
        (CALL, "exception", "faulty", "parser"),
        (CALL, "timeout", "faulty", "parser"),
        (CALL, "crash", "failed", "parser"),
        (CUT, "exception", "unchecked", "model"),
    ],
)
def test_a_failure(text, kind, verdict, cause):
    trace = failing(text, kind)
    assert (trace["verdict"], judged(trace)[1][kind]) == (verdict, cause)


def test_a_foreign_parser_that_misses_the_calls_is_the_set_ups_fault():
    trace = scripted((CALL, {"content": CALL}), ends="stop")
    trace["engine"]["tool_parser"] = "step3"
    assert judged(with_findings(trace)) == ("unchecked", {"wrong_parser": "setup"})
    assert "Use vLLM's hermes tool parser." in trace["summary"]


@pytest.mark.parametrize(
    ("extra", "causes"),
    [
        ({"stripped": ["<tool_call>"]}, {"stripped_markers": "setup"}),
        ({"call_rules": ["not_json"]}, {"tool_choice_mismatch": "setup"}),
        (
            {"call_rules": ["calls_dropped"], "stripped": ["<tool_call>"]},
            {"tool_choice_mismatch": "setup"},
        ),
        ({"stand_in": "It is a stand-in."}, {"input_lost": "setup"}),
    ],
)
def test_the_request_or_a_stand_in_leaves_the_engine_unchecked(extra, causes):
    trace = scripted((CALL, None), ends="stop") | extra
    assert judged(with_findings(trace)) == ("unchecked", causes)


def test_a_call_that_is_held_back_gets_a_note():
    pieces = [OPEN, '{"s": "a', "b", "c", '"}' + CLOSE]
    held = [None, None, None, None, first('{"s": "abc"}')]
    streamed = [first(""), call('{"s": "a'), call("b"), call("c"), call('"}')]
    for deltas, is_noted in (held, True), (streamed, False):
        trace = with_findings(scripted(*zip(pieces, deltas, strict=True)))
        assert judged(trace) == ("sound", {})
        assert any("holds the whole" in note for note in trace["notes"]) == is_noted


def test_a_verdict_has_every_finding_in_its_summary():
    ours = next(verdicts(OPEN + "{}" + CLOSE + CUT, Settings("hermes", TOOLS)))
    assert (ours["verdict"], len(ours["findings"])) == ("sound", 2)
    assert all(finding["message"] in ours["summary"] for finding in ours["findings"])


def test_a_saved_trace_is_judged_afresh_on_each_engine():
    ours = next(verdicts(json.dumps(sample("trace-v1-vllm.json")), Settings()))
    assert (ours["engine"], ours["verdict"]) == ("builtin", "sound")


def test_a_trace_with_no_verdict_is_not_called_sound():
    assert "without a verdict" in summary_of(sample("trace-v1-builtin.json"))


def test_a_growing_stream_is_diagnosed_but_not_for_being_unfinished():
    follower = Follower(Settings("qwen3_coder", TOOLS))
    follower.add(ServerEvent(NO_OPENER[:-20]))
    findings = follower.maybe_update()["trace"]["findings"]
    assert [(each["kind"], each["cause"]) for each in findings] == [("missing_opener", "model")]


@pytest.mark.parametrize(
    ("text", "format"),
    [
        (CUT, "hermes"),
        (NO_OPENER, "qwen3_coder"),
        (CALL + "</invoke>", "hermes"),
        (f"<think>\nHm.\n{CALL}\n</think>\n", "hermes"),
        (CALL + '\n```json\n{"name": "f", "arguments": {"n": 2}}\n```', "hermes"),
        ('{"name": "f", "arguments": {"n": 1}}', "auto"),
        ("call:f{n:1}", "gemma4"),
    ],
)
def test_parse_leads_with_the_same_summary_and_repeats_it_in_no_hint(text, format):
    summary = trace_source(text, Settings(format, TOOLS))["summary"]
    lead, *others = parse_source(text, Settings(format, TOOLS))[1]
    assert lead == summary
    assert not [note for note in others if note in summary]
