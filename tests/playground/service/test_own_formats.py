"""A user's own format has a name of its own, and a copy of a built-in one is that format."""

import json
import random

import pytest

from parsers import format_names, write
from parsers.inspection import definition_of, resolve_format
from playground.analysis.reference import has_reference
from playground.engines import registry
from playground.exports import KINDS, export
from playground.inputs.recordings import make_recording
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.parsers.random_definitions import accepted_definition, random_output

HOSTED = [engine for engine in registry.all_engines() if engine.capabilities.interpreter]
INVENTORY = {"version": "1", "tool_parsers": ["hermes", "other"], "reasoning_parsers": []}
TERN = {"version": 2, "name": "tern", "extends": "hermes", "rename": {"</think>": "</t>"}}


def plan_or_refusal(engine, text, format):
    spec = format if isinstance(format, str) else json.dumps(format)
    try:
        return engine.plan(make_recording(text, Settings(spec, raw=True)), INVENTORY)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("name", format_names())
def test_a_printed_definition_runs_on_every_engine_as_its_format_does(name):
    text = write(name, tool_calls=[{"name": "moon", "arguments": {"n": 1}}])
    for engine in HOSTED:
        copy = plan_or_refusal(engine, text, definition_of(name))
        assert copy == plan_or_refusal(engine, text, name)


@pytest.mark.parametrize(
    ("definition", "name", "stored_as"),
    [
        (TERN, "tern", "tern"),
        (
            {"version": 1, "base": "hermes", "markers": {"</think>": "</t>"}},
            "custom_hermes",
            "hermes",
        ),
    ],
)
def test_messages_use_its_name_and_a_trace_carries_it(definition, name, stored_as):
    refusal = plan_or_refusal(registry.get("vllm"), "a", definition)
    assert refusal.startswith(f"vLLM has no parser for {name}.")
    trace = trace_source("a</t>b", Settings(json.dumps(definition)))
    assert (trace["format"], trace["custom_format"]) == (stored_as, definition)
    assert export(trace, "markdown")[1].splitlines()[0].endswith(f": {name}")
    again = trace_source(json.dumps(trace), Settings(reparse=True))
    assert again["result"]["reasoning"] == "a"


def test_the_parsers_that_a_definition_names_are_the_ones_that_serve_it():
    vllm, named = registry.get("vllm"), TERN | {"engines": definition_of("hermes")["engines"]}
    assert plan_or_refusal(vllm, "a", named).job["tool_parser"] == "hermes"

    def is_held_against_ours(definition, parser):
        settings = Settings(json.dumps(definition), tool_parser=parser)
        return has_reference(make_recording("a", settings), vllm)

    assert is_held_against_ours(named, "hermes")
    assert not is_held_against_ours(named, "other")
    assert is_held_against_ours(TERN, "other")


@pytest.mark.parametrize("seed", range(40))
def test_any_definition_is_traced_exported_and_planned_or_refused_in_words(seed):
    rng = random.Random(seed)
    format = accepted_definition(rng)
    text = random_output(rng, format)
    trace = trace_source(text, Settings(json.dumps(format.definition), raw=True))
    assert resolve_format(trace["custom_format"]).name == format.name
    assert all(export(trace, kind)[1] for kind in KINDS)
    made = plan_or_refusal(registry.get("transformers"), text, format.definition)
    assert (
        f"no parser for {format.name}: " in made if isinstance(made, str) else made.job["template"]
    )


def test_transformers_gets_a_template_for_a_header_with_an_id():
    calls = {**definition_of("qwen3_coder")["calls"]}
    calls["call"] = {"open": "<use {name} id={id}>", "close": "</use>"}
    made = plan_or_refusal(registry.get("transformers"), "a", {"version": 2, "calls": calls})
    assert "id=" in made.job["template"]["fields"]["tool_calls"]["open_pattern"]
