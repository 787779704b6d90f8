"""The public API: options, snapshots and deltas."""

import json
import subprocess
import sys

import pytest

from parsers import Arguments, CallEnd, CallStart, Content, StreamParser, openai_delta, parse
from tests.parsers.samples import SAMPLES
from tests.parsers.support import MOON, TIDE, TOOLS, expect

HERMES_CALL = '<tool_call>\n{"name": "f", "arguments": '


def after(text, format="pythonic", **options):
    parser = StreamParser(format, **options)
    delta = openai_delta(parser.feed(text)) or {}
    sent = "".join(call["function"]["arguments"] for call in delta.get("tool_calls", ()))
    snapshot = parser.snapshot()
    return sent or delta.get("content"), snapshot.stack, snapshot.held, snapshot.withheld_suffix


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        ("a [ti", "pythonic", ("a ", ("[",), "[ti", "")),
        ("Checking", "pythonic", ("Checking", (), "", "")),
        ('[f(city="Par', "pythonic", ('{"city": "Par', ("[", "(", '"'), "", '"}')),
        ("[f(a=[1], b=2", "pythonic", ('{"a": [1]', ("[", "("), ", b=2", "}")),
        ("[f(a=[(1", "pythonic", ('{"a": [', ("[", "(", "[", "("), "(1", "]}")),
        ("[f(a=1)", "pythonic", ('{"a": 1}', ("[",), "", "")),
        ("a\n<tool_", "hermes", ("a", (), "\n<tool_", "")),
        ("a <b", "hermes", ("a <b", (), "", "")),
        ('<tool_call>{"na', "hermes", (None, ("<tool_call>", "{", '"'), '"na', "")),
        (HERMES_CALL + "{}}", "hermes", ("{", ("<tool_call>",), "", "}")),
        (
            HERMES_CALL + '{"s": "a\\ud83d',
            "hermes",
            ('{"s": "a', ("<tool_call>", "{", "{", '"'), "\\ud83d", '"}'),
        ),
        (
            "<tool_call>\n<function=f>\n<parameter=s>\na\n</par",
            "qwen3_coder",
            ('{"s": "a', ("<tool_call>", "<function=f>", "<parameter=s>"), "\n</par", '"}'),
        ),
    ],
)
def test_what_is_sent_open_held_and_owed(text, format, expected):
    assert after(text, format) == expected


def test_a_bare_word_is_held_only_while_it_may_name_a_tool():
    assert after("ti", tools=TOOLS) == (None, (), "ti", "")
    assert after("tim", tools=TOOLS) == ("tim", (), "", "")


def test_the_reason_names_what_is_awaited():
    parser = StreamParser("hermes")
    parser.feed("a<t")
    assert parser.snapshot().held_reason == "This may be the start of <tool_call> or <think>"


def test_events_and_deltas():
    parser = StreamParser("pythonic")
    first = parser.feed('Hi[f(s="a')
    call_id = first[1].id
    assert first[:2] == (Content("Hi", 0, 2), CallStart(0, call_id, "f", 3, 4))
    function = {"name": "f", "arguments": '{"s": "a'}
    assert openai_delta(first) == {
        "content": "Hi",
        "tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}],
    }
    second = parser.feed("b")
    assert second == (Arguments(0, "b", 9, 10),)
    assert openai_delta(second) == {"tool_calls": [{"index": 0, "function": {"arguments": "b"}}]}
    assert parser.feed("") == ()
    assert parser.feed('")]')[-1] == CallEnd(0, 11, 12)
    assert openai_delta(parser.finish()) is None


def test_ids_are_fresh_unless_seeded():
    def ids(**options):
        return [call.id for call in parse("[f(), f()]", "pythonic", **options).tool_calls]

    assert len({*ids(), *ids()}) == 4
    assert ids(id_seed=1) == ids(id_seed=1) != ids(id_seed=2)


def test_calls_can_be_held_until_they_are_finished():
    assert after("[f(a=1, b='x", stream_arguments=False)[::2] == (None, "f(a=1, b='x")
    assert after("[f(a=1)", stream_arguments=False)[0] == '{"a": 1}'


def test_unknown_tools_are_kept_or_dropped():
    text, options = SAMPLES["pythonic"], {"content": "Checking.", "kinds": ["unknown_tool"]}
    expect(text, "pythonic", TIDE, MOON, tools=TOOLS[1:], **options)
    expect(text, "pythonic", MOON, tools=TOOLS[1:], unknown_tools="drop", **options)


def test_without_parse_calls_only_reasoning_is_separated():
    call = "\n<tool_call>\n<function=f>\n</function>\n</tool_call>"
    options = {"reasoning": "a", "content": call, "parse_calls": False}
    expect("<think>a" + call, "qwen3_coder", **options)
    expect(
        "moon()\n\n[moon()]",
        "pythonic",
        content="moon()\n\n[moon()]",
        tools=TOOLS,
        parse_calls=False,
    )


def test_an_alias_names_a_format():
    assert parse("[f()]", "llama4_pythonic").finish_reason == "tool_calls"


def test_the_message_is_plain_json():
    message = parse("<co>a</co: 0:[1]></co: 0:[1]>", "cohere_command3").to_dict()
    assert json.loads(json.dumps(message)) == message
    assert message["citations"][0]["sources"] == [{"tool_call_id": "0", "result_indices": [1]}]
    assert message["diagnostics"][0]["kind"] == "stray_closer"


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("hermez", {}, "Unknown format 'hermez'.*hermes"),
        ("hermes", {"unknown_tools": "ignore"}, "'keep' or 'drop'"),
        ("hermes", {"finish_reason": "eos"}, "'stop' or 'length'"),
    ],
)
def test_a_callers_mistake_raises(format, options, message):
    with pytest.raises(ValueError, match=message):
        parse("", format, **options)


def test_a_finished_parser_takes_no_more():
    parser = StreamParser("hermes")
    parser.feed("a")
    parser.finish()
    with pytest.raises(ValueError, match="has finished"):
        parser.feed("b")


def test_the_core_imports_only_the_standard_library():
    code = (
        "import sys; before = set(sys.modules); from parsers import *; parse('[f()]', 'pythonic');"
        "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert set(output.split()) == {"parsers"}


def test_a_value_streams_as_soon_as_its_key_is_whole():
    parser = StreamParser("glm47", tools=TOOLS, starts_in_reasoning=False)
    parser.feed("<tool_call>tide<arg_key>port</arg_key><arg_value>Br")
    assert (parser.snapshot().held, parser.snapshot().withheld_suffix) == ("", '"}')


@pytest.mark.parametrize("length", [256, 100_000])
def test_a_tool_with_a_long_name_leaves_the_others_callable(length):
    message = parse("moon()", "pythonic", tools=[*TOOLS, {"name": "x" * length}])
    assert [call.name for call in message.tool_calls] == ["moon"]


def test_ids_differ_between_parsers_unless_they_are_seeded():
    def new_id(**options):
        return parse("[moon()]", "pythonic", **options).tool_calls[0].id

    assert new_id() != new_id()
    assert new_id(id_seed=1) == new_id(id_seed=1) != new_id(id_seed=2)
