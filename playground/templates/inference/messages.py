"""Derives a turn that is a series of messages, each with the assistant's header."""

from collections.abc import Iterator
from typing import Any

from playground.templates.adapting import Json

from .call_syntaxes import call_syntaxes
from .call_text import CallText
from .lexemes import NAME, first_pieces, is_marker, pieces
from .markers import given, marker
from .speaker import Speaker
from .turns import ANSWER, CONTENT, ONE_CALL, Turn


def message_drafts(speaker: Speaker) -> Iterator[Json]:
    """A definition's `messages` and `calls`."""
    start = speaker.header
    beside = speaker.body(Turn(content=CONTENT, calls=(ONE_CALL,))) or ""
    two = speaker.body(Turn(calls=(ONE_CALL, ONE_CALL))) or ""
    closer = speaker.thinking.close if speaker.thinking else ""
    series = next((text for text in (closer, beside, two) if start and start in text), "")
    answer, _, ending = (speaker.body(ANSWER) or "").partition(CONTENT)
    if not (pieces(series.partition(start or " ")[0]) and answer.strip()):
        return
    end = pieces(series.partition(start)[0])[-1]
    space = answer.startswith(" ")
    aside = beside.partition(CONTENT)[0] if CONTENT in beside else answer
    messages = given(
        start=marker(start),
        thinking=speaker.thinking and _header(speaker.thinking.open, space),
        answers=[_header(answer, space)],
        before_calls=aside.strip() not in ("", answer.strip()) and _header(aside, space),
        end=end,
        last_end_is_written=end in ending,
    )
    one = CallText(speaker).one.strip().removesuffix(end)
    for header in _call_headers(one):
        named = {"names_author": True} if header == NAME else {}
        if header and not named:
            named = {"call_header": _header(header, space)}
        # A call with no closer of its own ends with its message.
        for closing in ("", end):
            text = CallText(speaker, before=header, after=end, one_closed_by=closing)
            for calls in call_syntaxes(text):
                yield {"messages": messages | named, "calls": _fitted(calls, speaker, end, space)}


def _header(text: str, space: bool) -> Any:
    return ["{space}", marker(text)] if space else marker(text)


def _call_headers(one: str) -> list[str]:
    """What may belong to the message and not to the call: the name, if the call says it again."""
    if one.count(NAME) < 2:
        return ["", first_pieces(one)]
    before, _, after = one.partition(NAME)
    if not before:
        return [NAME]
    count = next((n for n, piece in enumerate(pieces(after), 1) if is_marker(piece)), 0)
    return [before + NAME + first_pieces(after, count + more) for more in range(3)]


def _fitted(calls: Json, speaker: Speaker, end: str, space: bool) -> Json:
    """A call that ends with its message may also end with the turn."""
    if "call" not in calls or calls["call"]["close"] != marker(end):
        return calls
    ends = [*dict.fromkeys(filter(None, (speaker.call_stop, end)))]
    opener = ["{space}", calls["call"]["open"]] if space else calls["call"]["open"]
    return calls | {"call": {"open": opener, "close": {"one_of": ends}}}
