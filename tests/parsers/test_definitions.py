"""Version 2 definitions: the built-in ones, dialects of them, and formats written from nothing."""

import json
from pathlib import Path

import jsonschema
import pytest

import parsers
from parsers import ebnf, format_names, parse, structural_tag, write
from parsers.definition.checking import check
from parsers.formats.built_in import with_base
from parsers.inspection import (
    definition_of,
    definition_schema,
    definition_text,
    diagram,
    get_format,
    resolve_format,
)
from tests.parsers.samples import SAMPLES
from tests.parsers.support import MOON, TIDE, TOOLS, checked, expect

FILES = sorted((Path(parsers.__file__).parent / "formats").glob("*.json"))
SCHEMA = jsonschema.Draft202012Validator(definition_schema())
CALLS = [{"name": name, "arguments": arguments} for name, arguments in (TIDE, MOON)]

every_format = pytest.mark.parametrize("name", format_names())


def dialect(base="hermes", **keys):
    return {"version": 2, "extends": base, **keys}


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_built_in_file_passes_the_checks_that_a_users_does(path):
    stored = json.loads(path.read_text("utf-8"))
    assert (stored["version"], stored["name"]) == (2, path.stem)
    check(with_base(stored))
    SCHEMA.validate(stored)
    SCHEMA.validate(definition_of(path.stem))
    format = get_format(path.stem)
    targets = {edge.to for state in format.states for edge in (*state.edges, *state.otherwise)}
    assert targets | {state.broken for state in format.states} <= format.by_name.keys()


def test_every_format_is_a_file():
    assert [path.stem for path in FILES] == sorted(format_names())


def test_the_schema_is_a_schema():
    SCHEMA.check_schema(definition_schema())


@every_format
@pytest.mark.parametrize("renamed", [False, True])
def test_a_printed_definition_is_the_format(name, renamed):
    own = "tern" if renamed else name
    printed = definition_text(definition_of(name) | {"name": own})
    assert resolve_format(printed).name == own
    assert diagram(resolve_format(printed)) == diagram(get_format(name))
    for cut in range(0, len(SAMPLES[name]) + 7, 7):
        text = SAMPLES[name][:cut]
        assert parse(text, printed, id_seed=0) == parse(text, name, id_seed=0)
    for function, options in [
        (write, {"reasoning": "Hm.", "content": "Checking.", "tool_calls": CALLS}),
        (write, {"tool_calls": CALLS}),
        (structural_tag, {"tools": TOOLS}),
        (structural_tag, {"tools": TOOLS, "response_format": {"type": "json_object"}}),
        (ebnf, {"tools": TOOLS}),
    ]:
        theirs, ours = outcome(function, printed, **options), outcome(function, name, **options)
        assert theirs == ours or theirs == ours.replace(name, own, 1)


@every_format
@pytest.mark.slow
def test_any_formats_markers_can_all_be_renamed(name):
    old = [marker for marker in get_format(name).markers if marker.startswith(("<", "["))]
    format = dialect(name, rename={marker: f"«{n}{{name}}(.*)»" for n, marker in enumerate(old)})
    text = write(format, content="Checking.", tool_calls=CALLS)
    assert not any(marker in text for marker in old)
    expect(text, format, TIDE, MOON, content="Checking.", tools=TOOLS, every_split=False)


def test_a_dialect_merges_sections_and_null_takes_a_key_away():
    format = dialect(thinking=None, calls={"call": {"close": "<end>"}, "keys": {"name": ["fn"]}})
    text = '<think><tool_call>{"fn": "moon", "arguments": {}}<end>'
    expect(text, format, MOON, content="<think>")


def test_another_syntax_starts_afresh():
    format = dialect(calls={"syntax": "json_after_marker", "marker": "@call"})
    expect('<think>a</think>@call {"name": "moon"}', format, MOON, reasoning="a")


def test_a_marker_is_never_a_pattern():
    format = dialect(calls={"call": {"open": "[0-9]{3}"}})
    expect('123[0-9]{3}{"name": "moon"}</tool_call>', format, MOON, content="123")


def test_a_header_can_carry_the_calls_id():
    calls = {"syntax": "header_then_object", "call": {"open": "<c>", "close": "</c>"}}
    format = {"version": 2, "calls": calls | {"header": "{name:word}#{id:word};"}}
    text = write(format, tool_calls=[{"name": "moon", "id": "m1"}])
    assert text == "<c>moon#m1;{}</c>"
    assert checked(text, format).tool_calls[0].id == "m1"


@pytest.mark.parametrize(
    ("definition", "name"),
    [
        (dialect(name="tern"), "tern"),
        (dialect(), "custom_hermes"),
        (dialect(name="qwen3_xml"), "custom_qwen3_xml"),
        (definition_of("hermes") | {"stops": ["<eos>"]}, "custom_hermes"),
        ({"version": 2, "calls": definition_of("hermes")["calls"]}, "custom"),
        ({"version": 1, "base": "qwen"}, "custom_hermes"),
    ],
)
def test_a_users_format_has_a_name_of_its_own_and_no_engines_parser(definition, name):
    format = resolve_format(definition)
    assert (format.name, format.parsers_in("vllm").tool_parsers) == (name, ())
    assert format.name_in_trace == (name if definition["version"] == 2 else "hermes")


def test_a_definition_can_name_an_engines_parsers():
    format = resolve_format(dialect(engines={"vllm": {"tool_parsers": ["tern"]}}))
    assert format.parsers_in("vllm") == (("tern",), None)
