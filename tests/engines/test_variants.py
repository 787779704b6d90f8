"""Spellings beyond the plain example, and each way in which an engine then differs from us."""

import pytest

from parsers import parse
from tests.engines.samples_support import both, plain, run
from tests.parsers.support import TOOLS

CALL = '{"name": "moon", "arguments": {}}'
NEXT = "<|eom|><|start|>assistant"


def muse(name):
    invoke = f'<atem:invoke name="{name}">\n</atem:invoke>'
    return f" to={name}<|message|><atem:function_calls>\n{invoke}\n</atem:function_calls>"


def hunyuan(answer):
    return f"<think>\nHm.\n</think>\n<answer>\n{answer}\n</answer>"


def differences(engine, format, text):
    """The parts that are not as we read them, when streamed and when whole."""
    ours = plain(parse(text, format, tools=TOOLS).to_dict())
    return [
        {key: value for key, value in side.items() if value != ours[key]}
        for side in both(run(engine, text, format))
    ]


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("gigachat3", f"Yes.<|message_sep|>\n\nfunction call<|role_sep|>\n{CALL}</s>"),
        ("gigachat3", f"<|function_call|>{CALL}<|message_sep|>\n\n"),
        ("muse", muse("moon.moon")),
        ("beam", " to=moon<|channel|>analysis <|constrain|>xml<|message|><|call|>"),
        (
            "inkling",
            '<|message_model|><|content_invoke_tool_json|>{"name":"moon","args":{}}<|end_message|>',
        ),
    ],
)
def test_both_engines_read_these_as_we_do(engine, format, text):
    assert differences(engine, format, text) == [{}, {}]


@pytest.mark.parametrize(
    ("answer", "streamed", "whole"),
    [
        ("Yes.", "Yes.\n</answer>", None),
        ("助手：Yes.", "助手：Yes.\n</answer>", "助手：Yes."),
        (f"<tool_calls>[{CALL}]</tool_calls>", "<tool_calls>", None),
    ],
)
def test_vllm_leaks_hunyuans_tags(answer, streamed, whole):
    expected = [{"content": streamed}, {"content": whole} if whole else {}]
    assert differences("vllm", "hunyuan_a13b", hunyuan(answer)) == expected


@pytest.mark.parametrize(
    ("engine", "text", "difference"),
    [
        ("vllm", "<|message|>Yes.", {"reasoning": "Yes.", "content": None}),
        ("vllm", muse("sky.moon"), {"tool_calls": [{"name": "sky.moon", "arguments": {}}]}),
        ("sglang", muse("moon.show"), {"tool_calls": [], "finish_reason": "stop"}),
        ("sglang", f" to=self<|message|>A{NEXT} to=self<|message|>B", {"reasoning": "A\nB"}),
    ],
)
def test_the_engines_differ_over_muse(engine, text, difference):
    assert differences(engine, "muse", text) == [difference, difference]


@pytest.mark.parametrize(
    ("engine", "format", "reason"),
    [("vllm", "beam", "response template"), ("sglang", "inkling", "tml-renderers")],
)
def test_a_stand_in_is_named(engine, format, reason):
    assert reason in run(engine, "Yes.", format)["stand_in"]


def test_sglang_reads_ergo_from_ids_and_sends_a_cut_off_call_as_content():
    trace = run("sglang", 'Hm.<ctrl2><ctrl3>{"name":"mo', "ergo", finish_reason="length")
    for side in both(trace):
        assert (side["reasoning"], side["content"]) == ("Hm.", '{"name":"mo')
