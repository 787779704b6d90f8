"""Finds text that reads as a tool call in no particular format."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ..detection.markers import Code
from ..terminals import MAX_NAME
from .parsed import Parsed, Region

# Each candidate is read to its end, so a text full of examples is given up on.
_MAX_CANDIDATES = 20

_QUOTE = r"""\\?["']"""
_NAME_KEY = "(?:name|tool_name|tool|function|function_name|action)"
_ARGUMENTS_KEY = "(?:arguments|parameters|args|params|input|action_input)"
_OTHER_KEY = rf"{_QUOTE}(?!description)\w{{1,32}}{_QUOTE}"
_OTHER_FIELDS = rf"(?:{_OTHER_KEY}\s*+:\s*+[^\s,{{\[]{{1,64}}\s*+,\s*+){{0,3}}"
_NAME = rf"[\w.:/@-]{{1,{MAX_NAME}}}"
_KEYWORD = r"\(\s*+\w{1,64}\s*+=(?!=)"

# A tool's definition has the same keys as a call, but a schema for its arguments.
_NO_SCHEMA = rf"(?!\s*+\{{\s*+{_QUOTE}(?:type{_QUOTE}\s*+:\s*+{_QUOTE}object|properties){_QUOTE})"
_ENVELOPE = re.compile(
    rf"\{{\s*+{_OTHER_FIELDS}{_QUOTE}{_NAME_KEY}{_QUOTE}\s*+:\s*+{_QUOTE}(?P<name>{_NAME}){_QUOTE}"
    rf"\s*+,\s*+{_OTHER_FIELDS}{_QUOTE}{_ARGUMENTS_KEY}{_QUOTE}\s*+:{_NO_SCHEMA}"
)
_PYTHON_LIST = re.compile(rf"\[\s*+(?P<name>[\w.-]{{1,64}}){_KEYWORD}")
_PYTHON_CALL = re.compile(rf"(?m)(?:^|(?<=[>.]))(?P<name>[\w-]{{1,64}}){_KEYWORD}")
# What is left of a call without its markers, as the first thing in a plain fence or a tag.
_DRESSED = re.compile(
    r"(?:```(?:json)?\n|[a-z]>\n?)(?:call:(\w{1,64})\{"
    r'|(?:[\w =]{0,32}functions\.)?([\w-]{1,64})(?::\d+| json|\n```json\n)?\{\s*+")'
    rf"|```tool_code\n(?:print\()?([\w.]{{1,64}}){_KEYWORD}"
    r'|(?:invoke name|call tool)="([\w.-]{1,64})"'
)

_AN_EXAMPLE_FOLLOWS = re.compile(
    r"(?i)\b(?:example|e\.g\.|such as|looks? like|like (?:this|so)|format|syntax|writes?|emits?)\b"
).search
_ENDS_MID_SENTENCE = re.compile(r"[^\W\d_][,:]? \Z").search
_SENTENCE_GOES_ON = re.compile(r"(?:</?\w+>)?[,;]? [a-z]{1,24}[ ,.]").match
_ONLY_MARKUP = re.compile(r"(?:[\s`\]});,]|</?[^<>\n]{1,64}>)*+").fullmatch
_TAG_BEFORE = re.compile(r"(<[^<>/\n][^<>\n]{0,64}>)[\s\[]*+\Z").search
_BRACKET = re.compile(r""""(?:[^"\\\n]|\\.)*+"|[\[({]|([\])}])""")
# The tag or bracket that a name stands in.
_STILL_OPEN = re.compile(r'(?:<[^<>\n]*|\{\s*"(?:[^\n]*"|)|\[\s*)\Z').search
_NEAR = 120


class CallText(NamedTuple):
    name: str
    start: int
    end: int
    fenced: bool
    # The tag right before it, if there is one.
    tag: str | None


def maybe_call(parsed: Parsed, region: Region) -> CallText | None:
    """The first that is not just an example in prose about calls."""
    text, code = parsed.text, None
    for pattern in _patterns(parsed):
        for match in islice(pattern.finditer(text, *region), _MAX_CANDIDATES):
            code = code or Code(text, *region)
            start = match.start(match.lastindex or 0) if pattern is _DRESSED else match.start()
            if pattern not in (_ENVELOPE, _PYTHON_LIST, _PYTHON_CALL):
                opened = _STILL_OPEN(text, max(region.start, start - _NEAR), start)
                start = opened.start() if opened else start
            span = code.around(start)
            before = text[max(region.start, start - _NEAR) : start]
            tag = _TAG_BEFORE(before)
            call = CallText(
                name=next(name for name in match.groups() if name),
                start=start,
                end=_end_of_brackets(text, start, match.end(), region.end),
                fenced=span is not None and text.startswith("```", span[0]),
                tag=tag[1] if tag else None,
            )
            is_code = pattern is _PYTHON_CALL and span and not text.startswith("```\n", span[0])
            if not (is_code or _is_example(parsed, region, call, span)):
                return call
    return None


def _patterns(parsed: Parsed) -> Iterator[re.Pattern[str]]:
    yield _ENVELOPE
    yield _PYTHON_LIST
    yield _DRESSED
    if names := tuple(name for name in parsed.schemas if len(name) <= MAX_NAME):
        yield _offered(names)
    elif parsed.format.spelling.dialect.python:
        yield _PYTHON_CALL


@lru_cache(maxsize=16)
def _offered(names: tuple[str, ...]) -> re.Pattern[str]:
    """An offered tool's name, with any of the punctuation that starts a call around it."""
    name = f"({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"
    described = rf"{_QUOTE}\s*+,\s*+{_QUOTE}(?:description{_QUOTE}|{_ARGUMENTS_KEY}{_QUOTE})"
    shapes = [
        rf"{_NAME_KEY}{_QUOTE}\s*+:\s*+{_QUOTE}{name}(?!{described}){_QUOTE}",
        rf"""{_NAME_KEY}[=>]["']?{name}(?![\w-])""",
        rf"Action: {name}\s++Action Input:",
        rf"{_QUOTE}{name}{_QUOTE}\s*+:\s*+\{{(?!\s*+{_QUOTE}(?:description|parameters){_QUOTE})",
        rf"(?<![\w-]){name}\[[A-Z_]{{2,16}}\]",
        rf"<{name}(?:\s[^<>\n]{{0,256}})?/?>",
        rf"(?<![\w-]){name}(?:{_KEYWORD}|\(\s*+[){{\"']|(?::\d+)?\s*+(?:```\w*\s*+)?[{{<])",
    ]
    return re.compile("|".join(shapes))


def _end_of_brackets(text: str, start: int, end: int, limit: int) -> int:
    """Where the first bracket in a range closes, or where its line ends if it has none."""
    if not any(bracket in text[start:end] for bracket in "[({"):
        line_end = text.find("\n", end, limit)
        return limit if line_end < 0 else line_end
    depth = 0
    for found in _BRACKET.finditer(text, start, limit):
        depth += -1 if found[1] else found[0] in "[({"
        if found[1] and depth <= 0:
            return found.end()
    return limit


def _is_example(
    parsed: Parsed, region: Region, call: CallText, code: tuple[int, int] | None
) -> bool:
    text = parsed.text
    start, end = (code[0], max(code[1], call.end)) if code else (call.start, call.end)
    before, after = text[max(region.start, start - _NEAR) : start], text[end : region.end]
    is_last = _ONLY_MARKUP(after) is not None
    if is_last and _ONLY_MARKUP(before):
        return False
    if (code and not call.fenced) or (_ENDS_MID_SENTENCE(before) and _SENTENCE_GOES_ON(after)):
        return True
    if call.name in parsed.schemas:
        return False
    return bool(parsed.schemas and not is_last) or bool(_AN_EXAMPLE_FOLLOWS(before))
