"""A user's text in Markdown, where it must show as it is and do nothing."""

import re

from playground.model.printable import escape_controls

# No markup, link, mention, emoji or reference to an issue is made of these alone.
_PLAIN_WORD = re.compile(r"(?!www\.|gh-\d)['\"(]*[^\W_](?:[\w',.\-]*[^\W_])?['\",.;:?)]*|\"+", re.I)
# A command of ours is already a code span, and is kept whole so that it can be copied.
_OUR_COMMAND = re.compile(r"`chunkscope [\w .-]+`[,.]?(?!\S)")
_WORD = re.compile(rf"{_OUR_COMMAND.pattern}|\S+")


def fenced(text: str, language: str) -> str:
    fence = _ticks(text, 3)
    return f"{fence}{language}\n{escape_controls(text)}\n{fence}"


def prose(text: str) -> str:
    """One paragraph, in which each word that could be taken for markup is a code span."""
    words = _WORD.findall(escape_controls(text))
    line = " ".join(word if _is_safe(word) else _code(word) for word in words)
    return re.sub(r"^(\d+)(?=[.)] )", r"\1\\", line)  # It would begin a list.


def _is_safe(word: str) -> bool:
    return bool(_PLAIN_WORD.fullmatch(word) or _OUR_COMMAND.fullmatch(word))


def _code(word: str) -> str:
    inside, stop = (word[:-1], word[-1]) if word[1:] and word[-1] in ",.;" else (word, "")
    ticks, pad = _ticks(inside, 1), " " * ("`" in inside)
    return f"{ticks}{pad}{inside}{pad}{ticks}{stop}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
