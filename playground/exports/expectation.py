"""What a test or a case expects of a run, and whether the run met that."""

import json
from collections.abc import Collection
from typing import Any

from playground.analysis.reference import has_reference, our_result
from playground.engines import registry
from playground.model.errors import InputError
from playground.model.messages import TEXT_FIELDS, AssistantMessage, Expected, ExpectedCall
from playground.model.recording import Recording
from playground.model.trace import Trace, format_of, is_client_trace


def is_compared(trace: Trace) -> bool:
    """Whether our own parse says what the engine should give."""
    if "compared" in trace:
        return trace["compared"]
    return has_reference(Recording.behind(trace, format_of(trace)), registry.maybe_engine_of(trace))


def right_message(trace: Trace, *, of_any_engine: bool = False) -> AssistantMessage:
    """Our own parse or, where that does not apply, the engine's non-streaming one.

    What is expected `of_any_engine` has the reasoning, whichever parsers ran.
    """
    if is_client_trace(trace):
        raise InputError("These deltas were already parsed, so there is no input for a test.")
    if is_compared(trace):
        engine = None if of_any_engine else registry.maybe_engine_of(trace)
        return our_result(Recording.behind(trace, format_of(trace)), engine)
    if trace["result"] is None:
        raise InputError(
            "Nothing says what to expect: the parser is for another format, and it failed."
        )
    return trace["result"]


def expected_of(message: AssistantMessage) -> Expected:
    try:
        calls: list[ExpectedCall] = [
            {"name": call["name"], "arguments": json.loads(call["arguments"])}
            for call in message["tool_calls"]
        ]
    except ValueError as error:
        raise InputError(f"The expected arguments cannot be read as JSON: {error}.") from error
    return {"reasoning": message["reasoning"], "content": message["content"], "tool_calls": calls}


def as_tested(message: AssistantMessage, unfinished: Collection[str | None]) -> dict[str, object]:
    """What `check` in pytest_file.txt makes of a message."""
    calls = [
        {"name": call["name"], "arguments": _decoded(call["arguments"])}
        for call in message["tool_calls"]
    ]
    return {
        **{key: (message[key] or "").strip() or None for key in TEXT_FIELDS},
        "tool_calls": [
            call
            for call in calls
            if isinstance(call["arguments"], dict) or call["name"] not in unfinished
        ],
        "finish_reason": message["finish_reason"],
    }


def _decoded(arguments: str) -> Any:
    try:
        return json.loads(arguments)
    except ValueError:
        return f"not JSON: {arguments}"
