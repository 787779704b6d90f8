"""How well one format explains a text, judged by parsing it."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ..format import Format
from ..formats.built_in import is_common
from ..mentions import find_used
from ..message import Message
from ..prompt import is_quoted, maybe_prompt_sign
from ..readers.strings import escape
from ..readings import UNSHARED, Readings, Tools
from ..spelling import spell
from ..stream import parse
from ..writing import spell_call
from .markers import is_everyday, owners, turn_tokens, used_markers
from .signs import all_signs, tags_of

_DROPPING = {"stray_text", "stray_closer", "dropped", "malformed_call", "cut_off_marker"}
_FAULTS = _DROPPING | {"cut_off_call", "missing_opener"}
# A format that needs no marker could only start a call at one of these.
_UNMARKED = re.compile(r'\[\s*\{|\{\s*"|\(\s*(?:\)|[\w$@.-]{1,256}\s*=)')
_FENCED = re.compile(r"```\w*\s*\[")
_MARKERS_NAMED = 4
_USUAL_CLOSER = "</think>"


class Fit(NamedTuple):
    format: Format
    starts_in_reasoning: bool = False
    calls: int = 0
    # Whole calls that it leaves in the thinking block.
    calls_in_reasoning: int = 0
    # How many of the text's markers, outside calls' arguments, are not its own.
    foreign_markers: int = 0
    # Characters, other than blanks, that it leaves as prose or drops.
    unexplained: int = 0
    # It finishes every call that it starts, and drops and repairs nothing.
    clean: bool = False
    # A call lacks the wrapper that this format would put around it.
    lacks_opener: bool = False
    has_markers: bool = False
    # The first call is laid out just as this format's template would write it.
    same_layout: bool = False
    evidence: tuple[str, ...] = ()
    damage: tuple[str, ...] = ()
    message: Message | None = None

    @property
    def rank(self) -> tuple[int, ...]:
        """Layout alone is too little to prefer a rare format to a common one."""
        return (
            not (self.clean and (self.has_markers or not self.foreign_markers)),
            self.foreign_markers,
            self.unexplained,
            -self.calls - self.calls_in_reasoning,
            bool(self.damage),
            self.lacks_opener,
            not is_common(self.format),
            not self.same_layout,
        )


class Sample:
    """A text to fit formats to, with the markers that it uses."""

    def __init__(self, text: str, readings: Readings = UNSHARED) -> None:
        self.text = text
        self.readings = readings
        tags = [*dict.fromkeys(f.marker for f in used_markers(text) if f.marker in owners())]
        self.call_tags = [tag for tag in tags if tag not in turn_tokens()]
        self.last_tags = [tag for tag in tags if text.rstrip().endswith(tag)]


def maybe_fit(sample: Sample, format: Format, tools: Tools) -> Fit | None:
    own = tags_of(format)
    markers = [tag for tag in sample.call_tags or sample.last_tags if tag in own]
    markers += [word for word in all_signs()[format.name].words if word in sample.text]
    if not markers and not (_needs_no_marker(format) and _UNMARKED.search(sample.text)):
        return None
    text = sample.text if format.thinking else _after_foreign_reasoning(sample.text, format)
    sign = maybe_prompt_sign(text, format)
    opened = sign is not None
    message = sample.readings.read(text, format, tools, opened).message
    calls = len(message.tool_calls) + len(message.unfinished)
    unexplained = _unexplained(text, message, format)
    telling = [m for m in markers if m in own and m in text and not is_everyday(m)]
    if not (calls or telling or unexplained < _weight(text) or _is_cut_off(message)):
        return None
    # A closer for an opener that this format never closes: some other model chose that tag.
    if any(
        f"</{tag[1:]}" in (message.content or "") and f"</{tag[1:]}" not in own for tag in telling
    ):
        return None
    # Any model may put JSON in a fence, so that is no sign of a format that allows it.
    if not telling and "```" in format.literals and _FENCED.search(text):
        return None
    return Fit(
        format,
        opened,
        calls,
        calls_in_reasoning=_calls_in_reasoning(message, format, telling),
        foreign_markers=_count_foreign(sample, text, message, format),
        unexplained=unexplained,
        clean=_is_clean(sample, message, own),
        lacks_opener=any(d.kind == "missing_opener" for d in message.diagnostics),
        has_markers=bool(markers),
        same_layout=_has_its_layout(text, message, format),
        evidence=_evidence(message, markers, sign),
        message=message,
    )


def _is_clean(sample: Sample, message: Message, own: tuple[str, ...]) -> bool:
    """Another format's closer, with no other text, shows that these calls are that format's."""
    content = (message.content or "").strip()
    is_closer = content.startswith("</") and content in sample.call_tags and content not in own
    has_fault = is_closer or any(d.kind in _FAULTS for d in message.diagnostics)
    return bool(message.tool_calls) and not has_fault


def leaves_nothing(fit: Fit) -> bool:
    """It reads every call as its template writes one, and no format has a marker in its prose."""
    if not (fit.message and fit.clean and fit.has_markers) or fit.damage or fit.foreign_markers:
        return False
    if fit.format.spelling.argument and not fit.same_layout:
        return False
    content = fit.message.content or ""
    words = (word for signs in all_signs().values() for word in signs.words)
    return not (_UNMARKED.search(content) or any(m in content for m in (*owners(), *words)))


@lru_cache(maxsize=128)
def _needs_no_marker(format: Format) -> bool:
    return not {"[", "{"}.isdisjoint(format.by_name[format.start].pieces + format.states[0].pieces)


def _after_foreign_reasoning(text: str, format: Format) -> str:
    """A format with no thinking block is judged on what follows one, as a server would pair it."""
    start = find_used(text, _USUAL_CLOSER)
    if start < 0 or is_quoted(_USUAL_CLOSER, start, text, format):
        return text
    return text[start + len(_USUAL_CLOSER) :]


def _weight(text: str | None) -> int:
    return sum(map(len, (text or "").split()))


def _unexplained(text: str, message: Message, format: Format) -> int:
    dropped = sum(
        _weight(text[d.start : d.end]) for d in message.diagnostics if d.kind in _DROPPING
    )
    if dropped and not (message.tool_calls or message.unfinished):
        # Where each format gives up on a call that none can read says nothing about it.
        return _weight(text) - _weight(message.reasoning)
    # A thinking block that never closes may have swallowed another format's calls.
    thinking = format.thinking
    runs_on = (
        thinking
        and not (message.content or message.tool_calls)
        and spell(thinking.closer) not in text
    )
    return _weight(message.content) + dropped + (_weight(message.reasoning) if runs_on else 0)


def _count_foreign(sample: Sample, text: str, message: Message, format: Format) -> int:
    calls = message.tool_calls + message.unfinished
    foreign = [tag for tag in sample.call_tags if tag not in tags_of(format) and tag in text]
    if format.layout.between and message.content:
        # A header that it leaves in the content is another format's, though made of its tokens.
        own = (tag for tag in sample.call_tags if tag in tags_of(format))
        foreign += [tag for tag in own if find_used(message.content, tag) >= 0]
    return sum(not any(escape(tag) in call.arguments for call in calls) for tag in foreign)


def _calls_in_reasoning(message: Message, format: Format, markers: list[str]) -> int:
    reasoning = message.reasoning or ""
    if not any(marker in reasoning for marker in markers):
        return 0
    return len(parse(reasoning, format, starts_in_reasoning=False).tool_calls)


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
