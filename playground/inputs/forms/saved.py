"""A trace that Chunkscope saved."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache

from playground.inputs.paste import EVENT_KINDS, PASTE_KINDS, Paste, PasteFinding, from_chunks
from playground.model import limits
from playground.model.assets import ASSETS
from playground.model.errors import InputError
from playground.model.served import Served, ServedStep
from playground.model.trace import SERVER, VERSION, Step, Trace, chunks_of, is_client_trace

_KEYS = {"version", "engine", "text", "steps"}
_ALSO_OF_DELTAS = ("skipped_index", "repeated_id", "wrong_finish_reason", "missing_finish_reason")


def maybe_trace(source: str) -> Paste | None:
    data = _maybe_object(source)
    if data is None or not data.keys() >= _KEYS:
        if limits.begins_as_trace(source):  # That alone let it past the usual limit.
            limits.check_size(source, "The input")
        return None
    trace = _checked(data)
    paste = from_chunks(chunks_of(trace), "a saved trace", finish_reason=trace["finish_reason"])
    if is_client_trace(trace):
        steps = [step for step in trace["steps"] if "delta" in step or "event" in step]
        deltas = tuple(step.get("delta", {}) for step in steps)
        contents = [delta["content"] for delta in deltas if delta.get("content")]
        paste = from_chunks(
            contents,
            "a saved trace",
            deltas=deltas,
            events=tuple(step.get("event", "") for step in steps),
            finish_reason=trace["message"]["finish_reason"],
        )
    if trace["engine"]["name"] == SERVER:
        paste = _as_served(paste, trace)
    return paste._replace(trace=trace, findings=tuple(_findings_of_its_paste(trace)))


def _as_served(paste: Paste, trace: Trace) -> Paste:
    steps = tuple(
        ServedStep(
            chunk, tuple(step.get("token_ids", ())), step.get("delta"), step.get("event", "")
        )
        for chunk, step in zip(chunks_of(trace), trace["steps"], strict=False)
    )
    is_doubted = trace.get("verdict") == "unchecked" and not trace["findings"]
    served = Served(steps, trace.get("summary") if is_doubted else None)
    return paste._replace(served=served, finish_reason=trace["message"]["finish_reason"])


def _findings_of_its_paste(trace: Trace) -> Iterator[PasteFinding]:
    """No run of its text could find these again."""
    for found in trace["findings"]:
        kind, cause = found["kind"], found.get("cause")
        is_of_an_event = kind in (*EVENT_KINDS, "missing_index") or (
            kind in _ALSO_OF_DELTAS and "event" in trace["steps"][found["step"]]
        )
        if kind in PASTE_KINDS or is_of_an_event or (kind == "wrong_parser" and "report" in trace):
            step = found["step"] if is_of_an_event else None
            yield PasteFinding(kind, cause, found["message"], found.get("remedy"), step)


def _maybe_object(source: str) -> dict[str, object] | None:
    if not (re.match(r"\s*\{", source) and '"steps"' in source and '"engine"' in source):
        return None
    try:
        return dict(json.loads(source))
    except (ValueError, RecursionError):
        if limits.begins_as_trace(source):
            raise InputError("This is a saved trace, but it is cut off or damaged.") from None
        return None


def _checked(data: dict[str, object]) -> Trace:
    if data["version"] != VERSION:
        raise InputError(
            f"This trace has version {data['version']!r:.20}, and this release reads {VERSION}."
        )
    check_against_schema(data)
    trace: Trace = data  # type: ignore[assignment]
    limits.check_size(trace["text"], "The model's output in this trace")
    if template := trace.get("chat_template"):
        limits.check_size(template["source"], "This trace's template", limits.MAX_TEMPLATE_BYTES)
    if len(trace["steps"]) > limits.MAX_STEPS:
        raise InputError(f"This saved trace is over the limit of {limits.MAX_STEPS:,} steps.")
    ends = [0, *(step["end"] for step in trace["steps"]), len(trace["text"])]
    if ends != sorted(ends) or any(f["step"] >= len(trace["steps"]) for f in trace["findings"]):
        raise InputError("This saved trace is damaged: its steps do not fit its text or findings.")
    _check_repeats(trace["steps"])
    _check_lines(trace)
    return trace


def check_against_schema(data: object) -> None:
    from fastjsonschema import JsonSchemaValueException  # No other input waits for it.

    try:
        _validator()(data)
    except JsonSchemaValueException as error:
        name = str(error.name)
        path, problem = name.removeprefix("data"), error.message.removeprefix(name)
        raise InputError(f"This saved trace is damaged at ${path:.200}: it{problem}.") from None


@cache
def _validator() -> Callable[[object], object]:
    """`jsonschema` would take most of a minute on the longest trace. This compiles the schema.

    It is read as draft 4, in which 1.0 is no integer, since offsets are used as indexes.
    """
    import fastjsonschema

    text = (ASSETS / "trace.schema.json").read_text("utf-8")
    schema = json.loads(text.replace('"prefixItems"', '"items"'))
    schema["$schema"] = "http://json-schema.org/draft-04/schema#"
    validate: Callable[[object], object] = fastjsonschema.compile(schema)
    return validate


def _check_lines(trace: Trace) -> None:
    code, shared = trace.get("code"), len(trace.get("lines", ()))
    if code and max(code.get("wrong_step") or 0, code.get("clue_step") or 0) >= len(trace["steps"]):
        raise InputError("This saved trace is damaged at $.code: it names no step of its run.")
    for ran in [*trace["steps"], *([code["whole"]] if code and "whole" in code else [])]:
        lines = ran.get("lines")
        if isinstance(lines, int) and lines >= shared:
            raise InputError(f"This saved trace is damaged at $.lines: it has no list {lines}.")


def _check_repeats(steps: list[Step]) -> None:
    for index, step in enumerate(steps):
        for key in ("held_reason", "moves"):
            first = step.get(key)
            if isinstance(first, int) and (
                first >= index or not isinstance(steps[first].get(key), str | list)
            ):
                where = f"$.steps[{index}].{key}"
                raise InputError(f"This saved trace is damaged at {where}: it repeats nothing.")
