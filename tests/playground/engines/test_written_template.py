"""The chat template that is written for llama.cpp spells a turn as the format's writer does."""

import json
from contextlib import suppress

import pytest

from parsers import write
from parsers.inspection import all_formats, resolve_format
from playground.engines.llama_cpp.handlers import handler_for
from playground.engines.llama_cpp.template import written_prompt, written_template
from playground.templates.rendering import render
from playground.templates.template import ChatTemplate

VALUES = {
    "text": 'a "b"\n<c> & é\\',
    "days": 3,
    "depth": -1.5,
    "neap": True,
    "note": None,
    "ports": ["Brest", 2, [False]],
    "window": {"to": 9, "from": {"at": "dawn"}},
}
PLAIN = {"name": "tide", "arguments": {"port": "Brest"}}
CALLS = ([], [PLAIN], [PLAIN, {"name": "moon", "arguments": {}}], [{**PLAIN, "arguments": VALUES}])
OWN = {
    "version": 2,
    "name": "mine",
    "extends": "hermes",
    "rename": {"<tool_call>": "<{{it's%}>", "</tool_call>": "<{#\\#}>"},
}
FORMATS = [*all_formats(), resolve_format(json.dumps(OWN))]
QUESTION = {"role": "user", "content": "When?"}


def turns(format):
    for reasoning in (None, "Look it up."):
        for content in (None, "One moment."):
            for calls in CALLS:
                message = {"reasoning": reasoning, "content": content, "tool_calls": calls}
                with suppress(ValueError):
                    yield message, write(format, **message, starts_in_reasoning=False)


@pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)
def test_a_turn_is_rendered_as_it_is_written(format):
    template = ChatTemplate(written_template(format, opens_reasoning=False))
    prompt = render(template, [QUESTION], add_generation_prompt=True)
    end = handler_for(format).end or (*format.stops, "<|end_of_turn|>")[0]
    written = list(turns(format))
    assert len(written) >= 4
    for message, text in written:
        calls = [{"id": str(n), "function": call} for n, call in enumerate(message["tool_calls"])]
        turn = {
            "role": "assistant",
            "reasoning_content": message["reasoning"],
            "content": message["content"],
            "tool_calls": calls,
        }
        assert render(template, [QUESTION, turn]) == prompt + text + end


@pytest.mark.parametrize("name", ["hermes", "harmony", "glm47", "llama3_json"])
@pytest.mark.parametrize("opens", [False, True])
def test_its_prompt_is_known_without_rendering_it(name, opens):
    format = resolve_format(name)
    tools = [{"function": {"name": "tide"}}, {"function": {"name": "moon"}}]
    template = ChatTemplate(written_template(format, opens))
    prompt = render(template, [QUESTION], tools, add_generation_prompt=True)
    assert prompt == written_prompt(format, opens, ["tide", "moon"], "When?")


def test_a_dialect_of_a_format_gets_the_parser_that_llama_cpp_has_for_that():
    dialect = resolve_format(json.dumps({"version": 2, "name": "mine", "extends": "mistral"}))
    assert "[SYSTEM_PROMPT]" in written_template(dialect, opens_reasoning=False)
    assert "[SYSTEM_PROMPT]" not in written_template(FORMATS[-1], opens_reasoning=False)
