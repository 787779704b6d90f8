"""A marker that is only spoken of stays text, under any chunking."""

import pytest

from parsers import StreamParser, format_names, write
from parsers.inspection import get_format
from tests.parsers.support import MOON, TOOLS, expect

ENDED_BY_CALLS = [
    name for name in format_names() if getattr(get_format(name).thinking, "ended_by_calls", False)
]


@pytest.mark.parametrize("name", ENDED_BY_CALLS)
@pytest.mark.parametrize("thought", ["No need for a %s here.", "Hm.\n%s\nNo, wait", "Then %s"])
def test_an_opener_in_thinking_waits_for_a_real_call(name, thought):
    reasoning = thought % get_format(name).opening
    text = write(name, reasoning=reasoning, content="Sun.")
    expect(text, name, reasoning=reasoning, content="Sun.", tools=TOOLS, every_split=False)


@pytest.mark.parametrize(
    "text",
    [
        "Open with `<tool_call>`, close with `</tool_call>`",
        'It wrote "<think>" twice.',
        "Calls go in <tool_call> tags",
        "Either <think> or <tool_call>, as you like.",
    ],
)
def test_a_marker_in_quotes_or_in_mid_sentence_is_content(text):
    expect(text, "hermes", content=text)


def test_a_call_in_mid_sentence_is_still_a_call():
    text = 'I will call <tool_call> {"name": "moon"} </tool_call> now.'
    expect(text, "hermes", MOON, content="I will call  now.")


def test_thinking_runs_past_its_closer_only_in_quotes():
    expect("<think>a `</think>` b</think>c", "hermes", reasoning="a `</think>` b", content="c")
    expect("<think>and so </think> it is", "hermes", reasoning="and so ", content=" it is")


def test_only_a_marker_in_mid_sentence_waits_for_what_follows():
    usual, doubtful = StreamParser("hermes"), StreamParser("hermes")
    usual.feed("Checking.<tool_call>")
    doubtful.feed("It is in <tool_call>")
    assert usual.snapshot()[1:3] == (("<tool_call>",), "")
    assert doubtful.snapshot().held == "<tool_call>"
    assert "mentioned" in doubtful.snapshot().held_reason
