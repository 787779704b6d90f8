import pytest

from playground.engines import registry
from playground.inputs.recordings import make_recording
from playground.model.errors import InputError, MissingParserError
from playground.model.settings import Settings

INVENTORY = {
    "version": "1",
    "tool_parsers": ["granite", "llama3", "pythonic", "hermes", "other"],
    "reasoning_parsers": ["qwen3", "granite"],
}
CALL = '<tool_call>\n{"name": "f", "arguments": {"n": 1}}\n</tool_call>'


def plan(text, format="hermes", engine="vllm", **settings):
    return registry.get(engine).plan(make_recording(text, Settings(format, **settings)), INVENTORY)


def parsers(*args, **settings):
    job = plan(*args, **settings).job
    return job["tool_parser"], job["reasoning_parser"]


def test_the_format_chooses_the_parsers_unless_the_user_does():
    assert parsers(CALL) == ("hermes", "qwen3")
    assert parsers(CALL, "llama3_json", "sglang") == ("llama3", None)
    assert parsers(CALL, tool_parser="other", reasoning_parser="none") == ("other", None)
    assert parsers(CALL, "ernie45", "sglang", tool_parser="other") == ("other", None)


def test_a_release_runs_what_it_has_of_the_formats_parsers_and_says_what_is_missing():
    old = {"version": "0.9", "tool_parsers": ["granite4"], "reasoning_parsers": []}
    vllm = registry.get("vllm@0.9.0")
    job, notes, _, doubt = vllm.plan(make_recording(CALL, Settings("hermes")), old)
    assert (job["tool_parser"], job["reasoning_parser"]) == ("granite4", None)
    assert notes[0] == "vLLM 0.9 has no hermes tool parser, so granite4 ran."
    assert "qwen3 reasoning parser is missing from vLLM 0.9" in notes[1]
    thinking = make_recording(f"<think>Hm.</think>{CALL}", Settings("hermes"))
    assert (doubt, vllm.plan(thinking, old).doubt) == (None, notes[1])
    with pytest.raises(MissingParserError, match=r"vLLM 0\.9 has no parser for kimi_k2"):
        vllm.plan(make_recording(CALL, Settings("kimi_k2")), old)


def test_a_parser_that_takes_all_text_for_reasoning_is_off_unless_asked_for():
    assert parsers("Hi.", "granite") == ("granite", None)
    assert parsers("Hi.", "granite", reasoning_parser="granite") == ("granite", "granite")


@pytest.mark.parametrize(
    ("format", "engine", "settings", "cause"),
    [
        ("hermes", "vllm", {"tool_parser": "hermez"}, "Did you mean hermes.*other, none"),
        ("hermes", "vllm", {"reasoning_parser": "x"}, "no reasoning parser named 'x'.*granite"),
        ("ernie45", "sglang", {}, "SGLang has no parser for ernie45. It has: hermes"),
        ("apertus", "transformers", {}, "no parser for apertus: a call's name is a key"),
        ("hermes", "transformers", {"tool_parser": "hermes"}, "no named parsers"),
    ],
)
def test_what_the_engine_lacks_is_refused(format, engine, settings, cause):
    with pytest.raises(InputError, match=cause):
        plan(CALL, format, engine, **settings)


@pytest.mark.parametrize(
    ("text", "opened", "thinking", "prompt"),
    [
        ("Hm.</think>Hi.", True, "open", "<think>"),
        ("<think>Hm.</think>Hi.", False, "model", ""),
        ("<think></think>Hi.", False, "model", ""),
        ("Hi.", False, "closed", "<think></think>"),
    ],
)
def test_the_prompt_matches_the_output(text, opened, thinking, prompt):
    job = plan(text, starts_in_reasoning=opened).job
    assert (job["thinking"], job["prompt"].replace("\n", "")) == (thinking, prompt)


def test_tools_are_inferred_from_every_call_even_one_that_is_cut_off():
    made = plan("[f(a=1, b=True), f(a='x'), g(c=[1", "pythonic")
    found = {t["function"]["name"]: t["function"]["parameters"] for t in made.job["tools"]}
    a, b = {"type": ["integer", "string"]}, {"type": "boolean"}
    assert found["f"] == {"type": "object", "properties": {"a": a, "b": b}}
    assert found["g"] == {"type": "object", "properties": {}}
    assert made.notes == ("No tools were given, so they were inferred from the output: f, g.",)


def test_output_with_no_call_still_offers_a_tool_so_that_the_parser_runs():
    made = plan("Hi.", "pythonic")
    assert len(made.job["tools"]) == 1
    assert "placeholder" in made.notes[0]


def test_the_end_of_turn_token_is_taken_off_and_every_chunk_stays():
    made = plan("Hello<|endoftext|>", chunking="markers:3")
    assert (made.job["chunks"], made.job["stop"]) == (["Hel", "lo", ""], "<|endoftext|>")
    assert any("<|endoftext|> was taken off" in note for note in made.notes)


@pytest.mark.parametrize(("chunking", "synthetic"), [("chars:4", True), ("markers:1", False)])
def test_a_cut_inside_a_token_is_called_synthetic(chunking, synthetic):
    assert any("synthetic" in note for note in plan(CALL, chunking=chunking).notes) == synthetic
