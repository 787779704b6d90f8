"""Tells a marker that prose only mentions from one that the model uses.

It is mentioned if it stands between two backticks or quotes, or in the middle of a sentence that
goes on in lower case. No chat template puts a marker in either place.
"""

import re

# How many characters on either side can matter.
BEFORE, AFTER = 4, 26
# And how many more, if the marker is only the start of a tag.
REST_OF_TAG = 81

_QUOTES = {"`": "`", '"': '"', "'": "'", "“": "”", "‘": "’"}
_MID_SENTENCE = re.compile(r"[^\W\d_][,:]? \(?\Z").search
_SENTENCE_GOES_ON = re.compile(r" (?:[a-z]{2,24}[ ,.\n]|[a-z] )|[,.;)][ ,.\n]").match
_TAG_TEXT = re.compile(rf"[^<>\s]{{0,{REST_OF_TAG - 1}}}").match
_TOO_EARLY = re.compile(r" [a-z]{0,24}|[,.;)]?").fullmatch


def judge_mention(before: str, after: str, *, ended: bool, quoted_only: bool) -> bool | None:
    """`None` if that depends on text that has not arrived, which `ended` rules out."""
    if closer := _QUOTES.get(before[-1:]):
        return after.startswith(closer) if after or ended else None
    if quoted_only or not _MID_SENTENCE(before):
        return False
    if not ended and _TOO_EARLY(after):
        return None
    return _SENTENCE_GOES_ON(after + "\n") is not None


def judge_tag_start(before: str, after: str, *, ended: bool, quoted_only: bool) -> bool | None:
    """The same for a marker such as `<function=`, which prose may mention with its whole tag."""
    alone = judge_mention(before, after[:AFTER], ended=ended, quoted_only=quoted_only)
    if alone is not False:
        return alone
    size = _TAG_TEXT(after).end()  # type: ignore[union-attr]
    if size < len(after) and after[size] != ">":
        return False
    rest = after[size + 1 : size + 1 + AFTER]
    return judge_mention(before, rest, ended=ended, quoted_only=quoted_only) and size < len(after)


def is_mention(text: str, start: int, end: int, *, quoted_only: bool = False) -> bool:
    before, after = text[max(start - BEFORE, 0) : start], text[end : end + AFTER]
    return bool(judge_mention(before, after, ended=True, quoted_only=quoted_only))


def find_used(text: str, marker: str) -> int:
    """Where `marker` first stands without only being mentioned, or -1."""
    start = text.find(marker)
    while start >= 0 and is_mention(text, start, start + len(marker)):
        start = text.find(marker, start + 1)
    return start
