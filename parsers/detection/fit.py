"""How well one format explains a text, judged by parsing it."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ..format import Format
from ..formats import all_formats
from ..message import Message
from ..prompt import is_quoted, maybe_prompt_sign
from ..spelling import spell
from ..states import Sink
from ..stream import parse
from ..writing import spell_call

_DROPPING = {"stray_text", "stray_closer", "dropped", "malformed_call", "cut_off_marker"}
_FAULTS = _DROPPING | {"cut_off_call"}
# A format that needs no marker could only start a call at one of these.
_UNMARKED = re.compile(r'\[\s*\{|\{\s*"|\(\s*(?:\)|[\w$@.-]{1,256}\s*=)')
_WORD = re.compile(r'[\w.=]+| .*|".*')
_MARKERS_NAMED = 4
_USUAL_CLOSER = "</think>"


class Fit(NamedTuple):
    format: Format
    starts_in_reasoning: bool = False
    calls: int = 0
    # Characters, other than blanks, that it leaves as prose or drops.
    unexplained: int = 0
    # It finishes every call that it starts, and drops nothing.
    clean: bool = False
    has_markers: bool = False
    has_reasoning: bool = False
    # The first call is laid out just as this format's template would write it.
    same_layout: bool = False
    evidence: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    # What it leaves as prose.
    content: str = ""

    @property
    def rank(self) -> tuple[int, int, bool, bool]:
        return self.unexplained, -self.calls, bool(self.damage), not self.same_layout


def maybe_fit(text: str, format: Format, tools: object) -> Fit | None:
    markers = [marker for marker in signature(format) if marker in text]
    if not markers and not (_needs_no_marker(format) and _UNMARKED.search(text)):
        return None
    if not format.thinking:
        text = _after_foreign_reasoning(text, format)
    sign = maybe_prompt_sign(text, format)
    opened = sign is not None
    message = parse(text, format, tools=tools, starts_in_reasoning=opened)
    calls = len(message.tool_calls) + len(message.unfinished)
    unexplained = _unexplained(text, message, format)
    if not calls and unexplained >= _weight(text) and not _is_cut_off(message):
        return None
    return Fit(
        format,
        opened,
        calls,
        unexplained,
        clean=bool(message.tool_calls) and not any(d.kind in _FAULTS for d in message.diagnostics),
        has_markers=bool(markers),
        has_reasoning=opened or message.reasoning is not None,
        same_layout=_has_its_layout(text, message, format),
        evidence=_evidence(message, markers, sign),
        content=message.content or "",
    )


def leaves_nothing(fit: Fit) -> bool:
    """It reads every call as its template writes one, and no format has a marker in its prose."""
    if not (fit.clean and fit.has_markers and not fit.damage):
        return False
    if fit.format.spelling.argument and not fit.same_layout:
        return False
    markers = {marker for format in all_formats() for marker in (*signature(format), *format.stops)}
    return not (_UNMARKED.search(fit.content) or any(marker in fit.content for marker in markers))


@cache
def signature(format: Format) -> tuple[str, ...]:
    """The markers that lead out of its prose. Ends of turns are too widely shared to count."""
    prose = [
        state for state in format.states if state.sink is Sink.CONTENT or state.name == format.start
    ]
    markers = [piece for state in prose for piece in state.pieces if isinstance(piece, str)]
    # Of the bare words, only one that opens the calls is telling.
    words = {m for m in markers if _WORD.fullmatch(m)} - set(format.spelling.begin[:1])
    telling = [m for m in markers if len(m) > 2 and m not in words and m not in format.stops]
    return tuple(dict.fromkeys(telling))


def _needs_no_marker(format: Format) -> bool:
    return not {"[", "{"}.isdisjoint(format.by_name[format.start].pieces + format.states[0].pieces)


def _after_foreign_reasoning(text: str, format: Format) -> str:
    """A format with no thinking block is judged on what follows one, as a server would pair it."""
    _, found, after = text.partition(_USUAL_CLOSER)
    return after if found and not is_quoted(_USUAL_CLOSER, text, format) else text


def _weight(text: str | None) -> int:
    return sum(map(len, (text or "").split()))


def _unexplained(text: str, message: Message, format: Format) -> int:
    dropped = sum(
        _weight(text[d.start : d.end]) for d in message.diagnostics if d.kind in _DROPPING
    )
    # A thinking block that never closes may have swallowed another format's calls.
    thinking = format.thinking
    runs_on = (
        thinking
        and not (message.content or message.tool_calls)
        and spell(thinking.closer) not in text
    )
    return _weight(message.content) + dropped + (_weight(message.reasoning) if runs_on else 0)


def _is_cut_off(message: Message) -> bool:
    return any(diagnostic.kind == "cut_off_call" for diagnostic in message.diagnostics)


def _has_its_layout(text: str, message: Message, format: Format) -> bool:
    """Only tags have layouts that differ: every JSON envelope is written alike."""
    with suppress(ValueError, RecursionError):
        if format.spelling.argument and message.tool_calls:
            return spell_call(format, message.tool_calls[0]) in text
    return False


def _evidence(message: Message, markers: list[str], sign: str | None) -> tuple[str, ...]:
    sentences = []
    if markers:
        sentences.append(f"The text has {', '.join(markers[:_MARKERS_NAMED])}.")
    if sign:
        sentences.append(sign)
    for calls, verb in ((message.tool_calls, "finishes"), (message.unfinished, "cannot finish")):
        if calls:
            sentences.append(f"It {verb} {len(calls)} call{'s' * (len(calls) > 1)}.")
    return tuple(sentences)
