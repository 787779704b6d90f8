"""Chunkscope's plugin, as vLLM's own serving code uses it. `plugin_matrix.py` has every format."""

import json
import re

import pytest

from parsers.inspection import resolve_format
from tests.engines.plugin_support import answer_of, start_in, written
from tests.engines.vllm_probe import STOP, TYPED

OURS = ("chunkscope_hermes", "chunkscope_hermes")
PORT = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
TOOLS = [
    {"type": "function", "function": {"name": n, "parameters": PORT}} for n in ("tide", "moon")
]
CALL = '<tool_call>{"name": "tide", "arguments": {"port": "Brést"}}</tool_call>'
TIDE = ("tide", '{"port": "Brést"}')
HEADER = "<|im_start|>assistant\n"
EARLIER = f"{HEADER}<think>Old.</think>Yes.{STOP}<|im_start|>user\nSay <think>{STOP}{HEADER}"
HERON = {"version": 2, "name": "heron", "extends": "hermes", "rename": {"<tool_call>": "<act>"}}
ANSWER = {"type": "json_schema", "json_schema": {"name": "a", "schema": PORT}}

usual = pytest.mark.parametrize("release", ["vllm"], indirect=True)
with_tags = pytest.mark.parametrize("release", ["vllm", "vllm@0.26.0"], indirect=True)
every = pytest.mark.parametrize(
    "release", ["vllm", "vllm@0.26.0", "vllm@0.13.0", "vllm@0.8.5"], indirect=True
)


@pytest.fixture(scope="module")
def probes(tmp_path_factory):
    """Each loads two different plugins, and each of those for both of its flags."""
    heron = written("vllm", tmp_path_factory.mktemp("heron"), resolve_format(HERON))
    plain = written("vllm", tmp_path_factory.mktemp("plain"))
    started = {}

    def probe(key):
        if key not in started:
            started[key] = start_in(key, "tests.engines.vllm_probe", heron, plain)
        return started[key]

    yield probe
    for process in started.values():
        process.communicate()


@pytest.fixture
def release(request, probes):
    return lambda *question: answer_of(probes(request.param), question)


def replies(release, *texts, names=OURS, prompt=HEADER, reason="stop", **body):
    """Whole, a token at a time, and several at a time."""
    body = {"tools": TOOLS, **body} if names[0] else body
    for size in (0, 1, 7):
        fields = {key: value for key, value in body.items() if value is not None}
        reply = release("chat", names, texts, {**fields, "stream": size > 0}, prompt, size, reason)
        assert "error" not in reply
        yield reply


def summary(choice):
    calls = [(call["name"], call["arguments"]) for call in choice["calls"]]
    return choice["reasoning"], choice["content"], calls, choice["finish_reason"]


def agreed(release, text, **options):
    whole, *streams = (summary(r["choices"][0]) for r in replies(release, text + STOP, **options))
    assert streams == [whole, whole]
    return whole


@every
@pytest.mark.parametrize(
    ("prompt", "text", "reasoning"),
    [
        (HEADER, "<think>Hm.</think>", "Hm."),
        (HEADER, "", None),
        (EARLIER, "", None),
        (EARLIER + "<think>\n", "Hm.</think>", "Hm."),
        (EARLIER + "<think>\n\n</think>\n\n", "", None),
    ],
)
def test_the_prompt_says_where_reasoning_starts(release, prompt, text, reasoning):
    found = agreed(release, f"{text}Look.{CALL}", prompt=prompt)
    assert found == (reasoning, "Look.", [TIDE], "tool_calls")


@usual
def test_a_turn_that_is_continued(release):
    body = {"continue_final_message": True, "add_generation_prompt": False}
    prompt = f"{EARLIER}<think>{'Hm. ' * 40}"
    assert agreed(release, "So.</think>Yes.", prompt=prompt, **body)[:2] == ("So.", "Yes.")


@every
def test_a_call_inside_thinking(release):
    text = "<think>Hm.<tool_call><function=tide><parameter=port>Brést</parameter></function>"
    found = agreed(release, f"{text}</tool_call>", names=["chunkscope_qwen3_coder"] * 2)
    assert found == ("Hm.", None, [TIDE], "tool_calls")


@every
def test_typed_markers_are_text_and_other_special_tokens_are_dropped(release):
    text = f"<think>Is <{TYPED}/think> it?</think>A<|pad|> <{TYPED}tool_call>.{CALL}"
    assert agreed(release, text) == ("Is </think> it?", "A <tool_call>.", [TIDE], "tool_calls")


@every
def test_the_text_may_run_behind_its_ids(release):
    found = agreed(release, f"<think>Hm.</think>A<|pad|>B{CALL}", stop=["Observation"])
    assert found == ("Hm.", "AB", [TIDE], "tool_calls")


@every
def test_special_markers_reach_the_parser_and_not_the_client(release):
    text, names = f"[TOOL_CALLS]tide[ARGS]{TIDE[1]}", ["chunkscope_mistral"] * 2
    for reply in replies(release, text + STOP, names=names):
        [call] = reply["choices"][0]["calls"]
        assert re.fullmatch("[A-Za-z0-9]{9}", call["id"])
    assert agreed(release, text, names=names, tool_choice="none")[1:3] == ("".join(TIDE), [])


@every
@pytest.mark.parametrize("body", [{"tool_choice": "none"}, {"tools": None}])
def test_with_no_call_wanted_it_stays_in_the_content(release, body):
    assert agreed(release, f"<think>Hm.</think>{CALL}", **body) == ("Hm.", CALL, [], "stop")


@every
def test_parallel_tool_calls(release):
    assert agreed(release, CALL * 2)[2] == [TIDE, TIDE]
    assert agreed(release, CALL * 2, parallel_tool_calls=False)[2] == [TIDE]


@every
def test_each_choice_has_a_parser_of_its_own(release):
    for reply in replies(release, CALL + STOP, f"<think>Hm.</think>No.{STOP}"):
        assert [*map(summary, reply["choices"])] == [
            (None, None, [TIDE], "tool_calls"),
            ("Hm.", "No.", [], "stop"),
        ]


@with_tags
def test_reasoning_may_be_left_out(release):
    found = agreed(release, "Hm.</think>Yes.", prompt="<think>", include_reasoning=False)
    assert found == (None, "Yes.", [], "stop")


@every
@pytest.mark.parametrize("reason", ["length", "stop"])
def test_a_cut_off_call_is_never_completed(release, reason):
    """With `stop` and no stop token, a stop string cut it."""
    names = ["chunkscope_pythonic"] * 2
    whole, *streams = replies(release, "[tide(n=12", names=names, reason=reason)
    assert summary(whole["choices"][0]) == (None, None, [], reason)
    for reply in streams:
        [call] = reply["choices"][0]["calls"]
        assert '{"n": 12'.startswith(call["arguments"])
        assert reply["choices"][0]["finish_reason"] == reason


@every
def test_a_stop_token_ends_a_call_that_lacks_only_its_closer(release):
    assert agreed(release, CALL.removesuffix("</tool_call>"))[2:] == ([TIDE], "tool_calls")


@every
@pytest.mark.parametrize("names", [(OURS[0], "deepseek_r1"), ("hermes", OURS[1])])
def test_beside_a_stock_parser(release, names):
    for reply in replies(release, f"Hm.</think>{CALL}{STOP}", names=names, prompt="<think>"):
        reasoning, _, calls, finish_reason = summary(reply["choices"][0])
        assert (reasoning, calls[0][0], finish_reason) == ("Hm.", "tide", "tool_calls")


@every
def test_each_parser_alone(release):
    text = f"<think>Hm.</think>{CALL}"
    assert agreed(release, text, names=(None, OURS[1])) == ("Hm.", CALL, [], "stop")
    found = agreed(release, text, names=(OURS[0], None))
    assert found == (None, "<think>Hm.</think>", [TIDE], "tool_calls")


@every
def test_a_definition_in_another_plugin(release):
    text = "<think>Hm.</think>" + CALL.replace("<tool_call>", "<act>")
    for names in (["chunkscope_heron"] * 2, ["chunkscope_heron", OURS[1]]):
        assert agreed(release, text, names=names) == ("Hm.", None, [TIDE], "tool_calls")


@every
def test_gpt_oss_is_refused_where_it_is_hard_wired(release, request):
    body = {"stream": True, "tools": [{"function": {"name": "f", "description": ""}}]}
    reply = release("chat", OURS, ["Hi"], body, HEADER, 1, "stop", "gpt_oss")
    if "0.8.5" not in request.node.name:
        assert "its own Harmony code" in reply["error"]
    else:
        assert reply["choices"][0]["content"] == "Hi"


@with_tags
@pytest.mark.parametrize("choice", ["required", {"type": "function", "function": {"name": "tide"}}])
def test_a_forced_call_goes_through_our_tag(release, accepts, choice):
    is_named, typed = choice != "required", CALL.replace("<tool_", f"<{TYPED}tool_")
    found = agreed(release, typed, tool_choice=choice)
    assert found == (None, None, [TIDE], "stop" if is_named else "tool_calls")
    tag = json.loads(next(replies(release, STOP, tool_choice=choice))["grammar"]["structural_tag"])
    assert accepts(tag, CALL)
    assert not accepts(tag, "No.")
    assert accepts(tag, CALL.replace("tide", "moon")) == accepts(tag, CALL * 2) != is_named


@pytest.mark.parametrize("release", ["vllm@0.13.0", "vllm@0.8.5"], indirect=True)
def test_older_releases_force_a_call_as_bare_json(release):
    choice = {"type": "function", "function": {"name": "tide"}}
    found = agreed(release, f"<think>Hm.</think>{TIDE[1]}", tool_choice=choice)
    assert found == ("Hm.", None, [TIDE], "stop")
    assert next(replies(release, '{"port": 12', tool_choice=choice))["choices"][0]["calls"] == []
    array = json.dumps([{"name": "tide", "parameters": {"port": "Brést"}}] * 2, ensure_ascii=False)
    assert agreed(release, array, tool_choice="required")[2:] == ([TIDE, TIDE], "tool_calls")


@usual
@pytest.mark.parametrize(("prompt", "thinking"), [(HEADER, "<think>Hm."), ("<think>", "Hm.")])
def test_the_tag_covers_the_thinking_block(release, accepts, prompt, thinking):
    reply = next(replies(release, STOP, prompt=prompt, tool_choice="required"))
    assert reply["reasoning_ended"]
    assert accepts(json.loads(reply["grammar"]["structural_tag"]), f"{thinking}</think>{CALL}")


@usual
def test_a_strict_tool_is_held_to_its_schema(release, accepts):
    tools = [{"type": "function", "function": {**TOOLS[0]["function"], "strict": True}}]
    tag = json.loads(next(replies(release, STOP, tools=tools))["grammar"]["structural_tag"])
    assert accepts(tag, f"Look.{CALL}")
    assert not accepts(tag, CALL.replace("port", "bay"))
    assert next(replies(release, STOP))["grammar"] is None


@with_tags
def test_a_response_format_survives(release):
    reply = next(replies(release, STOP, prompt="<think></think>", response_format=ANSWER))
    assert reply["grammar"] == {"json": PORT, "structural_tag": None}


@usual
def test_a_response_format_holds_whether_or_not_the_model_thinks(release, accepts):
    reply = next(replies(release, STOP, response_format=ANSWER))
    tag = json.loads(reply["grammar"]["structural_tag"])
    assert reply["reasoning_ended"]
    assert accepts(tag, TIDE[1])
    assert accepts(tag, f"<think>Hm.</think>{TIDE[1]}")
    assert not accepts(tag, "{}")


@usual
@pytest.mark.parametrize(
    ("format", "opener", "closer"),
    [
        ("hermes", "<think>", "</think>"),
        ("granite", "Here is my thought process:", "Here is my response:"),
    ],
)
def test_the_engines_questions_about_ids(release, format, opener, closer):
    def ask(*question):
        return release("ask", f"chunkscope_{format}", *question)

    start = f"{opener}Old.{closer}Yes.{STOP}{HEADER}{opener}Hm."
    assert not ask("is_reasoning_end", start)
    assert ask("is_reasoning_end", f"{start}{closer}Yes.{STOP}")
    assert not ask("is_reasoning_end_streaming", start, ".")
    assert ask("is_reasoning_end_streaming", start + closer, closer)
    assert ask("extract_content_ids", start) == ""
    assert ask("extract_content_ids", f"{start}{closer}Yes.") == "Yes."


@usual
def test_a_call_ends_reasoning_for_the_engine_too(release):
    found = release("ask", "chunkscope_qwen3_coder", "find_reasoning_end", "Hm<tool_call>")
    assert found == [2, True]


@usual
def test_the_responses_route(release, accepts):
    body = {"tools": [{"type": "function", **TOOLS[0]["function"]}], "tool_choice": "required"}
    reply = release("responses", OURS[0], f"Hm.</think>{CALL}{STOP}", body, "<think>")
    assert reply["whole"] == ["Hm.", None, [{"name": "tide", "arguments": TIDE[1]}]]
    assert summary(reply["streamed"])[:3] == ("Hm.", None, [TIDE])
    assert reply["reasoning_tokens"] == len("Hm.")
    assert accepts(json.loads(reply["tag"]), f"Hm.</think>{CALL}")


@with_tags
def test_the_messages_route(release):
    tools = [{"name": "tide", "input_schema": PORT}]
    reply = release("messages", OURS[0], f"Hm.</think>{CALL}{STOP}", tools, "<think>")
    thinking, call = reply["content"]
    assert (thinking["thinking"], call["input"]) == ("Hm.", {"port": "Brést"})
    assert reply["stop_reason"] == "tool_use"
