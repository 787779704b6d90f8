"""The rules, on sound, cut-off and mutated output in every format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers import format_names, parse, write
from parsers.formats import get_format
from parsers.spelling import text_of
from tests.parsers.samples import SAMPLES
from tests.parsers.support import MOON, TIDE, TOOLS, calls, checked, random_chunks, stream, tool

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", format_names())]

NOISE = [*"\"'\\{}[](),:;=<>\n 0-.é\0", "\n\n", "\\u", "\ud83d", "null", "moon()", '"name"', "x="]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "tools": st.sampled_from([TOOLS, TOOLS[:1]]),
        "finish_reason": st.just("length"),
        "starts_in_reasoning": st.booleans(),
        "stream_arguments": st.booleans(),
        "unknown_tools": st.just("drop"),
        "parse_calls": st.sampled_from([True, True, False]),
    },
)


def fragments(name):
    return st.sampled_from([*get_format(name).literals, *NOISE])


@st.composite
def mutated(draw, name):
    text = SAMPLES[name]
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 1, 2, 12, 1000]))
        text = text[:start] + draw(st.just("") | fragments(name)) + text[end:]
    return text


def test_the_sample_parses_exactly(name):
    message = checked(SAMPLES[name], name, tools=TOOLS)
    assert message.reasoning == ("Need both." if "Need both." in SAMPLES[name] else None)
    assert message.content == ("Checking." if "Checking." in SAMPLES[name] else None)
    assert calls(message) == [TIDE, MOON]
    assert (message.unfinished, message.diagnostics) == ([], [])
    assert message.finish_reason == "tool_calls"


def test_text_around_calls_is_content(name):
    text = write(name, content="Before.", tool_calls=[{"name": "moon"}])
    format = get_format(name)
    next_message = (*format.spelling.between, *format.layout.content[0])
    after = text_of(next_message) if format.layout.between else ""
    message = checked(f"{text}{after} After.", name, tools=TOOLS, every_split=False)
    assert (message.content, calls(message), message.diagnostics) == ("Before. After.", [MOON], [])


def test_markers_inside_a_value_are_text(name):
    format = get_format(name)
    # Nothing escapes the token that quotes a Gemma string.
    markers = [marker for marker in format.literals if marker != format.spelling.dialect.token]
    value = "".join(f"{marker} x " for marker in markers)
    tools = [tool("f", s="string")]
    text = write(name, tool_calls=[{"name": "f", "arguments": {"s": value}}])
    message = checked(text, name, tools=tools, every_split=False)
    assert (message.content, calls(message)) == (None, [("f", {"s": value})])


def test_an_end_of_turn_token_changes_nothing(name):
    plain = parse(SAMPLES[name], name, tools=TOOLS, id_seed=0)
    for stop in get_format(name).stops:
        for ending in (stop, stop + "\n", stop + stop):
            assert checked(SAMPLES[name] + ending, name, tools=TOOLS, every_split=False) == plain


@pytest.mark.parametrize("reason", ["stop", "length"])
def test_truncation_never_invents_anything(name, reason):
    text = SAMPLES[name]
    whole = parse(text, name, tools=TOOLS).tool_calls
    for cut in range(len(text)):
        message, _ = stream(random_chunks(text[:cut], cut), name, reason, tools=TOOLS)
        assert message == parse(text[:cut], name, tools=TOOLS, finish_reason=reason, id_seed=0)
        assert len(message.unfinished) <= 1
        assert message.diagnostics or not message.unfinished
        seen = message.tool_calls + message.unfinished
        assert len(seen) <= len(whole)
        for call, full in zip(seen, whole, strict=False):
            assert call.name == full.name
            assert full.arguments.startswith(call.arguments.removesuffix("}"))
        if reason == "length":
            assert calls(message) == [TIDE, MOON][: len(message.tool_calls)]
            assert message.finish_reason == "length"


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(data=st.data(), options=OPTIONS, seed=st.integers(0, 999))
def test_broken_output_keeps_the_rules(name, data, options, seed):
    text = data.draw(mutated(name) | st.lists(fragments(name), max_size=20).map("".join))
    whole = stream([text], name, **options)
    assert stream(list(text), name, **options) == whole
    assert stream(random_chunks(text, seed), name, **options) == whole
