"""A trace that Chunkscope saved."""

import json
import re
from dataclasses import replace
from typing import Any

from playground.inputs.paste import Paste, from_chunks
from playground.model import limits
from playground.model.errors import InputError
from playground.model.trace import CLIENT, VERSION, Trace, chunks_of

_KEYS = {"version", "engine", "text", "steps"}


def maybe_trace(source: str) -> Paste | None:
    data = _maybe_object(source)
    if data is None or not data.keys() >= _KEYS:
        # It may have been let past the usual limit only for beginning as a trace does.
        limits.check_size(source, "The input")
        return None
    trace = _checked(data)
    paste = from_chunks(chunks_of(trace), "a saved trace", finish_reason=trace["finish_reason"])
    if trace["engine"]["name"] == CLIENT:
        deltas = tuple(step["delta"] for step in trace["steps"] if "delta" in step)
        contents = [delta["content"] for delta in deltas if delta.get("content")]
        paste = from_chunks(
            contents,
            "a saved trace",
            deltas=deltas,
            finish_reason=trace["message"]["finish_reason"],
        )
    custom = trace.get("custom_format")
    settings = {
        "format": json.dumps(custom) if custom else trace["format"],
        "tools": json.dumps(trace["tools"]),
        "starts_in_reasoning": trace["starts_in_reasoning"],
    }
    return replace(paste, settings=settings, trace=trace)


def _maybe_object(source: str) -> dict[str, Any] | None:
    if not (re.match(r"\s*\{", source) and '"steps"' in source and '"engine"' in source):
        return None
    try:
        return dict(json.loads(source))
    except (ValueError, RecursionError):
        if limits.begins_as_trace(source):
            raise InputError("This is a saved trace, but it is cut off or damaged.") from None
        return None


def _checked(data: dict[str, Any]) -> Trace:
    # Only a saved trace needs these, so no other input waits for them.
    from playground.inputs.forms.shape import ShapeError, checker
    from playground.model.assets import ASSETS

    if data["version"] != VERSION:
        raise InputError(
            f"This trace has version {data['version']!r:.20}, and this release reads {VERSION}."
        )
    schema = json.loads((ASSETS / "trace.schema.json").read_text("utf-8"))
    try:
        checker(schema)(data)
    except ShapeError as error:
        raise InputError(f"This saved trace is damaged at ${error.path}: {error}.") from None
    trace: Trace = data  # type: ignore[assignment]
    limits.check_size(trace["text"], "The model's output in this trace")
    if len(trace["steps"]) > limits.MAX_STEPS:
        raise InputError(f"This saved trace is over the limit of {limits.MAX_STEPS:,} steps.")
    ends = [0, *(step["end"] for step in trace["steps"]), len(trace["text"])]
    if ends != sorted(ends) or any(f["step"] >= len(trace["steps"]) for f in trace["findings"]):
        raise InputError("This saved trace is damaged: its steps do not fit its text or findings.")
    _check_repeats(data["steps"])
    return trace


def _check_repeats(steps: list[dict[str, Any]]) -> None:
    for index, step in enumerate(steps):
        for key in ("held_reason", "moves"):
            first = step.get(key)
            if isinstance(first, int) and (
                first >= index or not isinstance(steps[first].get(key), str | list)
            ):
                where = f"$.steps[{index}].{key}"
                raise InputError(f"This saved trace is damaged at {where}: it repeats nothing.")
