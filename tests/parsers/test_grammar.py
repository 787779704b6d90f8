"""The shape of the grammars, and what they are built from. tests/engines runs them in xgrammar."""

import contextlib
import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field

from parsers import ebnf, structural_tag

SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
TIDE = {"name": "tide", "parameters": SCHEMA}
ANY_OBJECT = {"type": "json_object"}


class Function(BaseModel):
    name: str
    parameters: dict


class Named(BaseModel):
    name: str
    body: dict = Field(alias="schema")


def tags(*args, **options):
    return structural_tag(*args, **options)["format"]["tags"]


def answer_schema(**options):
    (tag,) = tags("cohere_command3", **options)
    return tag["content"]["json_schema"]


def taking(schema):
    return [{"name": "f", "parameters": {"properties": {"x": schema}}}]


@pytest.mark.parametrize(
    ("format", "trigger", "begin", "end"),
    [
        ("hermes", "<tool_call>", "<tool_call>", "</tool_call>"),
        ("cohere_command4", "<|START_ACTION|>", "<|START_ACTION|>", "<|END_ACTION|>"),
        ("mistral", "[TOOL_CALLS]", "[TOOL_CALLS]tide[ARGS]", ""),
        ("llama3_json", "<|python_tag|>", "<|python_tag|>", ""),
        ("internlm", "<|action_start|>", "<|action_start|><|plugin|>", "<|action_end|>"),
        ("phi4_mini_json", "functools[", "functools[", "]"),
        (
            "harmony",
            "<|channel|>commentary to=functions.",
            "<|channel|>commentary to=functions.tide <|constrain|>json<|message|>",
            "",
        ),
    ],
)
def test_markers(format, trigger, begin, end):
    tag = structural_tag(format, [TIDE])
    assert tag["type"] == "structural_tag"
    assert tag["format"]["triggers"] == [trigger]
    assert [(entry["begin"], entry["end"]) for entry in tag["format"]["tags"]] == [(begin, end)]


@pytest.mark.parametrize(
    ("format", "architecture", "blocks"),
    [
        ("cohere_command3", None, "RESPONSE ACTION"),
        ("cohere_command4", None, "RESPONSE TEXT ACTION"),
        ("cohere_command4", "Cohere2ForCausalLM", "RESPONSE ACTION"),
        ("cohere_command4", "Cohere2VisionForConditionalGeneration", "RESPONSE TEXT ACTION"),
        ("cohere_command3", "Cohere2MoeForCausalLM", "RESPONSE TEXT ACTION"),
    ],
)
def test_cohere_wrappers_follow_the_architecture(format, architecture, blocks):
    found = tags(format, [TIDE], response_format=ANY_OBJECT, architecture=architecture)
    expected = [(f"<|START_{block}|>", f"<|END_{block}|>") for block in blocks.split()]
    assert [(tag["begin"], tag["end"]) for tag in found] == expected


@pytest.mark.parametrize(
    "tools",
    [
        json.dumps([TIDE]),
        [{"type": "function", "function": TIDE}],
        [Function(**TIDE)],
        [{"name": 3}, TIDE],
        {"model": "m", "tools": [TIDE]},
    ],
)
def test_every_shape_of_tools(tools):
    assert structural_tag("hermes", tools) == structural_tag("hermes", [TIDE])
    assert ebnf("pythonic", tools) == ebnf("pythonic", [TIDE])


@pytest.mark.parametrize("tools", [None, [], " "])
@pytest.mark.parametrize("response_format", [None, {"type": "text"}])
def test_nothing_to_constrain(tools, response_format):
    assert structural_tag("cohere_command3", tools, response_format=response_format) is None


@pytest.mark.parametrize("spell", [lambda value: value, json.dumps], ids=["data", "text"])
@pytest.mark.parametrize(
    "field",
    [
        SCHEMA,
        {"name": "a", "schema": SCHEMA},
        {"json_schema": SCHEMA},
        {"json_schema": {"name": "a", "schema": SCHEMA}},
    ],
)
def test_every_shape_of_response_format(field, spell):
    given = {"type": "json_schema", "json_schema": spell(field)}
    assert answer_schema(response_format=given) == SCHEMA
    assert answer_schema(response_format=json.dumps(given)) == SCHEMA


def test_a_pydantic_response_format():
    given = {"type": "json_schema", "json_schema": Named(name="a", schema=SCHEMA)}
    assert answer_schema(response_format=given) == SCHEMA


def test_structured_outputs_yield_to_response_format():
    outputs = {"json": json.dumps(SCHEMA)}
    assert answer_schema(structured_outputs={"json": SCHEMA}) == SCHEMA
    assert answer_schema(structured_outputs={"json_object": True}) == {"type": "object"}
    assert answer_schema(structured_outputs=outputs, response_format={"type": "text"}) == SCHEMA
    assert answer_schema(structured_outputs=outputs, response_format=ANY_OBJECT) != SCHEMA


def test_a_tag_in_the_request_is_passed_on():
    own = {"type": "structural_tag", "format": {"type": "any_text"}}
    outputs = {"structural_tag": json.dumps(own)}
    assert structural_tag("hermes", [TIDE], response_format=own) == own
    assert structural_tag("hermes", [TIDE], structured_outputs=outputs) == own


def test_definitions_are_kept_apart_and_the_input_is_untouched():
    def tool(name, kind):
        properties = {"x": {"$ref": "#/$defs/X"}}
        return {"name": name, "parameters": {"properties": properties, "$defs": {"X": kind}}}

    tools = [tool("a", {"type": "string"}), tool("b", {"type": "integer"})]
    before = copy.deepcopy(tools)
    schema = tags("hermes", tools)[0]["content"]["elements"][1]["json_schema"]
    fits = Draft202012Validator(schema).is_valid
    calls = [{"name": name, "arguments": {"x": x}} for name in "ab" for x in ("s", 1)]
    assert list(map(fits, calls)) == [True, False, False, True]
    assert tools == before


@pytest.mark.parametrize(
    ("format", "options", "reason"),
    [
        ("nope", {}, "Unknown format.*hermes"),
        ("pythonic", {"tools": [TIDE]}, "no marker announces them.*EBNF"),
        ("functiongemma", {"tools": [TIDE]}, "not JSON.*<escape>"),
        ("hermes", {"tools": [{}]}, "None of the tools is usable"),
        ("hermes", {"architecture": "Cohere2ForCausalLM"}, "no architecture.*cohere_command3"),
        ("cohere_command3", {"architecture": "Llama"}, "'Llama'.*Cohere2MoeForCausalLM"),
        ("hermes", {"response_format": {"type": "xml"}}, "'xml'.*json_object"),
        ("hermes", {"response_format": "[]"}, "response_format must be a JSON object"),
        ("hermes", {"response_format": {"type": "json_schema"}}, "json_schema is missing"),
        ("hermes", {"structured_outputs": {"json": " "}}, "json is missing or blank"),
        ("hermes", {"structured_outputs": {"json": "{"}}, "Invalid JSON in structured_outputs"),
        ("hermes", {"structured_outputs": {"json": "[1]"}}, "must be a JSON object"),
        ("hermes", {"tools": [{"name": "f", "parameters": {"type": "array"}}]}, '"object"'),
    ],
)
def test_mistakes_are_named(format, options, reason):
    with pytest.raises(ValueError, match=reason):
        structural_tag(format, **options)


@pytest.mark.parametrize(("build", "format"), [(structural_tag, "hermes"), (ebnf, "pythonic")])
@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        ({"$ref": "#/$defs/Gone"}, "'#/\\$defs/Gone' points at nothing"),
        ({"$ref": "other.json"}, "points at nothing"),
        ({"$ref": "#/properties/x"}, "leads back to itself"),
        ({"allOf": [{"$ref": "#/properties/x"}, {}]}, "includes itself"),
        ({"type": "text"}, "'text' is not a type"),
        ({"enum": []}, "no value fits"),
        ({"required": "a"}, '"required" must be a list'),
        ({"minItems": 2, "maxItems": 1}, "minItems"),
        ("string", "where a schema object should"),
    ],
)
def test_a_bad_schema_is_refused_with_its_tool(build, format, schema, reason):
    with pytest.raises(ValueError, match=f"the tool 'f'.*{reason}"):
        build(format, taking(schema))


def test_ebnf_needs_tools_and_python_calls():
    with pytest.raises(ValueError, match="at least one tool"):
        ebnf("pythonic", [])
    with pytest.raises(ValueError, match="pythonic, olmo3, lfm2"):
        ebnf("hermes", [TIDE])


KEYWORDS = st.sampled_from(
    [
        "type",
        "properties",
        "required",
        "items",
        "prefixItems",
        "enum",
        "const",
        "$ref",
        "x",
        "anyOf",
        "oneOf",
        "allOf",
        "additionalProperties",
        "minItems",
        "maxLength",
        "nullable",
    ]
)
JUNK = st.recursive(
    st.sampled_from([None, True, False, 0, 2, "#", "#/properties/x", "x", "object", "array"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner, max_size=3),
    max_leaves=8,
)


@settings(deadline=None, max_examples=300, derandomize=True, database=None)
@given(st.dictionaries(KEYWORDS, JUNK, max_size=3))
def test_any_schema_gives_a_grammar_or_a_value_error(schema):
    with contextlib.suppress(ValueError):
        assert ebnf("pythonic", taking(schema)).startswith("root ::= ")
    with contextlib.suppress(ValueError):
        assert structural_tag("hermes", taking(schema))["type"] == "structural_tag"
