"""Llama's function tags, Hunyuan A13B, GigaChat 3, PLaMo 3 and Ergo, and their keys."""

import re

import pytest

from parsers import StreamParser, detect, structural_tag, write
from parsers.inspection import diagnose, get_format
from tests.parsers.support import MOON, TIDE, TOOLS, calls, expect

ARGUMENTS = '{"port": "Brest", "days": 2}'
CALL = '{"name": "moon", "arguments": {}}'


@pytest.mark.parametrize(
    "text",
    [
        "<function=moon>{}</function><|eom_id|>",
        "<|python_tag|><function=moon>{}</function>",
        "<function=moon>\n{}\n</function>",
        "<function=moon></function>",
    ],
)
def test_llamas_function_tags(text):
    expect(text, "llama3_function", MOON)


@pytest.mark.parametrize(
    ("text", "format"),
    [
        (f"<function=tide>{ARGUMENTS}</function>", "llama3_function"),
        (f"<|python_tag|><function=tide>{ARGUMENTS}</function>", "llama3_function"),
        (f"<function=tide>{ARGUMENTS}", "llama3_function"),
        ('<function=tide>{"port": "Br', "llama3_function"),
        ('<function=tide>{"port": "<parameter=x>"}</function>', "llama3_function"),
        ("<function=tide>\n<parameter=port>\nBrest\n</parameter>\n</function>", "qwen3_coder"),
        ("<function=tide><parameter=port>Br", "qwen3_coder"),
        ("<function=moon>\n</function>", "qwen3_coder"),
        ("<function=moon></function></tool_call>", "qwen3_coder"),
        (f"<tool_call>\n<function=tide>{ARGUMENTS}</function>\n</tool_call>", "qwen3_coder"),
        ('<tool_call>\n<function=tide>{"port": "Br', "qwen3_coder"),
    ],
)
def test_llamas_function_tags_are_told_from_qwens(text, format):
    assert detect(text)[0].format == format


@pytest.mark.parametrize("text", ["Write `<function=moon>` first.", "It has <function=NAME> tags."])
def test_a_tag_that_only_starts_with_the_marker_may_be_mentioned(text):
    expect(text, "llama3_function", content=text)
    expect("So I call <function=moon>{}</function>", "llama3_function", MOON, content="So I call ")


def test_hunyuan_reads_calls_inside_or_without_its_answer():
    for text in (
        f"<tool_calls>[{CALL}]</tool_calls>",
        f"<answer>\n<tool_calls>[{CALL}]</tool_calls>\n</answer>",
    ):
        expect(text, "hunyuan_a13b", MOON)


@pytest.mark.parametrize(
    "text", ["助手：好。助手：是。", "<answer>\n助手：好。助手：是。\n</answer><|eos|>"]
)
def test_a_label_is_dropped_only_where_it_starts_the_content(text):
    expect(text, "hunyuan_a13b", content="好。助手：是。")


@pytest.mark.parametrize(
    "marker",
    [
        "<|function_call|>",
        "<|message_sep|>\n\nfunction call<|role_sep|>\n",
        "function call<|role_sep|>\n",
    ],
)
@pytest.mark.parametrize("end", ["", "</s>", "<|message_sep|>\n\n"])
def test_gigachats_markers(marker, end):
    text = f"A function call. {marker}{CALL}{end}"
    expect(text, "gigachat3", MOON, content="A function call. ", every_split=False)
    assert detect(text)[0].format == "gigachat3"


def plamo(text):
    return re.sub(r"«(\w+)»", r"<|plamo:\1:plamo|>", text)


def test_plamo_may_call_from_thinking_and_leave_out_a_calls_first_marker():
    text = plamo(
        "«begin_think»Hm.«begin_tool_requests»\n«begin_tool_name»tide«end_tool_name»\n"
        f"«begin_tool_arguments»<|plamo:constrain|>json<|plamo:msg|>{ARGUMENTS}"
        "«end_tool_arguments»\n«end_tool_request»«end_tool_requests»<|plamo:tag|>"
    )
    expect(text, "plamo3", TIDE, reasoning="Hm.", kinds=["call_in_reasoning"], every_split=False)


ERGO = {2: "<ctrl2>", 3: "<ctrl3>", 4: "<ctrl4>", 100: "<ctrl100>"}
WORD = 7


def test_ergo_is_read_from_ids_that_have_no_text():
    parser = StreamParser("ergo", special_tokens=ERGO)
    for token in ("Hm.", 2, "Type <ctrl3>", 3, CALL, 4, 100):
        parser.feed(*(("", [token]) if token in ERGO else (token, [WORD])))
    parser.finish()
    message = parser.message
    assert (message.reasoning, message.content, calls(message)) == ("Hm.", "Type <ctrl3>", [MOON])
    assert message.diagnostics == []


def test_ergo_says_what_it_cannot_do_without_ids():
    with pytest.raises(ValueError, match="decode to no text, so feed one token at a time"):
        StreamParser("ergo", special_tokens=ERGO).feed("Hm.Yes.", [WORD, 2, WORD])
    for text, opened in ((f"Hm.Yes.{CALL}", True), ('Yes.{"name":"moon","arguments":{}}', False)):
        review = diagnose(text, get_format("ergo"), tools=None, starts_in_reasoning=opened)
        [finding] = [each for each in review.findings if each.kind == "stripped_markers"]
        assert finding.cause == "setup"
        assert "Without token ids" in finding.message
    with pytest.raises(ValueError, match="its markers have no text"):
        structural_tag("ergo", TOOLS)


def test_an_answers_opener_needs_no_closer():
    format = {"version": 2, "extends": "hermes", "answers": [{"open": "<|say|>"}]}
    assert write(format, content="Yes.") == "<|say|>Yes."
    expect("<|say|>Yes.", format, content="Yes.")


def test_a_header_call_may_have_framing():
    format = {"version": 2, "extends": "llama3_function", "calls": {"framing": "newlines"}}
    expect("A.\n<function=moon>{}</function>\nB.", format, MOON, content="A.B.")
