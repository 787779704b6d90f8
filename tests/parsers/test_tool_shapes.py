"""Tools as other APIs and other languages spell them, and what is said of the parts not used."""

import json

import pytest

from parsers import ebnf, parse, structural_tag, write
from parsers.inspection import all_formats
from parsers.schema import allowed_types, types_named
from parsers.tools import read_offer, read_tools

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
TOOL = {"name": "ring", "parameters": SCHEMA}
READ = [{"type": "function", "function": TOOL}]
MCP = {"name": "ring", "inputSchema": SCHEMA, "annotations": {"title": "Ring"}}
BEDROCK = {"toolSpec": {"name": "ring", "inputSchema": {"json": SCHEMA}}}
SHAPES = {
    "mcp": [MCP],
    "mcp reply": {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP]}},
    "xlam": [{"name": "ring", "parameters": {"n": {"type": "int", "required": True}}}],
    "cohere": [{"name": "ring", "parameter_definitions": {"n": {"type": "int", "required": True}}}],
    "gemini": [{"functionDeclarations": [TOOL]}],
    "gemini alone": {"function_declarations": [{"name": "ring", "parametersJsonSchema": SCHEMA}]},
    "gemini request": {
        "contents": [],
        "tools": [{"functionDeclarations": [TOOL]}],
        "toolConfig": {"functionCallingConfig": {}},
    },
    "bedrock": [BEDROCK],
    "bedrock request": {"messages": [], "toolConfig": {"tools": [BEDROCK]}},
    "python": repr([TOOL]),
    "assigned": f"# offered\r\ntools: list[dict] = [\r\n  {TOOL!r},  # it's the only one\r\n]\r\n",
    "comments": f'// "offered\n[/* one, ] */ {json.dumps(TOOL)[:-1]},\n}},\n]',
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_tool_and_no_note(shape):
    assert read_offer(SHAPES[shape]) == (READ, ())


@pytest.mark.parametrize("spell", [json.dumps, repr])
def test_what_looks_like_a_comment_in_a_string_is_kept(spell):
    said = 'See https://a.example/#b, ] or /* it\'s "c" */'
    tools = read_tools(f"[{spell({'name': 'f', 'description': said, 'strict': True})},]")
    assert tools[0]["function"] == {
        "name": "f",
        "description": said,
        "strict": True,
        "parameters": {},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('/* a\nb */ [{"name": }]', "line 2, column 16"),
        ("[{'name': NAME}]", "no Python literal either"),
        ("// nothing", "Invalid JSON"),
    ],
)
def test_a_mistake_in_loose_text_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read_tools(text)


def test_a_flat_table_may_name_a_parameter_as_a_keyword():
    flat = {
        "type": {"type": "str, optional"},
        "items": {"type": "List[int]"},
        "at": "Optional[int]",
    }
    assert read_tools([{"name": "f", "parameters": flat}])[0]["function"]["parameters"] == {
        "type": "object",
        "properties": {
            "type": {"type": "string"},
            "items": {"type": "array"},
            "at": {"type": ["integer", "null"]},
        },
    }


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "object"},
        {"properties": {"type": {"type": "string"}}},
        {"additionalProperties": {"type": "string"}},
        {"$ref": "#/$defs/a", "$defs": {"a": {"type": "object"}}},
    ],
)
def test_a_schema_is_not_taken_for_a_flat_table(schema):
    assert read_tools([{"name": "f", "parameters": schema}])[0]["function"]["parameters"] == schema


def test_what_is_not_used_is_named():
    others = [{"type": "web_search"}, {"googleSearch": {}}, {"name": "g", "args_schema": SCHEMA}]
    assert read_offer([TOOL, *others, {"name": "ring"}]).notes == (
        "Skipped entry 2 of the tools ('web_search'): it has no name.",
        "Skipped entry 3 of the tools ('googleSearch'): it has no name.",
        "The tool 'g' has no \"parameters\", and 'args_schema' is not read.",
        "The tool 'ring' is given twice. Its last schema is used.",
    )
    assert read_offer([TOOL, *[{}] * 50]).notes[10:] == ("40 more notes on tools are left out.",)


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("int", "integer"),
        ("STRING", "string"),
        ("float, optional", "number"),
        ("Dict[str, List[int]]", "object"),
        ("Union[int, List[str]]", "integer array"),
        ("str | None", "string null"),
        ("string[]", "array"),
        (["bool", "null"], "boolean null"),
        ("Callable[[int], int]", ""),
    ],
)
def test_spellings_of_types(name, types):
    assert types_named(name) == set(types.split())


EITHER = {"type": ["string", "integer"]}


@pytest.mark.parametrize(
    ("schema", "types"),
    [
        ({"allOf": [EITHER, {"type": "string"}]}, "string"),
        ({"allOf": [{"type": "number"}, {"type": "int"}, {"minimum": 1}]}, "integer"),
        ({**EITHER, "allOf": [{"$ref": "#/$defs/text"}]}, "string"),
        ({"allOf": [{"$ref": "#/$defs/text"}], "nullable": True}, "string null"),
        ({"anyOf": [{"allOf": [EITHER, {"type": "string"}]}, {"type": "null"}]}, "string null"),
        ({"allOf": [{"$ref": "#/properties/v"}, EITHER, {"type": "string"}]}, "string"),
    ],
)
def test_all_of_is_an_intersection(schema, types):
    root = {"properties": {"v": schema}, "$defs": {"text": {"type": "string"}}}
    assert allowed_types(root, "v") == set(types.split())


def test_a_value_stays_text_when_the_parts_of_the_parameters_leave_only_that():
    parts = [{"properties": {"v": EITHER}}, {"properties": {"v": {"type": "str"}}}]
    text = write("qwen3_coder", tool_calls=[{"name": "f", "arguments": {"v": 7}}])
    message = parse(text, "qwen3_coder", tools=[{"name": "f", "parameters": {"allOf": parts}}])
    assert message.tool_calls[0].arguments == '{"v": "7"}'


def tool_of(schema):
    return [{"name": "f", "parameters": {"properties": {"v": schema}}}]


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ({"type": "List[int]"}, {"type": "array"}),
        ({"allOf": [{"type": "str"}, EITHER]}, {"type": "string"}),
        ({"allOf": [{"enum": ["a", "b"]}, {"enum": ["b", "c"]}]}, {"enum": ["b"]}),
        (
            {"allOf": [{"type": "int", "minimum": 5}, {"type": "number", "minimum": 1}]},
            {"type": "integer", "minimum": 5},
        ),
        (
            {"allOf": [{"anyOf": [{"type": "int"}, {"type": "str"}]}, {"type": "string"}]},
            {"anyOf": [{"type": "string"}]},
        ),
    ],
)
def test_a_grammar_reads_a_schema_as_the_parser_does(given, plain):
    assert structural_tag("hermes", tool_of(given)) == structural_tag("hermes", tool_of(plain))
    assert ebnf("pythonic", tool_of(given)) == ebnf("pythonic", tool_of(plain))


def test_no_grammar_is_made_of_parts_that_exclude_each_other():
    with pytest.raises(ValueError, match="no value fits"):
        structural_tag("hermes", tool_of({"allOf": [{"type": "int"}, {"type": "str"}]}))


@pytest.mark.parametrize("format", [each.name for each in all_formats()])
def test_write_keeps_the_decimals_of_json_text(format):
    arguments = '{"a": 0.12345678901234567890123, "b": [2.50, 1e-400]}'
    text = write(format, tool_calls=[{"name": "f", "arguments": arguments}])
    assert all(number in text for number in ("0.12345678901234567890123", "2.50", "1e-400"))
