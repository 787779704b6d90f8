"""Drafts whole definitions from what a template renders. Only a proof makes one good."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from playground.templates.adapting import Json

from .call_syntaxes import call_syntaxes
from .call_text import CallText
from .described import described_markers
from .lexemes import is_marker, leading_blanks, pieces, shared_end, trailing_blanks
from .markers import given, marker
from .messages import message_drafts
from .speaker import Speaker
from .thinking import Thinking
from .turns import ANSWER, CALLING, CONTENT, UNKNOWN_END

# A definition's lists are short.
_MOST_TOKENS = 16
_PADDING = ("after_open", "before_close", "after_close")


class _Prose(NamedTuple):
    """What stands around an answer, with its blanks, and then before the end of any turn."""

    open: str
    close: str
    message_close: str


def drafts(speaker: Speaker) -> Iterator[Json]:
    """The likeliest first."""
    for parts in chain(message_drafts(speaker), _block_drafts(speaker)):
        yield given(
            version=2,
            name="inferred",
            starts_in_reasoning=speaker.starts_in_reasoning,
            **parts,
            **_turn_ends(speaker, taken=repr(parts)),
            **_tokens(speaker),
        )


def _block_drafts(speaker: Speaker) -> Iterator[Json]:
    """For a turn that is one message: a thinking block, an answer and calls."""
    prose = _prose(speaker)
    opener, closer = prose.open.strip(), prose.close.strip()
    calling = (speaker.body(CALLING) or "").strip().removesuffix(prose.message_close).rstrip()
    before, after, role = "", prose.message_close, {}
    if opener and calling.startswith(opener):
        if closer and calling.endswith(closer):
            before, after, role = opener, closer, {"holds_calls": True}
        elif closer in calling:
            before = "".join(calling.partition(closer or opener)[:2])
            role = {"always_written": True}
    text = CallText(speaker, before, after)
    for calls in call_syntaxes(text):
        framed = calls.get("framing") and not text.after_content.strip("\n")
        yield given(
            thinking=speaker.thinking and _thinking(speaker.thinking),
            answers=opener and [_answer(prose) | role],
            before_calls=framed and text.after_content,
            calls=calls,
            message_close=prose.message_close and marker(prose.message_close),
        )


def _turn_ends(speaker: Speaker, taken: str) -> Json:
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


def _tokens(speaker: Speaker) -> Json:
    """What the tokenizer knows of the markers, if the template came with one."""
    thought = speaker.thinking[:2] if speaker.thinking else ()
    text = " ".join((*thought, speaker.body(ANSWER) or "", speaker.body(CALLING) or ""))
    used = [token for token in speaker.template.added_tokens if is_marker(token) and token in text]
    special = [token for token in used if token in speaker.template.special_tokens]
    return given(tokens=used[:_MOST_TOKENS], special_tokens=special[:_MOST_TOKENS])


def _thinking(thinking: Thinking) -> Json:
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
    message_close = (
        shared if shared != ending.strip() and is_marker(pieces(shared or "-")[0]) else ""
    )
    return _Prose(opener, ending.rstrip().removesuffix(message_close), message_close)


def _answer(prose: _Prose) -> Json:
    after_open, before_close = trailing_blanks(prose.open), leading_blanks(prose.close)
    blanks = leading_blanks(prose.open) + after_open + before_close
    return given(
        open=_spaced(prose.open, after_open),
        close=prose.close.strip() and marker(prose.close),
        framing="\n" in blanks and "newlines",
        padding=after_open == before_close and _is_lines(after_open) and after_open,
    )
