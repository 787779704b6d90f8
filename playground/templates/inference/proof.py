"""Renders fresh turns, parses them back, and tells a format's limits from a wrong definition."""

import json
from functools import cached_property
from typing import NamedTuple

from parsers import Message, parse
from playground.templates.adapting import Json

from .conversations import CASES, Case, case_of
from .lexemes import pieces
from .speaker import Speaker
from .turns import CALLING, IDS, VALUES, Call, Turn

# Enough of a text's start to tell whether it was rendered.
_START = 8


class Proof(NamedTuple):
    conversations: int
    # What no definition could bring back, and blanks that reach the client.
    losses: list[str]
    blanks: list[str]
    # What shows that the definition is wrong. The proof stops there.
    fault: str | None = None


class Prover:
    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker

    def prove(self, format: str | Json) -> Proof:
        losses: list[str] = []
        blanks: list[str] = []
        count = 0
        for case in self._cases:
            text = self._speaker.output(case.turn)
            if text is None and case not in CASES[:2]:
                losses.append(f"The template refuses {case.what}.")
                continue
            text = text or ""
            expected = case.turn if case in CASES[:2] else _as_rendered(case.turn, text)
            losses += _left_out(case.turn, expected)
            if self._takes_content_for_reasoning(expected):
                expected = expected._replace(reasoning=expected.content, content="")
                losses.append("The template writes content beside calls as reasoning.")
            if _has_late_id(expected, text):
                losses.append("An id that follows its call's arguments is replaced by a new one.")
            opened = self._speaker.starts_in_reasoning
            message = parse(text, format, tools=case.turn.tools or None, starts_in_reasoning=opened)
            count += 1
            blanks += _stray_blanks(expected, message)
            problem = _maybe_problem(expected, message, text, strict=case.is_plain)
            if problem is None:
                continue
            limit = None if case.is_plain else self._maybe_limit(case, text, message)
            if limit is None:
                fault = f"In a turn with {case.what}, {problem}."
                return Proof(count, _distinct(losses), _distinct(blanks), fault)
            losses.append(f"{case.what[0].upper()}{case.what[1:]} does not survive: {limit}.")
        return Proof(count, _distinct(losses), _distinct(blanks))

    @cached_property
    def _cases(self) -> tuple[Case, ...]:
        """With values that hold what ends a value, and what ends a call."""
        closers = pieces((self._speaker.body(CALLING) or "").partition(VALUES[0])[2])
        held = dict.fromkeys([*closers[:1], *closers[-1:]])
        return *CASES, *(case_of(f"a string that holds {each}", f"a {each} b") for each in held)

    def _takes_content_for_reasoning(self, turn: Turn) -> bool:
        thinking = self._speaker.thinking
        if not (thinking and turn.calls and turn.content) or turn.reasoning:
            return False
        return turn.content[:_START] not in (self._speaker.body(turn) or "")

    def _maybe_limit(self, case: Case, text: str, message: Message) -> str | None:
        """Why the text itself does not say what the value was."""
        if not case.turn.calls:
            return "part of it reads as one of the format's markers"
        read = _calls_of(message)
        if read and self._speaker.output(case.turn._replace(calls=read)) == text:
            value = next(iter(case.turn.calls[0].arguments))
            twin = _spelled(read[0].arguments[value]) if value in read[0].arguments else "no value"
            return f"the template writes it exactly as it writes {twin}"
        given = next(iter(case.turn.calls[0].arguments.values()))
        after = (self._speaker.body(CALLING) or "").partition(VALUES[0])[2].lstrip()
        raw = given if isinstance(given, str) else None
        for spelling in (raw,) if raw is not None else (str(given), json.dumps(given)):
            if spelling not in text:
                continue
            if after[:1] in ("'", '"') and any(c in spelling for c in (after[0], "\\", "\n")):
                return "the template puts it in quotes and escapes nothing"
            if closer := next((each for each in pieces(after) if each in (raw or "")), None):
                return f"nothing escapes {closer}, which also ends a value or a call"
        return None


def _distinct(sentences: list[str]) -> list[str]:
    return [*dict.fromkeys(sentences)]


def _as_rendered(turn: Turn, text: str) -> Turn:
    """Without the parts that the template left out."""
    return Turn(
        turn.reasoning if turn.reasoning[:_START] in text else "",
        turn.content if turn.content[:_START] in text else "",
        tuple(call for call in turn.calls if call.name in text),
    )


def _has_late_id(turn: Turn, text: str) -> bool:
    """A stream sends a call's id with its name, before any argument."""
    before, found, _ = text.partition(IDS[0])
    return bool(found and turn.calls) and next(iter(turn.calls[0].arguments), "{}") in before


def _left_out(turn: Turn, rendered: Turn) -> list[str]:
    losses = []
    if turn.calls and turn.content != rendered.content:
        losses.append("The template leaves out content beside calls.")
    if turn.calls and not rendered.calls:
        losses.append("The template leaves out the calls of some turns.")
    elif turn.calls != rendered.calls:
        losses.append("The template writes only one call a turn.")
    return losses


def _prose(turn: Turn, message: Message) -> list[tuple[str, str, str]]:
    return [
        ("reasoning", turn.reasoning, message.reasoning or ""),
        ("content", turn.content, message.content or ""),
    ]


def _stray_blanks(turn: Turn, message: Message) -> list[str]:
    return [
        f"Blanks that the template writes around the {part} are read as part of it."
        for part, written, read in _prose(turn, message)
        if read != written == read.strip()
    ]


def _calls_of(message: Message) -> tuple[Call, ...]:
    return tuple(Call(call.name, json.loads(call.arguments)) for call in message.tool_calls)


def _spelled(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def _maybe_problem(turn: Turn, message: Message, text: str, strict: bool) -> str | None:
    read = _calls_of(message)
    if len(read) != len(turn.calls):
        return f"{len(read)} of {len(turn.calls)} calls came back"
    ids = [call.id for call in message.tool_calls]
    for call, back, read_id, call_id in zip(turn.calls, read, ids, IDS, strict=False):
        if _spelled(call) != _spelled(back):
            return f"the call to {call.name} came back as {back.name} {_spelled(back.arguments)}"
        if call_id in text and call_id not in read_id and not _has_late_id(turn, text):
            return f"the id of the call to {call.name} was lost"
    for part, written, prose in _prose(turn, message):
        if prose.strip() != written:
            return f"the {part} came back as {_spelled(prose)}"
    if strict and message.diagnostics:
        return f"the parser reported: {message.diagnostics[0].message.rstrip('.')}"
    return None
