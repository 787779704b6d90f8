"""Finds the JSON objects, Python dicts and SDK reprs in a log, as plain data."""

import ast
import json
import re
from collections.abc import Iterator

from playground.inputs.forms.log_lines import lines_of
from playground.inputs.forms.python_source import maybe_syntax_tree, plain

_SDK_TYPE = (
    r"\b(?:ChatCompletion\w*|Completion|ModelResponse\w*|Choice\w*|Delta\w*|[A-Z]\w*Event"
    r"|(?:Parsed)?(?:Beta)?(?:Message|Response\w*|ToolUseBlock))(?:\[[\w~.]*\])?\("
)
_START = re.compile(rf"""\{{\s*(?:["']|$)|{_SDK_TYPE}""")
_DECODER = json.JSONDecoder()
# Log prefixes are short.
_LONGEST_PREFIX = 300


def objects_in(source: str) -> Iterator[tuple[str, dict[str, object] | None]]:
    """Each object with the text before it on its line; and each other line, with `None`."""
    lines = lines_of(source)
    number = 0
    while number < len(lines):
        line, number = lines[number], number + 1
        start = _START.search(line, 0, _LONGEST_PREFIX)
        if start and line.rstrip().endswith("{"):
            # Indented JSON ends at the first line that is indented no further than its start.
            indent, last = _indent(line), number
            while last < len(lines) - 1 and _indent(lines[last]) > indent:
                last += 1
            line, number = "\n".join(lines[number - 1 : last + 1]), last + 1
        value = _maybe_object(line[start.start() :]) if start else None
        yield (line[: start.start()], value) if start and value is not None else (line, None)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _maybe_object(text: str) -> dict[str, object] | None:
    try:
        value = _DECODER.raw_decode(text)[0]
    except (ValueError, RecursionError):
        tree = maybe_syntax_tree(text.strip().removesuffix(","), "eval")
        value = plain(tree.body) if isinstance(tree, ast.Expression) else None
    return value if isinstance(value, dict) else None
