"""Special tokens that are stripped before a parser sees them."""

import json
from pathlib import Path

import pytest

from parsers.inspection import all_formats, get_format
from playground.cli import main
from playground.exports import export
from playground.inputs.cases import read_case
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings
from playground.model.stripping import Stripping, skippable_tokens
from playground.model.trace import chunks_of
from playground.service.runs import parse_source, trace_source
from tests.parsers.samples import SAMPLES

CALL = "Hi.<|tool_call_start|>[moon()]<|tool_call_end|>"
MARKERS = ["<|tool_call_start|>", "<|tool_call_end|>"]
SKIP = Settings("lfm2", skip_special_tokens=True)


def test_a_cut_inside_a_token_leaves_none_of_it():
    stripping = Stripping("a<x><y>b<x>", ["<x>", "<y>", "<z>"])
    assert (stripping.kept, stripping.tokens) == ("ab", ("<x>", "<y>"))
    assert stripping.chunks(["a<", "x><", "y>b<x", ">"]) == ["a", "", "b", ""]
    assert [stripping.in_whole(*part) for part in [(0, 1), (1, 2), (0, 2)]] == [
        (0, 1),
        (7, 8),
        (0, 8),
    ]


def test_only_known_special_tokens_go_unless_skipping_is_forced_and_none_is_known():
    hermes, lfm2 = get_format("hermes"), get_format("lfm2")
    assert skippable_tokens(hermes, None) == hermes.stops
    assert skippable_tokens(hermes, True) == hermes.tokens
    assert skippable_tokens(lfm2, None) == skippable_tokens(lfm2, True)
    assert "<think>" not in skippable_tokens(lfm2, True)
    assert skippable_tokens(lfm2, False) == ()


def test_the_formats_whose_markers_are_known_to_be_special():
    known = [format for format in all_formats() if format.special_tokens]
    assert {format.name for format in known} == {
        "harmony",
        "lfm2",
        "internlm",
        "mistral",
        "gemma4",
        "muse",
        "inkling",
    }
    assert all(set(format.special_tokens) <= set(format.tokens) for format in known)


def test_the_built_in_engine_skips_only_when_it_is_told_to():
    kept, skipped = trace_source(CALL, Settings("lfm2")), trace_source(CALL, SKIP)
    assert ("stripped" in kept, len(kept["message"]["tool_calls"])) == (False, 1)
    assert (skipped["text"], skipped["stripped"]) == (CALL, MARKERS)
    assert skipped["message"]["content"] == parse_source(CALL, SKIP)[0]["content"] == "Hi.[moon()]"
    assert skipped["spans"] == [[3, "content"], [22, "dropped"], [30, "content"], [47, "dropped"]]
    assert any(note.endswith(" ".join(MARKERS)) for note in skipped["notes"])


@pytest.mark.parametrize("chunking", ["whole", "chars:3"])
@pytest.mark.parametrize("format", SAMPLES)
def test_offsets_are_those_of_the_whole_text(format, chunking):
    text = SAMPLES[format]
    settings = Settings(format, raw=True, chunking=chunking, skip_special_tokens=True)
    trace = trace_source(text, settings)
    assert chunks_of(trace) == make_recording(text, settings).chunks()
    ends = [end for end, _ in trace["spans"]]
    assert ends == sorted(set(ends))
    assert ends[-1] == len(text)
    fates = dict(trace["spans"])
    for _, end in Stripping(text, trace.get("stripped", ())).ranges:
        assert fates[end] == "dropped"
    assert all((step.get("held_from") or 0) <= step["end"] for step in trace["steps"])


def test_a_saved_trace_and_a_case_keep_the_choice():
    trace = trace_source(CALL, SKIP)
    assert trace_source(json.dumps(trace), Settings(reparse=True))["stripped"] == MARKERS
    assert "stripped" not in trace_source(json.dumps(trace), Settings(skip_special_tokens=False))
    assert read_case(export(trace, "case")[1], Settings()).settings.skip_special_tokens is True


def test_a_trace_that_lacks_the_setting_keeps_its_markers():
    stored = (Path(__file__).parents[2] / "frozen/trace-v1-vllm.json").read_text("utf-8")
    assert make_recording(stored, Settings()).skip_special_tokens is False


def test_the_command_line_has_the_switch(tmp_path, capsys):
    (tmp_path / "out.txt").write_text(CALL)
    main(["trace", str(tmp_path / "out.txt"), "--skip-special-tokens", "--json"])
    assert json.loads(capsys.readouterr().out)["stripped"] == MARKERS


def test_token_ids_stay_with_a_saved_trace_that_is_run_again():
    trace = trace_source('["a", "b"]', Settings())
    trace["steps"][1]["token_ids"] = [7]
    again = trace_source(json.dumps(trace), Settings(reparse=True))
    assert [step.get("token_ids") for step in again["steps"]] == [None, [7], None]
