"""A stranger's regular expression, compiled only if that is cheap."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

# `regex` writes a repeated part out once for each repeat that is required, at some hundred bytes a
# node, and no timeout covers that. Honest patterns stay in the hundreds.
_MOST_NODES = 100_000
_REQUIRED_REPEATS = re.compile(r"(\))?\{([0-9]+)|(\))\+")
# In verbose mode blanks and comments could hide a count. JSON Schema has no such mode.
_VERBOSE = re.compile(r"\(\?[\w-]*x")


def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    """Raises `ValueError` for a pattern that is too large, and `regex.error` for a wrong one."""
    if _VERBOSE.search(pattern) or _is_too_large(pattern):
        raise ValueError("a pattern is too large or complex")
    import regex  # Few schemas have a pattern, and a browser has no build of this library.

    return regex.compile(pattern, cache_pattern=False)


def _is_too_large(pattern: str) -> bool:
    """Errs on the safe side, by taking every repeated group to hold all the others."""
    nodes, copies = len(pattern), 1
    for group, digits, plus in _REQUIRED_REPEATS.findall(pattern):
        count = int(digits or 1)
        if group or plus:
            copies = min(copies * (count + 1), _MOST_NODES)
        else:
            nodes += count
    return nodes * copies > _MOST_NODES
