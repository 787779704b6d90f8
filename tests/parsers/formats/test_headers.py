"""The variants of DeepSeek V3, Kimi K2, Gemma and Harmony."""

import pytest

from parsers import StreamParser
from tests.parsers.support import MOON, TIDE, checked, expect

JSON = '{"port": "Brest", "days": 2}'
BROKEN = ["malformed_call", "dropped"]


@pytest.mark.parametrize("body", [f"\n```json\n{JSON}\n```", f"\n```\n{JSON}```\n", f"\n{JSON}"])
def test_deepseek_v3_fences(body):
    call = f"<｜tool▁call▁begin｜>function<｜tool▁sep｜>tide{body}<｜tool▁call▁end｜>"
    expect(f"<｜tool▁calls▁begin｜>{call}{call}<｜tool▁calls▁end｜>", "deepseek_v3", TIDE, TIDE)


def kimi(*calls, between=""):
    written = [
        f"<|tool_call_begin|>{header}<|tool_call_argument_begin|>{body}<|tool_call_end|>"
        for header, body in calls
    ]
    return f"<|tool_calls_section_begin|>{between.join(written)}<|tool_calls_section_end|>"


def test_kimi_k2_headers_are_ids():
    text = kimi((" functions.a.b-c:7\n", " {} "), ("moon:8", ""))
    message = expect(
        "<think>a" + text,
        "kimi_k2",
        ("a.b-c", {}),
        MOON,
        reasoning="a",
        kinds=["call_in_reasoning"],
    )
    assert [call.id for call in message.tool_calls] == ["functions.a.b-c:7", "moon:8"]


def test_kimi_k2_faults():
    moon = ("functions.moon:1", "{}")
    expect(kimi(), "kimi_k2")
    expect(kimi(moon, moon, between=" and "), "kimi_k2", MOON, MOON, kinds=["stray_text"])
    expect(kimi(("0", JSON), moon), "kimi_k2", MOON, kinds=BROKEN)
    expect(kimi(("f:0", '{"a": x}'), moon), "kimi_k2", MOON, unfinished=["f"], kinds=BROKEN)


def gemma(call):
    return f"<|tool_call>{call}<tool_call|>".replace("~", '<|"|>')


@pytest.mark.parametrize(
    "call",
    [
        ":tide{port:~Brest~,days:2}",
        "call:tide(port:~Brest~, days: 2)",
        "call:tide{~port~:~Brest~,days:2}",
    ],
)
def test_gemma_variants(call):
    expect(
        "<|channel>thought\na" + gemma(call),
        "gemma4",
        TIDE,
        reasoning="a",
        kinds=["call_in_reasoning"],
    )


def test_gemma_values():
    text = gemma('call:a.b-c{my key:[~~,~\\"},\n~,{x:null}],n:-1.50}')
    expect(text, "gemma4", ("a.b-c", {"my key": ["", '\\"},\n', {"x": None}], "n": -1.5}))


def test_the_call_after_a_malformed_gemma_call_survives():
    text = gemma("call:f{a:oops,b:~<tool_call|>~}") + gemma("call:moon{}")
    expect(text, "gemma4", MOON, unfinished=["f"], kinds=BROKEN)


def test_gemmas_quote_matches_by_id():
    parser = StreamParser("gemma4", special_tokens={1: '<|"|>'})
    for text, token in [("<|tool_call>call:f{s:", 9), ('<|"|>', 1), ('<|"|>', 9), ('<|"|>', 1)]:
        parser.feed(text, token_ids=[token])
    parser.feed("}<tool_call|>", token_ids=[9])
    assert parser.message.tool_calls[0].arguments == r'{"s": "<|\"|>"}'


def harmony(text):
    for word in ("start", "channel", "constrain", "message", "end", "call", "return"):
        text = text.replace(f"<{word}>", f"<|{word}|>")
    return text


@pytest.mark.parametrize(
    "header",
    [
        " to=functions.tide<channel>commentary <constrain>json",
        "<start>assistant<channel>analysis to=functions.tide<constrain>json",
        "<channel>commentary to=functions.tide json",
        "<channel>commentary to=functions.tide<channel>commentary",
    ],
)
@pytest.mark.parametrize("end", ["", "<call>", "<end>"])
def test_harmony_headers(header, end):
    kinds = ["call_in_reasoning"] * ("analysis" in header)
    expect(harmony(f"{header}<message>{JSON}{end}"), "harmony", TIDE, kinds=kinds)


def test_harmony_reports_stray_text_after_constrain():
    text = harmony(f"<channel>commentary to=functions.tide <constrain>jsonify<message>{JSON}")
    expect(text, "harmony", TIDE, kinds=["broken_header"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<channel>final Hello<return>", {"content": "Hello"}),
        ("<channel>comment?<message>Hello", {"content": "Hello"}),
        ("<channel>analysis..<message>Hello<end>", {"reasoning": "Hello"}),
    ],
)
def test_harmony_broken_headers(text, expected):
    expect(harmony(text), "harmony", kinds=["broken_header"], **expected)


def test_harmony_call_without_a_message_marker():
    text = harmony(f"<channel>commentary to=functions.tide {JSON}<call>")
    expect(text, "harmony", TIDE, kinds=["broken_header"])


def test_harmony_drops_the_body_for_a_built_in_tool():
    text = "<channel>analysis to=python code<message>1 + 1<call>"
    text += "<start>assistant<channel>final<message>2"
    expect(harmony(text), "harmony", content="2", kinds=["built_in_tool", "stray_text"])


@pytest.mark.parametrize(
    "text", ["<|chan", "<|start|>assist", "<|channel|>commentary to=functions.ti"]
)
def test_a_cut_off_harmony_header_is_not_content(text):
    message = checked(text, "harmony", finish_reason="length")
    assert (message.content, message.diagnostics[0].kind) == (None, "cut_off_marker")
