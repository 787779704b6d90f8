"""The grammars that our plugin gives vLLM, its answers about ids, and the other routes."""

import json

import pytest

from tests.engines.vllm_plugin_support import (
    ANSWER,
    CALL,
    HEADER,
    OURS,
    PORT,
    TIDE,
    TOOLS,
    agreed,
    replies,
    summary,
    usual,
    with_tags,
)
from tests.engines.vllm_probe import STOP, TYPED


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
