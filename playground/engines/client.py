"""A trace of deltas that a server has already parsed, as its client sees them. No engine runs."""

from collections.abc import Sequence
from itertools import chain, repeat

from playground.model.builder import TraceBuilder
from playground.model.json_values import is_json_object
from playground.model.messages import CALL_FIELDS, TEXT_FIELDS, Call, Delta, ParseResult, assemble
from playground.model.recording import Recording
from playground.model.served import ServedStep
from playground.model.trace import CLIENT, SERVER, Source, Trace


def record_deltas(
    deltas: Sequence[Delta],
    finish_reason: str | None,
    recording: Recording,
    *,
    start: int = 0,
    events: Sequence[str] = (),
) -> Trace:
    """The raw output is gone, so the trace's text is what the deltas carry, in order.

    Offsets count from `start`, for deltas that continue a live stream.
    """
    opened = bool(recording.starts_in_reasoning)
    builder = TraceBuilder(
        {"name": CLIENT, "version": ""},
        recording._replace(starts_in_reasoning=opened, chunking="recorded", tokenizer=None),
    )
    texts: list[str] = []
    end = start
    for delta, event in zip(deltas, chain(events, repeat("")), strict=False):
        sources: list[Source] = []
        for part, text in _pieces_of(delta):
            sources.append([part, end, end + len(text)])
            texts.append(text)
            end += len(text)
        step = builder.add_step(end)
        if event:
            step["event"] = event
        if delta:
            step["delta"] = delta
        if delta and len(sources) != 1:
            step["sources"] = sources
    builder.add_step(end)
    builder.finish_reason = finish_reason
    return builder.build(text="".join(texts))


def record_served(
    steps: Sequence[ServedStep], finish_reason: str | None, recording: Recording, *, start: int = 0
) -> Trace:
    """The trace's text is the model's own, and each step has the delta that the server sent."""
    builder = TraceBuilder(
        {"name": SERVER, "version": ""}, recording._replace(chunking="recorded", tokenizer=None)
    )
    end = start
    for chunk, token_ids, delta, event in steps:
        end += len(chunk)
        step = builder.add_step(end)
        if token_ids:
            step["token_ids"] = list(token_ids)
        if delta:
            step["delta"] = delta
        if event:
            step["event"] = event
    builder.add_step(end)
    builder.finish_reason = finish_reason
    return builder.build(text="".join(step.chunk for step in steps))


def _pieces_of(delta: Delta) -> list[tuple[str | int, str]]:
    pieces: list[tuple[str | int, str]] = [(key, delta.get(key) or "") for key in TEXT_FIELDS]
    for call in delta.get("tool_calls", ()):
        text = "".join(call["function"].get(key) or "" for key in CALL_FIELDS)
        pieces.append((call["index"], text))
    return [piece for piece in pieces if piece[1]]


def with_what_was_parsed(result: ParseResult, deltas: Sequence[Delta]) -> ParseResult:
    """`result`, a parse of the deltas' content, after the reasoning and calls that they carry."""
    sent = assemble(deltas, None)
    whole: list[Call] = []
    unfinished: list[Call] = []
    for call in sent["tool_calls"]:
        calls = whole if call["name"] and is_json_object(call["arguments"]) else unfinished
        calls.append({"id": call["id"], "name": call["name"], "arguments": call["arguments"]})
    merged: ParseResult = {
        **result,
        "reasoning": (sent["reasoning"] or "") + (result["reasoning"] or "") or None,
        "tool_calls": whole + result["tool_calls"],
        "unfinished": unfinished + result["unfinished"],
    }
    if merged["tool_calls"] and merged["finish_reason"] == "stop":
        merged["finish_reason"] = "tool_calls"
    return merged
