"""Files made from a trace, to attach to a bug report or keep as a test."""

import json
from collections.abc import Callable

from playground.engines import registry
from playground.exports.expectation import expected_of, is_compared, right_message
from playground.exports.html import html
from playground.exports.markdown import markdown
from playground.exports.pytest_file import pytest_file
from playground.model import limits
from playground.model.errors import InputError
from playground.model.printable import plain_word
from playground.model.trace import SERVER, Trace, chunks_of, format_spec, tools_as_given


def export(trace: Trace, kind: str) -> tuple[str, str]:
    """A file name and its text."""
    if kind not in _KINDS:
        raise InputError(f"Unknown export {kind!r}. Choose from: {', '.join(KINDS)}.")
    name, write = _KINDS[kind]
    return name.format(plain_word(f"{trace['engine']['name']}_{trace['format']}")), write(trace)


def _case(trace: Trace) -> str:
    skips = trace.get("skip_special_tokens")
    case = {
        "id": f"{trace['engine']['name']}-{trace['format']}",
        "format": format_spec(trace),
        **{key: trace[key] for key in ("starts_in_reasoning", "finish_reason")},
        "tools": tools_as_given(trace),
        **({} if skips is None else {"skip_special_tokens": skips}),
        "output": trace["text"],
        "chunks": chunks_of(trace),
        "expected": expected_of(right_message(trace, of_any_engine=True)),
        **_parsers_of(trace),
    }
    return json.dumps(case) + "\n"


def _parsers_of(trace: Trace) -> dict[str, object]:
    """A case that expects one engine's own result can pass only on the parsers that gave it."""
    engine, is_own = trace["engine"], not is_compared(trace)
    known = registry.maybe_engine_of(trace)
    fields: dict[str, object] = {} if engine["name"] == SERVER else {"engine": engine["name"]}
    if known and known.version not in (None, known.usual_version()):
        fields["engine"] = f"{known.name}@{known.version}"
    if known and known.capabilities.named_parsers:
        fields["tool_parser"] = engine.get("tool_parser") or "none"
        fields["reasoning_parser"] = engine.get("reasoning_parser") or ("none" if is_own else None)
    return fields | ({"only_this_engine": True} if is_own else {})


def _saved(trace: Trace) -> str:
    text = json.dumps(trace, separators=(",", ":")) + "\n"
    limits.check_can_reopen(text)
    return text


def _test(trace: Trace) -> str:
    return pytest_file(trace, expected_of(right_message(trace)))


_KINDS: dict[str, tuple[str, Callable[[Trace], str]]] = {
    "pytest": ("test_{}.py", _test),
    "markdown": ("{}.md", markdown),
    "case": ("{}.jsonl", _case),
    "html": ("{}.html", html),
    "trace": ("{}.json", _saved),
}
KINDS = tuple(_KINDS)
