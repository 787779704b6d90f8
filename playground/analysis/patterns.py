"""A stranger's regular expression, compiled only if that is cheap."""

import re
from collections.abc import Callable
from importlib import import_module

from playground.model.browser import IN_BROWSER

# Whether a text has a match. Outside a browser, it raises `TimeoutError` after the given seconds.
Search = Callable[[str, float], bool]

# `regex` writes a repeated part out once for each repeat that is required, at some hundred bytes a
# node, and no timeout covers that. Honest patterns stay in the hundreds.
_MOST_NODES = 100_000
_REQUIRED_REPEATS = re.compile(r"(\))?\{([0-9]+)|(\))\+")
# In verbose mode blanks and comments could hide a count. JSON Schema has no such mode.
_VERBOSE = re.compile(r"\(\?[\w-]*x")


def compile_pattern(pattern: str) -> Search:
    """Raises `ValueError` for a pattern that is too large, and another for a wrong one."""
    if _VERBOSE.search(pattern) or _is_too_large(pattern):
        raise ValueError("a pattern is too large or complex")
    if IN_BROWSER:
        return _compile_in_a_browser(pattern)
    import regex  # Few schemas have a pattern.

    compiled = regex.compile(pattern, cache_pattern=False)
    return lambda text, seconds: bool(compiled.search(text, timeout=seconds))


def _compile_in_a_browser(pattern: str) -> Search:
    r"""There is no build of `regex` there. What `re` lacks, such as `\p{L}`, the browser has."""
    try:
        find = re.compile(pattern).search
    except re.error:
        find = import_module("js").RegExp.new(pattern, "u").test
    return lambda text, _: bool(find(text))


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
