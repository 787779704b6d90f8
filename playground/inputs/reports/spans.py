"""Finds the commands, scripts, values, logs and outputs in text that no fence divides."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from playground.inputs.reports import extents, markers
from playground.inputs.reports.bare_outputs import output_end
from playground.inputs.reports.quoted_outputs import is_in_a_string
from playground.inputs.reports.roles import maybe_label_end

Kind = Literal["command", "script", "template", "source", "log", "value", "output", "label", "text"]

_STARTS: tuple[tuple[Kind, Callable[[str, int], int | None]], ...] = (
    ("command", extents.maybe_command),
    ("source", extents.maybe_diff),
    ("template", extents.maybe_template),
    ("value", extents.maybe_events),
    ("value", extents.maybe_listed_chunks),
    ("log", extents.maybe_log),
    ("script", extents.maybe_script),
    ("value", extents.maybe_value),
    ("value", extents.maybe_tagged_value),
)
_INDENT = re.compile(r"[ \t]*+")
_VALUE_AFTER_WORDS = re.compile(r"""[:：] (?=\{["']|\[\{|\[\w+\(\w+=|data: ?\{|\w+\(\w+=)""")
# An error is read with the words that say whose it is.
_QUOTING_ERROR = re.compile(r"(?i)failed to parse|error parsing|parsing failed|failed_generation")
# The rest of a line is searched again after each span in it, unless it is longer than this.
_LONGEST_REST = 5_000


class Span(NamedTuple):
    kind: Kind
    start: int
    end: int


def next_spans(text: str, start: int) -> Iterator[Span]:
    """The spans that begin on the rest of this line. The last may end on a later one."""
    end = extents.line_end(text, start)
    at = _INDENT.match(text, start).end()  # type: ignore[union-attr]
    is_mid_line = text[start - 1 : start] not in ("", "\n")
    if at == end or (is_mid_line and end - at > _LONGEST_REST):
        yield Span("text", start, end)
        return
    if label := maybe_label_end(text[start : min(end, start + 120)]):
        yield Span("label", start, start + label)
        at = start = _INDENT.match(text, start + label).end()  # type: ignore[union-attr]
    if span := _maybe_span(text, at):
        yield span
    elif (
        use := markers.maybe_first_use(text, at, min(end + 200, len(text)))
    ) and use.start() < end:
        yield from _around_an_output(text, start, use)
    elif _QUOTING_ERROR.search(text, at, end) and re.search(r"""=["']|": ?\"""", text[at:end]):
        yield Span("text" if "`" in text[at : min(end, at + 80)] else "log", at, end)
    elif call := _maybe_unmarked_call(text, at, end):
        yield Span("text", start, call.start)
        yield call
    elif (words := _VALUE_AFTER_WORDS.search(text, at, end)) and "`" not in text[at : words.end()]:
        yield Span("text", start, words.end())
        yield _maybe_span(text, words.end()) or Span("text", words.end(), end)
    else:
        yield Span("text", start, end)


def _maybe_unmarked_call(text: str, start: int, end: int) -> Span | None:
    line = text[start:end]
    found = markers.maybe_unmarked_call(line)
    if not found or re.search(r"""[`"{]|<code>""", before := line[: found.start()]):
        return None
    first = start + len(before.removesuffix("["))
    length = extents.value_end(text[first : extents.brackets_end(text, first)], 0)
    word = re.search(r"\w*\Z", text[max(first - 20, start) : first])
    return Span("output", first - len(word[0] if word else ""), first + length)


def _maybe_span(text: str, start: int) -> Span | None:
    for kind, maybe_end in _STARTS:
        if (end := maybe_end(text, start)) is not None:
            return Span(kind, start, end)
    return None


def _around_an_output(text: str, start: int, use: re.Match[str]) -> Iterator[Span]:
    before = text[start : use.start()]
    if before.count("`") % 2 or before.count("<code>") > before.count("</code>"):
        yield Span("text", start, extents.line_end(text, start))
    elif _QUOTING_ERROR.search(before) or is_in_a_string(use):
        yield Span("log", start, extents.line_end(text, output_end(text, use)))
    else:
        yield Span("text", start, use.start())
        yield Span("output", use.start(), output_end(text, use))


def spans_in(text: str) -> Iterator[Span]:
    at = 0
    while at < len(text):
        for span in next_spans(text, at):
            yield span
        at = max(span.end + (text[span.end : span.end + 1] == "\n"), at + 1)
