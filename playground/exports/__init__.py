"""Files made from a trace, to attach to a bug report or keep as a test."""

import json
from collections.abc import Callable
from typing import Any

from playground.analysis.reference import has_reference, our_result
from playground.exports.html import html
from playground.exports.markdown import markdown
from playground.exports.pytest_file import pytest_file
from playground.model import limits
from playground.model.errors import InputError
from playground.model.trace import CLIENT, Trace, chunks_of


def export(trace: Trace, kind: str) -> tuple[str, str]:
    """A file name and its text."""
    if kind not in _KINDS:
        raise InputError(f"Unknown export {kind!r}. Choose from: {', '.join(KINDS)}.")
    name, write = _KINDS[kind]
    return name.format(f"{trace['engine']['name']}_{trace['format']}"), write(trace)


def _expected(trace: Trace) -> dict[str, Any]:
    """Our own parse, or for a format that we lack, the engine's non-streaming one."""
    if trace["engine"]["name"] == CLIENT:
        raise InputError("These deltas were already parsed, so there is no input for a test.")
    result = our_result(trace) if has_reference(trace) else trace["result"]
    if result is None:
        raise InputError(
            "Nothing says what to expect: the parser is for another format, and it failed."
        )
    try:
        calls = [
            {"name": c["name"], "arguments": json.loads(c["arguments"])}
            for c in result["tool_calls"]
        ]
    except ValueError as error:
        raise InputError(f"The expected arguments cannot be read as JSON: {error}.") from error
    return {"reasoning": result["reasoning"], "content": result["content"], "tool_calls": calls}


def _case(trace: Trace) -> str:
    """A case describes the format, so it expects reasoning whichever parsers ran."""
    own: Trace = {**trace, "engine": {"name": "builtin", "version": ""}}
    ours = has_reference(trace) and trace["engine"]["name"] != CLIENT
    expected = _expected(own if ours else trace)
    case = {
        "id": f"{trace['engine']['name']}-{trace['format']}",
        "format": trace.get("custom_format") or trace["format"],
        **{key: trace[key] for key in ("starts_in_reasoning", "finish_reason", "tools")},
        "output": trace["text"],
        "chunks": chunks_of(trace),
        "expected": expected,
    }
    return json.dumps(case) + "\n"


def _saved(trace: Trace) -> str:
    text = json.dumps(trace, separators=(",", ":")) + "\n"
    limits.check_can_reopen(text)
    return text


def _report(trace: Trace) -> str:
    return markdown(trace, None if trace["engine"]["name"] == CLIENT else _expected(trace))


_KINDS: dict[str, tuple[str, Callable[[Trace], str]]] = {
    "pytest": ("test_{}.py", lambda trace: pytest_file(trace, _expected(trace))),
    "markdown": ("{}.md", _report),
    "case": ("{}.jsonl", _case),
    "html": ("{}.html", html),
    "trace": ("{}.json", _saved),
}
KINDS = tuple(_KINDS)
