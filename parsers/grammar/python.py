"""EBNF, in xgrammar's dialect, for calls that are written as Python."""

from typing import Any

from ..format import Format
from ..formats import FormatSpec, all_formats, resolve_format
from ..spelling import text_of
from ..tools import read_tools
from .literals import Rules, quoted
from .nodes import BLANKS
from .schemas import Definitions


def ebnf(format: FormatSpec, tools: object) -> str:
    """A grammar for a turn that is one or more calls to `tools`, and nothing else.

    Raises `ValueError` for a mistake in the tools, or a format whose calls are not Python.
    """
    spec = resolve_format(format)
    if not spec.spelling.dialect.python:
        names = ", ".join(other.name for other in all_formats() if other.spelling.dialect.python)
        raise ValueError(
            f"{spec.name} has no EBNF grammar: its calls are not Python. "
            f"Use its structural tag, or choose from: {names}."
        )
    offered = [tool["function"] for tool in read_tools(tools) or ()]
    if not offered:
        raise ValueError("An EBNF grammar needs at least one tool.")
    return call_list(spec, offered, text_of(spec.spelling.begin), text_of(spec.spelling.end))


def call_list(
    format: Format,
    tools: list[dict[str, Any]],
    begin: str = "",
    end: str = "",
    *,
    one: bool = False,
) -> str:
    """Rules are numbered, so a tool's name only ever appears inside quotes."""
    definitions = Definitions()
    rules = Rules(format.spelling.dialect, definitions)
    calls = {}
    for index, tool in enumerate(tools):
        schema = definitions.adopt_parameters(tool)
        try:
            keywords = rules.keywords(schema)
        except RecursionError:
            what = f"the tool {tool['name']!r}"
            raise ValueError(f"The schema of {what} is too deep, or includes itself.") from None
        inside = "ws" if keywords == quoted("") else f"ws {keywords}"
        calls[f"call_{index}"] = f'{quoted(tool["name"] + "(")} {inside} ")"'
    between = text_of(format.spelling.between)
    mark = between.strip(BLANKS)
    separator = f"ws {quoted(mark)} ws" if mark else f"{quoted(between)} ws"
    more = "" if one else f" ({separator} call)*"
    root = [begin and quoted(begin), f"ws call{more} ws", end and quoted(end)]
    return rules.text({"root": " ".join(filter(None, root)), "call": " | ".join(calls), **calls})
