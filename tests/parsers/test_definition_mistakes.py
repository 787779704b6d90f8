"""A mistake in a definition is refused when it loads, by its path and with the choices."""

import jsonschema
import pytest

from parsers import StreamParser
from parsers.inspection import definition_of, definition_schema

SCHEMA = jsonschema.Draft202012Validator(definition_schema())


def dialect(base="hermes", **keys):
    return {"version": 2, "extends": base, **keys}


def call_opener(marker):
    return dialect("qwen3_coder", calls={"call": {"open": marker}})


def nested(marker, depth):
    return marker if depth == 0 else [nested(marker, depth - 1)]


IN_THE_SHAPE = [
    ({"version": 2}, "'calls' is missing"),
    ({"version": 2, "calls": []}, "'calls' must be an object"),
    ({"version": 2, "calls": {}}, "'calls.syntax' is missing. Choose from: json_in_tags"),
    ({"version": 2, "calls": {"syntax": "json_in_tags"}}, "'calls.call' is missing"),
    (dialect(stop=[]), "'stop' is not a key. Choose from: .*extends.*The nearest is stops"),
    (dialect(stop=None), "'stop' is not a key"),
    (dialect(thinking={"opn": "x"}), "'thinking.opn' is not a key. Choose from: open, close"),
    (dialect(thinking={"open": None}), "'thinking.open' is missing"),
    (dialect(thinking="<think>"), "'thinking' must be an object. Its keys are: open, close"),
    (dialect(calls={"syntax": "xml"}), "'calls.syntax' cannot be 'xml'. Choose from: .*channels"),
    (dialect(calls={"syntax": ["xml"]}), r"'calls.syntax' cannot be \['xml'\]"),
    (dialect(calls={"framing": "newline"}), "'calls.framing' .* The nearest is newlines"),
    (dialect(calls={"line_breaks": 1}), "'calls.line_breaks' must be true or false"),
    (dialect(calls={"keys": {"name": []}}), "'calls.keys.name' must be a list of 1 to 16"),
    (dialect(stops=["a", ""]), r"'stops\[1\]' must be 1 to 128 characters"),
    (dialect(stops=["a"] * 17), "'stops' must be a list of 0 to 16"),
    (dialect(name="a b"), "'name' must be up to 64 letters"),
    (dialect(summary="\x1b[31m"), "'summary' must be one line"),
    (dialect(before_calls="x"), "'before_calls' must be up to 8 newlines and spaces"),
    (dialect(call_ids={"style": "random", "length": True}), "'call_ids.length' .* from 4 to 64"),
    (dialect(engines={"vllm": {"tool_parsers": ["a; b"]}}), r"'engines.vllm.tool_parsers\[0\]'"),
    (call_opener({"regex": "[0-9]{3}"}), "'calls.call.open.regex' .* Choose from: one_of"),
    (call_opener(["<", 3]), r"'calls.call.open\[1\]' must be text, a list, or an object"),
    (call_opener({"one_of": []}), "'calls.call.open.one_of' must be a list of 1 to 32"),
]
IN_THE_MEANING = [
    (dialect("hermez"), "'extends' must name a format.*Choose from: .*hermes"),
    (dialect(rename={"<tool>": "x"}), "'rename' has '<tool>', which hermes lacks.*<tool_call>"),
    (definition_of("hermes") | {"rename": {}}, "'rename' needs 'extends'"),
    (dialect(thinking={"open": "<tool_call>"}), "'calls.call.open' reads the same as 'thinking.o"),
    (dialect("pythonic", starts_in_reasoning=True), "'starts_in_reasoning' needs a 'thinking'"),
    (dialect("harmony", before_calls="\n"), "'before_calls' has no place beside the channels"),
    (dialect(calls={"keys": {"name_is_key": True}}), "'calls.keys.name_is_key' leaves no room"),
    (dialect(calls={"keys": {"id_is_written": True}}), "'calls.keys.id_is_written' needs a key"),
    (dialect(calls={"keys": {"id": ["name"]}}), "'calls.keys' lists 'name' twice"),
    (dialect(thinking={"open": ""}), "'thinking.open' must start with text"),
    (dialect(thinking={"open": {"optional": "a"}}), "'thinking.open' must start with text"),
    (dialect(thinking={"open": "\n<t>"}), "'thinking.open' must start with text"),
    (dialect(thinking={"open": "<\ufdd0>"}), "which the parser reserves"),
    (call_opener("<f={nmae}>"), "'{nmae}', which is no placeholder.*The nearest is name"),
    (call_opener("<f={name:any}>"), "'any', which is no character class. Choose from: tool_name"),
    (call_opener("<f{spaces:word}{name}>"), "gives {spaces} a character class"),
    (call_opener("<f>"), "'calls.call.open' must hold {name}"),
    (call_opener(["<f", {"optional": "{name}"}]), "must hold {name}, outside any optional part"),
    (call_opener("<{name} {name}>"), "holds {name} twice"),
    (call_opener("<{name} {key}>"), "cannot hold {key}. Choose from: name, id"),
    (call_opener(["<{name}", {"followed_by": ">"}]), "'followed_by' only at the end of a header"),
    (call_opener("<{name}a{id}a>"), "can be matched in too many ways"),
    (call_opener("<{blanks}{blanks}{blanks}{name}>"), "can be matched in too many ways"),
    (call_opener(["<", *[{"optional": "a"}] * 12, "a{name}>"]), "in too many ways"),
    (call_opener("<{name}>" + "x" * 600), "over the limit of 32 parts and 512 characters"),
    (call_opener(nested("<{name}>", 5)), "nests deeper than the limit of 4"),
]
IN_THE_JSON = [
    (call_opener(nested("<{name}>", 300)), "nests deeper than 256 levels"),
    (dialect(summary="x" * 100_001), "over the limit of 100,000 characters"),
    (dialect(stops={"a"}), "only JSON values"),
    ("[]", "is a JSON object"),
]


@pytest.mark.parametrize(("definition", "message"), IN_THE_SHAPE + IN_THE_MEANING + IN_THE_JSON)
def test_it_is_refused_before_any_output_is_read(definition, message):
    with pytest.raises(ValueError, match=message):
        StreamParser(definition)


@pytest.mark.parametrize("definition", [definition for definition, _ in IN_THE_SHAPE])
def test_the_schema_refuses_a_wrong_shape_too(definition):
    assert not SCHEMA.is_valid(definition)
