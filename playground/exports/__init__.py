"""Files made from a trace, to attach to a bug report or keep as a test."""

import json
from collections.abc import Callable

from playground.analysis.reference import has_reference, our_result
from playground.engines import registry
from playground.exports.html import html
from playground.exports.markdown import markdown
from playground.exports.pytest_file import pytest_file
from playground.model import limits
from playground.model.errors import InputError
from playground.model.messages import Expected, ExpectedCall
from playground.model.recording import Recording
from playground.model.trace import Trace, chunks_of, format_of, format_spec, is_client_trace


def export(trace: Trace, kind: str) -> tuple[str, str]:
    """A file name and its text."""
    if kind not in _KINDS:
        raise InputError(f"Unknown export {kind!r}. Choose from: {', '.join(KINDS)}.")
    name, write = _KINDS[kind]
    return name.format(f"{trace['engine']['name']}_{trace['format']}"), write(trace)


def _expected(trace: Trace, *, of_any_engine: bool = False) -> Expected:
    """Our own parse, or for a format that we lack, the engine's non-streaming one.

    What is expected `of_any_engine` has the reasoning, whichever parsers ran.
    """
    if is_client_trace(trace):
        raise InputError("These deltas were already parsed, so there is no input for a test.")
    recording, engine = Recording.behind(trace, format_of(trace)), registry.maybe_engine_of(trace)
    result = trace["result"]
    if has_reference(recording, engine):
        result = our_result(recording, None if of_any_engine else engine)
    if result is None:
        raise InputError(
            "Nothing says what to expect: the parser is for another format, and it failed."
        )
    try:
        calls: list[ExpectedCall] = [
            {"name": call["name"], "arguments": json.loads(call["arguments"])}
            for call in result["tool_calls"]
        ]
    except ValueError as error:
        raise InputError(f"The expected arguments cannot be read as JSON: {error}.") from error
    return {"reasoning": result["reasoning"], "content": result["content"], "tool_calls": calls}


def _case(trace: Trace) -> str:
    case = {
        "id": f"{trace['engine']['name']}-{trace['format']}",
        "format": format_spec(trace),
        **{key: trace[key] for key in ("starts_in_reasoning", "finish_reason", "tools")},
        "output": trace["text"],
        "chunks": chunks_of(trace),
        "expected": _expected(trace, of_any_engine=True),
    }
    return json.dumps(case) + "\n"


def _saved(trace: Trace) -> str:
    text = json.dumps(trace, separators=(",", ":")) + "\n"
    limits.check_can_reopen(text)
    return text


def _report(trace: Trace) -> str:
    return markdown(trace, None if is_client_trace(trace) else _expected(trace))


_KINDS: dict[str, tuple[str, Callable[[Trace], str]]] = {
    "pytest": ("test_{}.py", lambda trace: pytest_file(trace, _expected(trace))),
    "markdown": ("{}.md", _report),
    "case": ("{}.jsonl", _case),
    "html": ("{}.html", html),
    "trace": ("{}.json", _saved),
}
KINDS = tuple(_KINDS)
