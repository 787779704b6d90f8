import pytest

from parsers import StreamParser, openai_delta
from tests.parsers.support import MOON, TIDE, TOOLS, checked, expect, kinds, tool

FORMAT = "qwen3_coder"
PORT, DAYS = "<parameter=port>\nBrest\n", "<parameter=days>\n2\n"
END = "</parameter>\n"
FUNCTION = f"<function=tide>\n{PORT}{END}{DAYS}{END}</function>"


def one_value(text):
    return f"<tool_call>\n<function=f>\n<parameter=v>\n{text}\n{END}</function>\n</tool_call>"


@pytest.mark.parametrize(
    "value",
    [
        *("", "\n", "\n a \n\n", "a\r", '"\\\t', "null", "a</parameter>b", "a\n</parameter>\nb"),
        *("a <parameter=x> b", "</function> b", "</tool_call>\n<tool_call>", "<think></think>"),
        "<|im_end|>\n<|im_start|>",
    ],
)
def test_a_string_loses_one_newline_at_each_end_and_nothing_else(value):
    expect(one_value(value), FORMAT, ("f", {"v": value}), tools=[tool("f", v="string")])


@pytest.mark.parametrize(
    ("schema", "text", "expected"),
    [
        ("integer", " -7 ", "-7"),
        ("number", "1e20", "1e20"),
        ("number", ".5", "0.5"),
        ("boolean", "True", "true"),
        ("boolean", "false", "false"),
        ("object", '{"a":[1.10]}', '{"a": [1.10]}'),
        ("array", "['a', None]", '["a", null]'),
        ({"type": ["string", "null"]}, "None", "null"),
        ({"type": ["string", "null"]}, " 2", '" 2"'),
        ({"type": ["integer", "string"]}, "2", "2"),
        ({"type": ["integer", "string"]}, "02139", '"02139"'),
        ({"type": ["integer", "string"]}, "+33", '"+33"'),
        ({"type": ["integer", "string"]}, '"a"', r'"\"a\""'),
        ({"enum": [1, "auto"]}, "1", "1"),
        ({"enum": ["1", "2"]}, "1", '"1"'),
        ({"oneOf": [{"const": True}, {"type": "array"}]}, "true", "true"),
        ({"type": "integer", "nullable": True}, "null", "null"),
    ],
)
def test_the_schema_types_a_value(schema, text, expected):
    message = checked(one_value(text), FORMAT, tools=[tool("f", v=schema)])
    assert (message.tool_calls[0].arguments, kinds(message)) == (f'{{"v": {expected}}}', [])


@pytest.mark.parametrize(
    ("schema", "text"),
    [("integer", "2.5"), ("integer", ""), ("number", "nan"), ("boolean", "1"), ("array", "[1,")],
)
def test_a_value_that_fits_no_type_stays_a_string(schema, text):
    tools = [tool("f", v=schema)]
    expect(one_value(text), FORMAT, ("f", {"v": text}), kinds=["wrong_type"], tools=tools)


def test_with_no_schema_a_value_stays_a_string():
    expect(one_value("2"), FORMAT, ("f", {"v": "2"}), kinds=["no_schema"])


def test_only_a_string_streams():
    def sent(schema):
        parser = StreamParser(FORMAT, tools=[tool("f", v=schema)])
        delta = openai_delta(parser.feed("<function=f>\n<parameter=v>\n12"))
        return delta["tool_calls"][0]["function"]["arguments"], parser.snapshot().withheld_suffix

    assert sent("string") == ('{"v": "12', '"}')
    assert sent({"type": ["string", "integer"]}) == ("{", "}")


@pytest.mark.parametrize(
    "text",
    [
        f"<tool_call>{FUNCTION}</tool_call>".replace("\n", ""),
        '<tool_call><function=tide>{"port": "Brest", "days": 2}</function></tool_call>',
    ],
)
def test_variants(text):
    expect(f"a{text}b", FORMAT, TIDE, content="ab", tools=TOOLS)


def test_a_missing_wrapper_is_repaired_and_named():
    expect(f"a{FUNCTION}\nb", FORMAT, TIDE, content="ab", kinds=["missing_opener"], tools=TOOLS)


def test_missing_closing_tags_are_repaired():
    text = f"<tool_call>\n<function=tide>\n{PORT}{DAYS}</function>\n<function=moon>\n</function>"
    expect(text + "</tool_call>", FORMAT, TIDE, MOON, kinds=["missing_closer"] * 2, tools=TOOLS)


def test_a_call_ends_reasoning():
    text = f"a\n<tool_call>\n{FUNCTION}\n</tool_call>"
    expect(
        text,
        FORMAT,
        TIDE,
        reasoning="a",
        kinds=["call_in_reasoning"],
        tools=TOOLS,
        starts_in_reasoning=True,
    )


def test_only_the_closer_missing():
    text = f"<tool_call>\n{FUNCTION}".removesuffix("</function>")
    expect(text, FORMAT, TIDE, kinds=["missing_closer"], tools=TOOLS)
    cut_off = {"unfinished": ["tide"], "kinds": ["cut_off_call"], "tools": TOOLS}
    expect(text, FORMAT, finish_reason="length", **cut_off)
    expect(text.removesuffix(END), FORMAT, **cut_off)


def test_a_value_without_its_opener_is_not_silently_lost():
    text = f"<tool_call>\n<function=tide>\n<parameter port>\nBrest\n{END}</function>\n</tool_call>"
    expect(text, FORMAT, unfinished=["tide"], kinds=["stray_text", "malformed_call"])
