"""Messages written in every format, and read back."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers import format_names, parse, write
from parsers.formats import get_format
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS, calls, random_chunks, stream

TYPES = {type(None): "null", bool: "boolean", int: "integer", float: "number", str: "string"}
TYPES |= {list: "array", dict: "object"}
NAMES = st.from_regex(r"[a-z0-9_][a-z_.-]{0,6}", fullmatch=True)
PROSE = st.none() | st.from_regex(r"[A-Z👋][a-zé ,\n]{0,12}[.?]", fullmatch=True)


def messages(strings, prose, keys):
    scalars = st.none() | st.booleans() | st.integers() | strings
    scalars |= st.floats(allow_nan=False, allow_infinity=False)
    values = st.recursive(
        scalars,
        lambda v: st.lists(v, max_size=2) | st.dictionaries(keys, v, max_size=2),
        max_leaves=4,
    )
    call = st.fixed_dictionaries(
        {"name": NAMES, "arguments": st.dictionaries(keys, values, max_size=3)}
    )
    tool_calls = st.lists(call, max_size=2, unique_by=lambda call: call["name"])
    return st.fixed_dictionaries({"reasoning": prose, "content": prose, "tool_calls": tool_calls})


def schema_of(value):
    schema = {"type": TYPES[type(value)]}
    if isinstance(value, dict):
        schema["properties"] = {key: schema_of(item) for key, item in value.items()}
    if isinstance(value, list):
        schema["prefixItems"] = [schema_of(item) for item in value]
    return schema


def assert_reads_back(name, text, message, seed):
    tools = [
        {"name": call["name"], "parameters": schema_of(call["arguments"])}
        for call in message["tool_calls"]
    ]
    parsed, _ = stream(random_chunks(text, seed), name, tools=tools)
    assert (parsed.reasoning, parsed.content) == (
        message["reasoning"] or None,
        message["content"] or None,
    )
    expected = [(call["name"], call["arguments"]) for call in message["tool_calls"]]
    assert json.dumps(calls(parsed), sort_keys=True) == json.dumps(expected, sort_keys=True)


seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)
every_format = pytest.mark.parametrize("name", format_names())


@every_format
@seeded
@given(messages(st.text(max_size=8), PROSE, NAMES), st.integers(0, 99))
def test_an_ordinary_message_is_written_and_read_back(name, message, seed):
    if not get_format(name).thinking:
        message = message | {"reasoning": None}
    assert_reads_back(name, write(name, **message), message, seed)


@every_format
@seeded
@given(st.data(), st.integers(0, 99))
def test_a_message_full_of_markers_is_read_back_or_refused(name, data, seed):
    pieces = st.sampled_from([*get_format(name).literals, "\n", " ", "a", '"'])
    awkward = st.lists(pieces, max_size=4).map("".join)
    message = data.draw(messages(awkward, st.none() | awkward, NAMES | awkward))
    try:
        text, refusal = write(name, **message), None
    except ValueError as error:
        text, refusal = None, str(error)
    if refusal:
        assert refusal.startswith(f"{name} cannot represent ")
    else:
        assert_reads_back(name, text, message, seed)


@every_format
def test_the_sample_is_written_as_its_template_writes_it(name):
    message = parse(SAMPLES[name], name, tools=TOOLS)
    fields = {key: getattr(message, key) for key in ("reasoning", "content", "tool_calls")}
    assert write(name, **fields) == SAMPLES[name]


def test_the_prompt_may_have_opened_reasoning():
    assert write("hermes", reasoning="a", starts_in_reasoning=True) == "a\n</think>\n\n"


def one_value(value):
    return {"tool_calls": [{"name": "f", "arguments": {"v": value}}]}


@pytest.mark.parametrize(
    ("name", "message", "reason"),
    [
        ("pythonic", {"reasoning": "a"}, "no thinking block"),
        ("hermes", {"reasoning": "a</think>"}, "the reasoning: it holds </think>"),
        ("hermes", {"content": "a\n", **one_value(1)}, "blanks at its edge"),
        ("pythonic", {"content": "[f(a=1)]"}, "the content"),
        ("gemma4", one_value('<|"|>'), r'holds <\|"\|>'),
        ("qwen3_coder", one_value("</parameter></function>"), "holds </parameter>"),
        ("hermes", one_value(float("nan")), "JSON cannot hold"),
        ("hermes", {"tool_calls": [{"arguments": {}}]}, "a string for its name"),
    ],
)
def test_refusals_give_the_reason(name, message, reason):
    with pytest.raises(ValueError, match=reason):
        write(name, **message)
