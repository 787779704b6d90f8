"""Tags that are named after their keys, and nest."""

import json
import random

import pytest

from parsers import StreamParser, parse, structural_tag, write
from parsers.formats import get_format
from parsers.readers.steps import MAX_DEPTH
from parsers.writing import tools_for
from tests.parsers.support import MOON, calls, checked, expect, random_chunks, stream, tool

PREFIX = "]<]minimax[>["
STOP = {"type": "object", "properties": {"at": {"type": "string"}, "wait": {"type": "integer"}}}
ROUTE = tool(
    "f",
    stops={"type": "array", "items": {"$ref": "#/properties/stop"}},
    stop={"anyOf": [STOP, {"type": "null"}]},
    pair={"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "number"}},
    flags={"type": "object", "additionalProperties": {"type": "boolean"}},
    cart={"type": "object", "properties": {"item": {"type": "integer"}}},
    note="string",
    any={},
)


def tags(text):
    return text.replace("<", PREFIX + "<")


def call(body):
    return tags(f'<tool_call>\n<invoke name="f">{body}</invoke>\n</tool_call>')


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        (
            "<stops>\n<item><at>7</at>\n<wait>7</wait></item>\n<item></item>\n</stops>",
            {"stops": [{"at": "7", "wait": 7}, {}]},
        ),
        ("<pair><item>1</item><item>1</item></pair>", {"pair": ["1", 1]}),
        ("<pair><port>a</port></pair>", {"pair": ["a"]}),
        ("<flags><invoke>true</invoke></flags>", {"flags": {"invoke": True}}),
        ("<cart><item>3</item></cart>", {"cart": {"item": 3}}),
        ("<stops></stops><flags>\n</flags><note></note>", {"stops": [], "flags": {}, "note": ""}),
        ("<stop>null</stop><pair>[1]</pair>", {"stop": None, "pair": [1]}),
        ("<note> a\n</note>", {"note": " a\n"}),
    ],
)
def test_the_schema_types_every_depth(body, arguments):
    expect(call(body), "minimax_m3", ("f", arguments), tools=[ROUTE], every_split=False)


@pytest.mark.parametrize(
    ("inside", "value"),
    [
        (" 1", " 1"),
        ("<item>1</item><item><item>2</item></item>", ["1", ["2"]]),
        ("<item>1</item><count>2</count>", {"item": "1", "count": "2"}),
        ("<a><item><b>1</b></item></a>", {"a": [{"b": "1"}]}),
    ],
)
def test_with_no_schema_the_keys_give_the_shape_and_values_are_strings(inside, value):
    message = checked(call(f"<any>{inside}</any>"), "minimax_m3", tools=[ROUTE])
    assert calls(message) == [("f", {"any": value})]
    assert {diagnostic.kind for diagnostic in message.diagnostics} == {"no_schema"}


def test_a_nested_string_streams_and_the_open_tags_are_shown():
    parser = StreamParser("minimax_m3", tools=[ROUTE])
    parser.feed(tags('<tool_call><invoke name="f"><stops><item><at>'))
    assert [event.text for event in parser.feed("Bre")] == ["Bre"]
    assert parser.snapshot().withheld_suffix == '"}]}'
    assert parser.snapshot().stack[2:] == tuple(map(tags, ["<stops>", "<item>", "<at>"]))


@pytest.mark.parametrize(
    "body", ["<stop><at>a</wait></stop>", "<stop><at>a</at>", "<stop><at>a", "</note>"]
)
def test_tags_that_do_not_match_cost_only_their_own_call(body):
    text = call(body) + call("").replace('"f"', '"moon"')
    message = checked(text, "minimax_m3", tools=[ROUTE, tool("moon")], every_split=False)
    assert (calls(message), [each.name for each in message.unfinished]) == ([MOON], ["f"])
    assert message.diagnostics[0].kind == "malformed_call"


@pytest.mark.parametrize("body", ["<note>a\n<pair>[]</pair>", "<pair>[]</pair><note>a"])
def test_a_values_missing_closer_is_repaired(body):
    found = "f", {"note": "a", "pair": []}
    expect(call(body), "minimax_m3", found, kinds=["missing_closer"], tools=[ROUTE])


def test_a_stop_inside_an_object_finishes_nothing():
    text = tags('<tool_call><invoke name="f"><stop><at>a</at>')
    expect(text, "minimax_m3", unfinished=["f"], kinds=["cut_off_call"], tools=[ROUTE])


def test_a_repeated_key_is_sent_twice():
    message = parse(call("<stop><at>a</at><at>b</at></stop>"), "minimax_m3", tools=[ROUTE])
    assert message.tool_calls[0].arguments == '{"stop": {"at": "a", "at": "b"}}'
    assert [diagnostic.kind for diagnostic in message.diagnostics] == ["repeated_key"]


def test_nesting_is_limited():
    message = parse(call("<a>" * (MAX_DEPTH + 1)), "minimax_m3")
    assert (message.tool_calls, message.diagnostics[0].kind) == ([], "too_deep")


def test_a_turn_with_no_reasoning_may_start_with_its_closer():
    expect("</mm:think>Yes.", "minimax_m3", content="Yes.")
    expect("Yes.</mm:think>", "minimax_m3", content="Yes.", kinds=["stray_closer"])


def test_other_markers_make_another_such_format():
    arguments = {"open": "[{key:word}:", "close": ":{key:word}]", "item": "li"}
    pair = {"open": "(use {name})", "close": "(done)"}
    syntax = {"syntax": "tags_named_by_key", "call": pair, "arguments": arguments}
    written = [{"name": "f", "arguments": {"pair": ["a", 1]}}]
    text = write({"version": 2, "calls": syntax}, tool_calls=written)
    assert text == "(use f)[pair:[li:a:li][li:1:li]:pair](done)"


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        ({}, "'a' has no type"),
        ({"type": "object"}, "'a' has no \"properties\""),
        ({"type": "array", "minItems": 1}, "'a' has no \"items\""),
        ({"type": "array", "items": {}}, "an entry of 'a' has no type"),
        ({"properties": {"b>": {"type": "null"}}}, "'a' has the key 'b>'"),
    ],
)
def test_a_schema_that_leaves_a_value_open_has_no_grammar(schema, reason):
    with pytest.raises(ValueError, match=f"for the tool 'f'.* the schema of {reason}"):
        structural_tag("minimax_m3", [tool("f", a=schema)])


def random_value(rng, depth):
    size = rng.randrange(3)
    if depth and rng.random() < 0.4:
        return [random_value(rng, depth - 1) for _ in range(size)]
    if depth and rng.random() < 0.6:
        return {key: random_value(rng, depth - 1) for key in rng.sample(["a", "item", "b c"], size)}
    return rng.choice([None, True, 1, -2.5, "1", "", " \n", "null", '</a>"'])


@pytest.mark.parametrize("seed", range(40))
def test_any_value_survives_and_any_damage_keeps_the_rules(seed):
    rng = random.Random(seed)
    written = [{"name": "f", "arguments": {"a": random_value(rng, 4)}}]
    text, tools = (
        write("minimax_m3", tool_calls=written),
        tools_for(written, get_format("minimax_m3")),
    )
    message, _ = stream(random_chunks(text, seed), "minimax_m3", tools=tools)
    assert message.tool_calls[0].arguments == json.dumps(written[0]["arguments"])
    pieces = text.split(PREFIX)
    for offered in (tools, None):
        pieces.insert(rng.randrange(len(pieces)), pieces.pop(rng.randrange(len(pieces))))
        checked(PREFIX.join(pieces), "minimax_m3", tools=offered, every_split=False)
