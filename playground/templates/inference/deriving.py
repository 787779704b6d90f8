"""Drafts whole definitions from what a template renders. Only a proof makes one good."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.templates.adapting import Json

from .call_text import CallText
from .described import described_markers
from .header_calls import header_calls
from .json_calls import json_calls
from .lexemes import is_marker, leading_blanks, pieces, shared_end, trailing_blanks
from .markers import given, marker
from .python_calls import python_calls
from .speaker import Speaker
from .tag_calls import tag_calls
from .thinking import Thinking
from .turns import ANSWER, CALLING, CONTENT, UNKNOWN_END

_DERIVERS = (json_calls, header_calls, python_calls, tag_calls)
_PADDING = ("after_open", "before_close", "after_close")


class _Prose(NamedTuple):
    """What stands around an answer, with its blanks, and then before the end of any turn."""

    open: str
    close: str
    message_close: str


def drafts(speaker: Speaker) -> Iterator[Json]:
    """The likeliest first."""
    prose = _prose(speaker)
    calling = (speaker.body(CALLING) or "").lstrip()
    empty_answer = ""
    if prose.open.strip() and prose.close.strip() and calling.startswith(prose.open.strip()):
        empty_answer = "".join(calling.partition(prose.close.strip())[:2])
        empty_answer = empty_answer if empty_answer != calling else ""
    text = CallText(speaker, empty_answer, prose.message_close)
    for derive in _DERIVERS:
        for calls in derive(text):
            framed = calls.get("framing") and not text.after_content.strip("\n")
            yield given(
                version=2,
                name="inferred",
                starts_in_reasoning=speaker.starts_in_reasoning,
                thinking=speaker.thinking and thinking_section(speaker.thinking),
                answers=prose.open.strip() and [_answer(prose, always=bool(empty_answer))],
                before_calls=framed and text.after_content,
                calls=calls,
                message_close=prose.message_close and marker(prose.message_close),
                **turn_ends(speaker, taken=repr((calls, prose, speaker.thinking))),
            )


def turn_ends(speaker: Speaker, taken: str = "") -> Json:
    """The definition's `stops` and `turn_starts`. No turn starts with a marker in `taken`."""
    template = speaker.template
    described = described_markers(template, "close", "content")
    ends = [*speaker.stops, *described, template.named_tokens.get("eos_token", "").strip()]
    stops = [
        stop
        for stop in dict.fromkeys(ends)
        if stop not in ("", UNKNOWN_END) and (stop in speaker.stops or stop not in taken)
    ]
    start = speaker.turn_start
    starts = is_marker(start) and start not in stops and start not in taken
    return given(stops=stops, turn_starts=starts and [start])


def thinking_section(thinking: Thinking) -> Json:
    after_open, _, after_close = thinking.padding
    newlines = {key: b for key, b in zip(_PADDING, thinking.padding, strict=True) if _is_lines(b)}
    return given(
        open=_spaced(thinking.open, after_open),
        close=_spaced(thinking.close, after_close),
        framing="\n" in "".join(thinking.padding) and "newlines",
        padding=newlines,
    )


def _is_lines(blanks: str) -> bool:
    return bool(blanks) and not blanks.strip("\n")


def _spaced(text: str, blanks: str) -> object:
    """Framing drops only newlines, so a marker takes in the spaces after it."""
    return [marker(text), "{spaces}"] if blanks.startswith(" ") else marker(text)


def _prose(speaker: Speaker) -> _Prose:
    opener, _, ending = (speaker.body(ANSWER) or "").partition(CONTENT)
    if not opener.strip():
        return _Prose("", "", ending.strip())
    shared = shared_end(ending.rstrip(), (speaker.body(CALLING) or "").rstrip()).strip()
    message_close = shared if shared and pieces(shared)[0] in pieces(ending)[1:] else ""
    return _Prose(opener, ending.rstrip().removesuffix(message_close), message_close)


def _answer(prose: _Prose, always: bool) -> Json:
    after_open, before_close = trailing_blanks(prose.open), leading_blanks(prose.close)
    blanks = leading_blanks(prose.open) + after_open + before_close
    return given(
        open=_spaced(prose.open, after_open),
        close=prose.close.strip() and marker(prose.close),
        framing="\n" in blanks and "newlines",
        padding=after_open == before_close and _is_lines(after_open) and after_open,
        always_written=always,
    )
