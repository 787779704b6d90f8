"""Chunkscope's plugin, as vLLM's own serving code uses it. `plugin_matrix.py` has every format."""

import re

import pytest

from tests.engines.vllm_plugin_support import (
    CALL,
    EARLIER,
    HEADER,
    OURS,
    TIDE,
    agreed,
    every,
    replies,
    summary,
    usual,
    with_tags,
)
from tests.engines.vllm_probe import STOP, TYPED


@every
@pytest.mark.parametrize(
    ("prompt", "text", "reasoning"),
    [
        (HEADER, "<think>Hm.</think>", "Hm."),
        (HEADER, "", None),
        (EARLIER, "", None),
        (EARLIER + "<think>\n", "Hm.</think>", "Hm."),
        (EARLIER + "<think>\n\n</think>\n\n", "", None),
    ],
)
def test_the_prompt_says_where_reasoning_starts(release, prompt, text, reasoning):
    found = agreed(release, f"{text}Look.{CALL}", prompt=prompt)
    assert found == (reasoning, "Look.", [TIDE], "tool_calls")


@usual
def test_a_turn_that_is_continued(release):
    body = {"continue_final_message": True, "add_generation_prompt": False}
    prompt = f"{EARLIER}<think>{'Hm. ' * 40}"
    assert agreed(release, "So.</think>Yes.", prompt=prompt, **body)[:2] == ("So.", "Yes.")


@every
def test_a_call_inside_thinking(release):
    text = "<think>Hm.<tool_call><function=tide><parameter=port>Brést</parameter></function>"
    found = agreed(release, f"{text}</tool_call>", names=["chunkscope_qwen3_coder"] * 2)
    assert found == ("Hm.", None, [TIDE], "tool_calls")


@every
def test_typed_markers_are_text_and_other_special_tokens_are_dropped(release):
    text = f"<think>Is <{TYPED}/think> it?</think>A<|pad|> <{TYPED}tool_call>.{CALL}"
    assert agreed(release, text) == ("Is </think> it?", "A <tool_call>.", [TIDE], "tool_calls")


@every
def test_the_text_may_run_behind_its_ids(release):
    found = agreed(release, f"<think>Hm.</think>A<|pad|>B{CALL}", stop=["Observation"])
    assert found == ("Hm.", "AB", [TIDE], "tool_calls")


@every
def test_special_markers_reach_the_parser_and_not_the_client(release):
    text, names = f"[TOOL_CALLS]tide[ARGS]{TIDE[1]}", ["chunkscope_mistral"] * 2
    for reply in replies(release, text + STOP, names=names):
        [call] = reply["choices"][0]["calls"]
        assert re.fullmatch("[A-Za-z0-9]{9}", call["id"])
    assert agreed(release, text, names=names, tool_choice="none")[1:3] == ("".join(TIDE), [])


@every
@pytest.mark.parametrize("body", [{"tool_choice": "none"}, {"tools": None}])
def test_with_no_call_wanted_it_stays_in_the_content(release, body):
    assert agreed(release, f"<think>Hm.</think>{CALL}", **body) == ("Hm.", CALL, [], "stop")


@every
def test_parallel_tool_calls(release):
    assert agreed(release, CALL * 2)[2] == [TIDE, TIDE]
    assert agreed(release, CALL * 2, parallel_tool_calls=False)[2] == [TIDE]


@every
def test_each_choice_has_a_parser_of_its_own(release):
    for reply in replies(release, CALL + STOP, f"<think>Hm.</think>No.{STOP}"):
        assert [*map(summary, reply["choices"])] == [
            (None, None, [TIDE], "tool_calls"),
            ("Hm.", "No.", [], "stop"),
        ]


@with_tags
def test_reasoning_may_be_left_out(release):
    found = agreed(release, "Hm.</think>Yes.", prompt="<think>", include_reasoning=False)
    assert found == (None, "Yes.", [], "stop")


@every
@pytest.mark.parametrize("reason", ["length", "stop"])
def test_a_cut_off_call_is_never_completed(release, reason):
    """With `stop` and no stop token, a stop string cut it."""
    names = ["chunkscope_pythonic"] * 2
    whole, *streams = replies(release, "[tide(n=12", names=names, reason=reason)
    assert summary(whole["choices"][0]) == (None, None, [], reason)
    for reply in streams:
        [call] = reply["choices"][0]["calls"]
        assert '{"n": 12'.startswith(call["arguments"])
        assert reply["choices"][0]["finish_reason"] == reason


@every
def test_a_stop_token_ends_a_call_that_lacks_only_its_closer(release):
    assert agreed(release, CALL.removesuffix("</tool_call>"))[2:] == ([TIDE], "tool_calls")


@every
@pytest.mark.parametrize("names", [(OURS[0], "deepseek_r1"), ("hermes", OURS[1])])
def test_beside_a_stock_parser(release, names):
    for reply in replies(release, f"Hm.</think>{CALL}{STOP}", names=names, prompt="<think>"):
        reasoning, _, calls, finish_reason = summary(reply["choices"][0])
        assert (reasoning, calls[0][0], finish_reason) == ("Hm.", "tide", "tool_calls")


@every
def test_each_parser_alone(release):
    text = f"<think>Hm.</think>{CALL}"
    assert agreed(release, text, names=(None, OURS[1])) == ("Hm.", CALL, [], "stop")
    found = agreed(release, text, names=(OURS[0], None))
    assert found == (None, "<think>Hm.</think>", [TIDE], "tool_calls")


@every
def test_a_definition_in_another_plugin(release):
    text = "<think>Hm.</think>" + CALL.replace("<tool_call>", "<act>")
    for names in (["chunkscope_heron"] * 2, ["chunkscope_heron", OURS[1]]):
        assert agreed(release, text, names=names) == ("Hm.", None, [TIDE], "tool_calls")


@every
def test_gpt_oss_is_refused_where_it_is_hard_wired(release, request):
    body = {"stream": True, "tools": [{"function": {"name": "f", "description": ""}}]}
    reply = release("chat", OURS, ["Hi"], body, HEADER, 1, "stop", "gpt_oss")
    if "0.8.5" not in request.node.name:
        assert "its own Harmony code" in reply["error"]
    else:
        assert reply["choices"][0]["content"] == "Hi"
