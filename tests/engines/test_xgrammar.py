"""The real xgrammar compiles our grammars, takes what our writer writes, and rejects the rest."""

import json

import pytest

from parsers import ebnf, parse, structural_tag, write
from parsers.formats import all_formats, get_format


def obj(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


STRING, INTEGER, ITEM = {"type": "string"}, {"type": "integer"}, {"$ref": "#/$defs/Item"}
TREE = obj(["label"], kids={"type": "array", "items": ITEM}, label=STRING)
TOOLS = [
    {"name": "get-tide", "parameters": obj(["port"], days=INTEGER, port=STRING)},
    {"name": "tool", "parameters": {**obj(["item"], item=ITEM), "$defs": {"Item": TREE}}},
    {"name": "3d", "parameters": {**obj(["item"], item=ITEM), "$defs": {"Item": INTEGER}}},
    {"name": "root", "parameters": obj(["n"], n=INTEGER, next={"$ref": "#"})},
    {"name": "moon", "parameters": obj()},
    {"name": "free"},
]
GOOD = [
    ("get-tide", {"days": 2, "port": "Brest"}),
    ("get-tide", {"port": 'L\'Île "Vierge" 🌊'}),
    ("tool", {"item": {"kids": [{"kids": [], "label": "b"}, {"label": "c"}], "label": "a"}}),
    ("3d", {"item": -3}),
    ("root", {"n": 1, "next": {"n": 2, "next": {"n": 3}}}),
    ("moon", {}),
    ("free", {}),
    ("free", {"anything": [1.5, None, True]}),
]
BAD = [
    ("get-tide", {}),
    ("get-tide", {"days": 2}),
    ("get-tide", {"days": "two", "port": "Brest"}),
    ("get-tide", {"port": "Brest", "unknown": 1}),
    ("tool", {"item": 3}),
    ("tool", {"item": {"kids": [{"kids": []}], "label": "a"}}),
    ("3d", {"item": {"label": "a"}}),
    ("root", {"n": 1, "next": {"n": "x"}}),
    ("moon", {"phase": 1}),
    ("sun", {}),
    ("get-tid", {"port": "Brest"}),
]

PYTHON = [f.name for f in all_formats() if f.spelling.dialect.python]
NO_STYLE = ("gigachat35", "step3", "xing4_0", "k2_horizon", "minicpm5", "muse", "beam")
TAGGED = [
    f.name for f in all_formats() if f.name not in ("pythonic", "functiongemma", "ergo", *NO_STYLE)
]
JSON = [
    f.name
    for f in map(get_format, TAGGED)
    if not (f.spelling.argument or f.spelling.dialect.token or f.spelling.dialect.python)
]
ARRAYS = [f.name for f in all_formats() if f.spelling.array]
ANSWER = {"type": "json_schema", "json_schema": {"name": "a", "schema": obj(["m"], m=INTEGER)}}


def written(format, *calls, **message):
    tool_calls = [{"name": name, "arguments": arguments} for name, arguments in calls]
    return write(format, tool_calls=tool_calls, starts_in_reasoning=False, **message)


@pytest.fixture(
    params=[(structural_tag, name) for name in TAGGED] + [(ebnf, name) for name in PYTHON],
    ids=lambda param: f"{param[0].__name__}-{param[1]}",
)
def grammar(request):
    build, format = request.param
    return format, build(format, TOOLS)


def test_written_calls_are_accepted(accepts, grammar):
    format, rules = grammar
    # Nested tags need every key, so there a tool that describes no arguments takes none.
    good = GOOD[:-1] if get_format(format).spelling.item else GOOD
    assert [call for call in GOOD if accepts(rules, written(format, call))] == good
    assert accepts(rules, written(format, *good))


def test_nested_tags_go_without_the_keywords_that_xgrammar_refuses(accepts):
    day = STRING | {"pattern": "^2", "format": "date", "minLength": 10}
    schema = obj(days={"type": "array", "items": day}) | {"additionalProperties": True}
    tag = structural_tag("minimax_m3", [{"name": "f", "parameters": schema}])
    assert accepts(tag, written("minimax_m3", ("f", {"days": ["soon"]})))
    assert not accepts(tag, written("minimax_m3", ("f", {"days": "soon"})))


def test_calls_that_break_the_schema_are_rejected(accepts, grammar):
    format, rules = grammar
    assert [call for call in BAD if accepts(rules, written(format, call))] == []
    assert [call for call in BAD if accepts(rules, written(format, GOOD[0], call))] == []


@pytest.mark.parametrize("format", TAGGED)
def test_reasoning_and_content_are_free(accepts, format):
    tag = structural_tag(format, TOOLS)
    reasoning = "Need both." if get_format(format).thinking else None
    message = {"reasoning": reasoning, "content": "See functools [1]."}
    assert accepts(tag, written(format, **message))
    assert accepts(tag, written(format, GOOD[0], **message))


@pytest.mark.parametrize("format", JSON)
@pytest.mark.parametrize("blank", ["", " ", "\n\t", " \r\n  "])
def test_any_json_whitespace_is_accepted_and_parses(accepts, format, blank):
    text = written(format, GOOD[2], GOOD[5])
    for mark in (", ", ": ", "{", "}"):
        text = text.replace(mark, blank + mark.strip() + blank)
    assert accepts(structural_tag(format, TOOLS), text)
    calls = parse(text, format, starts_in_reasoning=False).tool_calls
    assert [(call.name, json.loads(call.arguments)) for call in calls] == [GOOD[2], GOOD[5]]


@pytest.mark.parametrize("format", ARRAYS)
@pytest.mark.parametrize("body", ["[{}]", "[]", "[1]"])
def test_an_array_needs_real_calls(accepts, format, body):
    text = written(format, GOOD[0])
    text = text[: text.index("[")] + body + text[text.rindex("]") + 1 :]
    assert not accepts(structural_tag(format, TOOLS), text)


@pytest.mark.parametrize(
    ("entry", "fits"),
    [
        ({"tool_call_id": "12", "tool_name": "moon", "parameters": {}}, True),
        ({"tool_call_id": "a", "tool_name": "moon", "parameters": {}}, False),
        ({"tool_name": "moon", "parameters": {}}, False),
        ({"tool_call_id": "0", "parameters": {}}, False),
        ({"tool_call_id": "0", "tool_name": "moon"}, False),
        ({"tool_call_id": "0", "tool_name": "free", "parameters": 1}, False),
    ],
)
def test_a_cohere_call_needs_all_three_keys(accepts, entry, fits):
    text = f"<|START_ACTION|>\n{json.dumps([entry], indent=2)}\n<|END_ACTION|>"
    assert accepts(structural_tag("cohere_command3", TOOLS), text) is fits


@pytest.mark.parametrize("format", TAGGED)
def test_a_turn_is_the_requested_answer_or_calls(accepts, format):
    tag = structural_tag(format, TOOLS, response_format=ANSWER)
    reasoning = "Hm." if get_format(format).thinking else None
    assert accepts(tag, written(format, content='{"m": 6}'))
    assert accepts(tag, written(format, content='{"m": 6}', reasoning=reasoning))
    assert not accepts(tag, written(format, content='{"m": "six"}'))
    assert not accepts(tag, written(format, content="Six."))
    assert accepts(tag, written(format, *GOOD[:2], reasoning=reasoning))
    assert not accepts(tag, written(format, BAD[0]))


@pytest.mark.parametrize(
    ("base", "markers"),
    [
        ("hermes", {"<tool_call>": '<a "b"\\>', "</tool_call>": "</(.*)>"}),
        ("cohere_command4", {"<|START_ACTION|>": "<do>", "<|START_TEXT|>": "<say>"}),
        ("kimi_k2", {"<|tool_call_begin|>": "«call»"}),
        ("lfm2", {"<|tool_call_start|>": '<"calls">'}),
        ("qwen3_coder", {"<tool_call>": "<do>"}),
    ],
)
def test_a_format_of_ones_own(accepts, base, markers):
    format = {"version": 1, "base": base, "markers": markers}
    tag = structural_tag(format, TOOLS, response_format=ANSWER)
    assert accepts(tag, written(format, *GOOD))
    assert not accepts(tag, written(format, BAD[0]))
    assert not accepts(tag, written(format, content="Six."))


AWKWARD = "a\" | [^x]* \\ 'é\n# ::="
SCHEMAS = {
    "enum": ({"enum": [AWKWARD, 2, None, True]}, [AWKWARD, 2, None, True], ["a", 3, False]),
    "const": ({"const": {"a": [1, []]}}, [{"a": [1, []]}], [{"a": [1]}, {}]),
    "key": (obj([AWKWARD], **{AWKWARD: INTEGER}), [{AWKWARD: 1}], [{"a": 1}]),
    "string": (STRING, ["", AWKWARD, "\t\x01\u2028"], [1, None]),
    "length": ({**STRING, "minLength": 1, "maxLength": 2}, ["a", "ab"], ["", "abc"]),
    "number": ({"type": "float"}, [0, -1.5, 1e20, 1e-7], ["1", True]),
    "types": ({"type": ["boolean", "null"]}, [True, False, None], [0]),
    "nullable": ({**INTEGER, "nullable": True}, [1, None], ["a"]),
    "count": (
        {"type": "array", "items": INTEGER, "minItems": 1, "maxItems": 2},
        [[1], [1, 2]],
        [[], [1, 2, 3], ["a"]],
    ),
    "single": ({"type": "array", "maxItems": 1}, [[], ["a"]], [[1, 2]]),
    "any list": ({"type": "array", "description": "d", "uniqueItems": True}, [[], [1, "a"]], [1]),
    "any dict": ({"type": "object", "description": "d", "default": {}}, [{}, {"a": [1]}], [1]),
    "noted dict": ({"type": ["object", "null"], "x-note": 1}, [{"a": 1}, None], [1]),
    "anything": ({"description": "d"}, [1, "a", [1], {"a": 1}, None], []),
    "untyped": ({"properties": {"a": INTEGER}, "required": ["a"]}, [{"a": 1}], [{}]),
    "tuple": ({"type": "array", "prefixItems": [STRING, INTEGER]}, [["a", 1]], [[1, "a"]]),
    "map": ({"type": "object", "additionalProperties": INTEGER}, [{}, {"a": 1}], [{"a": "b"}]),
    "optional": (
        obj(a=INTEGER, b=INTEGER, c=INTEGER),
        [{}, {"b": 1}, {"a": 1, "c": 1}, {"a": 1, "b": 1, "c": 1}],
        [{"d": 1}],
    ),
    "undeclared": ({"type": "object", "required": ["a"]}, [{"a": [1]}], [{}]),
    "allOf": (
        {"allOf": [obj(["a"], a=INTEGER), obj(["b"], b=STRING)]},
        [{"a": 1, "b": "c"}],
        [{"a": 1}, {"b": "c"}],
    ),
    "oneOf": (
        {**obj(a=INTEGER, b=INTEGER), "oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
        [{"a": 1}, {"b": 1}],
        [{}, {"a": "x"}],
    ),
    "pointer": (
        {"definitions": {"a/b": [INTEGER]}, "$ref": "#/properties/x/definitions/a~1b/0"},
        [1],
        ["a"],
    ),
}


@pytest.mark.parametrize("case", SCHEMAS)
@pytest.mark.parametrize(
    ("build", "format"),
    [(structural_tag, "hermes"), (structural_tag, "mistral"), (ebnf, "pythonic"), (ebnf, "olmo3")],
)
def test_schema_keywords(accepts, build, format, case):
    schema, good, bad = SCHEMAS[case]
    rules = build(format, [{"name": "f", "parameters": obj(["x"], x=schema)}])
    taken = [value for value in good + bad if accepts(rules, written(format, ("f", {"x": value})))]
    assert json.dumps(taken) == json.dumps(good)


def test_a_tools_name_stays_text(accepts):
    tools = [{"name": AWKWARD}]
    assert accepts(structural_tag("hermes", tools), written("hermes", (AWKWARD, {})))
    assert not accepts(structural_tag("hermes", tools), written("hermes", ("a", {})))
    assert accepts(ebnf("pythonic", tools), f"[{AWKWARD}()]")
    assert not accepts(ebnf("pythonic", tools), "[a()]")


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("[get-tide(port='Brest'),moon()]", True),
        ('[\n  get-tide(\n    days = 2,\n    port = "Brest"\n  )\n]', True),
        ("[]", False),
        ("[moon()", False),
        ("[moon() moon()]", False),
        ('[get-tide("Brest")]', False),
        ('[get-tide(, port="Brest")]', False),
        ('[get-tide(port="a", port="b")]', False),
    ],
)
def test_pythonic_spellings(accepts, text, fits):
    assert accepts(ebnf("pythonic", TOOLS), text) is fits
    assert not fits or parse(text, "pythonic").tool_calls
