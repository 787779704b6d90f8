"""Inference on every built-in format, and on markers and layouts that nobody has seen."""

import json
import random
import re

import pytest

from parsers import format_names, parse
from parsers.inspection import tools_for
from playground.templates.inference import infer
from playground.templates.rendering import render
from playground.templates.template import ChatTemplate
from tests.playground.templates.random_templates import FAMILIES, random_template
from tests.playground.templates.written_templates import respeller, template_for

CALLS = [
    {"name": "book.berth", "arguments": {"quay": 'the "old"\none', "nights": 3, "code": "007"}},
    {"name": "list_ships", "arguments": {}},
]


def check_reads_a_turn(source, thinks):
    """The output is cut from the rendering here, so that nothing rests on inference's own cut."""
    template = ChatTemplate(source)
    result = infer(template)
    assert result["outcome"] == "defined", result["summary"]
    question = {"role": "user", "content": "Any room?"}
    turn = {
        "role": "assistant",
        "reasoning_content": "Ask the port." if thinks else None,
        "content": "One moment.",
        "tool_calls": [{"id": f"id{n}", "function": call} for n, call in enumerate(CALLS)],
    }
    prompt = render(template, [question], add_generation_prompt=True)
    output = render(template, [question, turn]).removeprefix(prompt)
    message = parse(output, result["definition"], tools=tools_for(CALLS))
    read = [{"name": c.name, "arguments": json.loads(c.arguments)} for c in message.tool_calls]
    assert (read, message.diagnostics) == (CALLS, [])
    assert (message.reasoning, message.content) == (turn["reasoning_content"], "One moment.")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", FAMILIES)
def test_a_template_with_random_markers_is_read(family, seed):
    check_reads_a_turn(*random_template(random.Random(f"{family.__name__}{seed}"), family))


def check_survives_damage(rng):
    """Some of what a random template writes is replaced. Any outcome will do, but no exception."""
    source, _ = random_template(rng, rng.choice(FAMILIES))
    written = list(re.finditer(r"\{\{.*?\}\}", source))
    for found in sorted(rng.sample(written, rng.randint(1, 4)), key=lambda each: -each.start()):
        other = rng.choice(["", "", " ", "{{ '{' }}", "]", '"', "x", rng.choice(written)[0]])
        source = source[: found.start()] + other + source[found.end() :]
    result = infer(ChatTemplate(source))
    assert result["outcome"] in ("unproven", "no_calls") or result["conversations"] > 1
    if result["definition"]:
        parse(result["sample"], result["definition"], tools=result["tools"])


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_template_gets_an_answer(seed):
    check_survives_damage(random.Random(seed))


@pytest.mark.slow
@pytest.mark.parametrize("name", format_names())
def test_a_built_in_format_is_named_and_its_dialect_is_derived(name):
    own, dialect = infer(template_for(name)), infer(template_for(name, respeller(name)))
    assert (own["outcome"], own["format"]) == ("built_in", name)
    assert dialect["outcome"] == "defined", dialect["summary"]
