"""Tells a marker that a model used from one that a sentence mentions."""

import re
from functools import cache

from playground.model.markup import marker_pattern

# A format's markers that are also HTML, which reports are full of.
_HTML = r"</?(?:details|summary|pre|code|p|br|b|img|a|div|sub|kbd)\b|<!--"
# Those of a format that we lack, or with a suffix that a checkpoint adds.
_OTHER_MARKER = r"<[|｜][\w▁]{1,40}[|｜]>|</?(?:think|tool_call|tool_sep|arg_)\w{0,8}:\w{1,24}>"
_CLOSER = re.compile(r"</|\[/|<\|/|<\w+\|>|.*(?:end|END|close|eo[mt]|suffix|\|call\||\|return\|)")
# What follows an opener in a call: data, another marker, or a name with its arguments.
_CALL_GOES_ON = re.compile(
    r"""(?:\\n|\s){0,8}(?:[{\[]\s{0,40}["'{\w]|<[|｜\w])"""
    r"""|(?:\\n|\n)?(?:[\w.:="-][\w.:=" -]{0,80}?(?:(?<=[\w"])>|(?<! )<[|｜\w]|\[ARGS)"""
    r"|[\w.:-]{1,80}(?:\(|\s{0,2}(?:\\n)?[<{])|(?:commentary|analysis) to=)"
    r"""| name=["']"""
)
_UNMARKED_CALL = re.compile(r"""\{\s*"name"\s*:|\[\s*[\w.-]{1,64}\(\s*(?:\)|\w{1,64}\s*=)""")
# Only a prompt holds another's turn or the list of tools.
_PROMPT = re.compile(
    r"<[|｜][\w▁]{0,24}[|｜]?>(?:system|user|developer)\b|<start_of_turn>user|\[INST\]"
    r"|<[|｜](?:user|User|system|im_system|im_user)[|｜]>|\[AVAILABLE_TOOLS\]|<tools>\s*+\{.type"
)


@cache
def marker() -> re.Pattern[str]:
    return re.compile(rf"(?=[<\[])(?!{_HTML})(?:{marker_pattern()}|{_OTHER_MARKER})")


def is_closer(text: str) -> bool:
    return _CLOSER.match(text) is not None


def is_about_thinking(text: str) -> bool:
    return re.search("(?i)think|thought|reason", text) is not None


def is_used(found: re.Match[str]) -> bool:
    """It stands as it would in an output: alone on a line, or with a call after it."""
    text, (start, end) = found.string, found.span()
    before = text[max(start - 12, 0) : start].rstrip(" \t")
    starts_line = not before or before.endswith("\n")
    ends_line = not text[end : end + 12].partition("\n")[0].strip()
    if before.endswith("`") and not before.endswith("```"):
        return False
    if is_closer(found[0]):
        is_tight = is_about_thinking(found[0]) and text[start - 1 : start] in (".", "!", "?")
        return is_tight or (starts_line and ends_line)
    if is_about_thinking(found[0]):
        is_tight = text[end : end + 1].isalnum()
        return is_tight or (starts_line and (ends_line or text[end : end + 2].strip().isupper()))
    return (starts_line and ends_line) or _CALL_GOES_ON.match(text, end) is not None


def maybe_first_use(text: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
    found = marker().finditer(text, start, len(text) if end is None else end)
    return next(filter(is_used, found), None)


def maybe_last_marker(text: str) -> re.Match[str] | None:
    return max(marker().finditer(text), key=lambda found: found.start(), default=None)


def maybe_unmarked_call(text: str) -> re.Match[str] | None:
    return _UNMARKED_CALL.search(text)


def looks_like_output(text: str) -> bool:
    return bool(maybe_first_use(text) or maybe_unmarked_call(text))


def has_more_than_markers(text: str) -> bool:
    return re.search(r"\w", marker().sub("", text)) is not None


def has_a_call(text: str) -> bool:
    return looks_like_output(text) and has_more_than_markers(text)


def is_a_prompt(text: str) -> bool:
    return _PROMPT.search(text) is not None
