"""A trace of deltas that a server has already parsed, as its client sees them."""

from collections.abc import Sequence
from typing import Any

from playground.model.json_values import is_json_object
from playground.model.recording import Recording
from playground.model.trace import CLIENT, VERSION, Delta, Source, Step, Trace, assemble


def record_deltas(
    deltas: Sequence[Delta], finish_reason: str | None, recording: Recording, *, start: int = 0
) -> Trace:
    """The raw output is gone, so the trace's text is what the deltas carry, in order.

    Offsets count from `start`, for deltas that continue a live stream.
    """
    steps: list[Step] = []
    texts: list[str] = []
    end = start
    for delta in deltas:
        sources: list[Source] = []
        for part, text in _pieces_of(delta):
            sources.append([part, end, end + len(text)])
            texts.append(text)
            end += len(text)
        steps.append({"end": end, "delta": delta})
        if len(sources) != 1:
            steps[-1]["sources"] = sources
    steps.append({"end": end})
    return {
        "version": VERSION,
        "engine": {"name": CLIENT, "version": ""},
        "text": "".join(texts),
        "format": recording.format,
        "tools": recording.tools,
        "starts_in_reasoning": bool(recording.starts_in_reasoning),
        "finish_reason": recording.finish_reason,
        "chunking": "recorded",
        "tokenizer": None,
        "notes": list(recording.notes),
        "steps": steps,
        "findings": [],
        "message": assemble(steps, finish_reason),
        "result": None,
    }


def _pieces_of(delta: Delta) -> list[tuple[str | int, str]]:
    pieces: list[tuple[str | int, str]] = [
        (key, delta.get(key) or "") for key in ("reasoning", "content")
    ]
    for call in delta.get("tool_calls", ()):
        pieces.append(
            (
                call["index"],
                "".join(call["function"].get(key) or "" for key in ("name", "arguments")),
            )
        )
    return [piece for piece in pieces if piece[1]]


def with_what_was_parsed(result: dict[str, Any], deltas: Sequence[Delta]) -> dict[str, Any]:
    """`result`, a parse of the deltas' content, after the reasoning and calls that they carry."""
    sent = assemble([{"delta": delta} for delta in deltas], None)
    calls: dict[str, list[dict[str, Any]]] = {"tool_calls": [], "unfinished": []}
    for call in sent["tool_calls"]:
        whole = call["name"] and is_json_object(call["arguments"])
        fields = {"id": call["id"], "name": call["name"], "arguments": call["arguments"]}
        calls["tool_calls" if whole else "unfinished"].append(fields)
    merged = {**result, **{key: own + result.get(key, []) for key, own in calls.items()}}
    merged["reasoning"] = (sent["reasoning"] or "") + (result["reasoning"] or "") or None
    if merged["tool_calls"] and merged["finish_reason"] == "stop":
        merged["finish_reason"] = "tool_calls"
    return merged
