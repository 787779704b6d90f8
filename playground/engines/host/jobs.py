"""Turns a recording into a job for a driver: its prompt, tools and chunks."""

import json
from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from parsers import Message
from parsers.inspection import Format, schema_for, text_of
from playground.engines.host.worker.protocol import Job
from playground.model.markup import any_of
from playground.model.messages import Tool
from playground.model.recording import Recording
from playground.model.stripping import Stripping, skippable_tokens

# A server runs no tool parser for a request that offers no tools.
PLACEHOLDER_TOOL = "placeholder"

_PROMPT_NOTES = {
    "open": "The engine's prompt opens the thinking block.",
    "model": "The engine's prompt leaves it to the model to open the thinking block.",
    "closed": "The output has no reasoning, so the engine's prompt turns thinking off.",
}


class Plan(NamedTuple):
    """A job, and sentences on what was decided for the user."""

    job: Job
    notes: tuple[str, ...]
    # The special tokens that have been taken out of the job's chunks.
    stripped: tuple[str, ...] = ()
    # A sentence, if this release lacks something without which it cannot be judged on this output.
    doubt: str | None = None


def make_plan(recording: Recording) -> Plan:
    """The engine has yet to fill in the job's parsers or its template."""
    format, ours = recording.format, recording._replace(call_rules=()).reference_parse()
    thinking = _thinking(recording, ours)
    stop = next((stop for stop in format.stops if recording.text.rstrip().endswith(stop)), "")
    tools = recording.tools or infer_tools(ours, format) or [_tool(PLACEHOLDER_TOOL, {})]
    output = without_stop(recording.text, stop)
    special = skippable_tokens(format, recording.skip_special_tokens)
    job: Job = {
        "format": format.name_in_trace,
        "tool_parser": None,
        "reasoning_parser": None,
        "tools": tools,
        "tool_choice": recording.tool_choice,
        "parallel_tool_calls": recording.parallel_tool_calls,
        "chunks": recording._replace(text=output).chunks(),
        "finish_reason": recording.finish_reason,
        "tokens": list(format.tokens),
        "special_tokens": list(dict.fromkeys(any_of(special).findall(output))),
        "force_skipping": bool(recording.skip_special_tokens),
        "stop": stop or next(iter(format.stops), None),
        "thinking": thinking,
        "prompt": _prompt(format, thinking),
        "template": None,
    }
    return Plan(job, tuple(_input_notes(recording, tools, stop)))


def without_stop(text: str, stop: str) -> str:
    """Blanks after an end-of-turn token are part of that token, or of the paste."""
    return text.rstrip().removesuffix(stop) if stop and text.rstrip().endswith(stop) else text


def without_special_tokens(plan: Plan) -> Plan:
    """For a server that skips them whatever its parsers say."""
    chunks = plan.job["chunks"]
    stripping = Stripping("".join(chunks), plan.job["special_tokens"])
    job: Job = {**plan.job, "chunks": stripping.chunks(chunks), "special_tokens": []}
    return plan._replace(job=job, stripped=stripping.tokens)


def prompt_notes(job: Job) -> list[str]:
    """For an engine that reads reasoning in this job."""
    return [_PROMPT_NOTES[job["thinking"]]] if job["thinking"] else []


def _thinking(recording: Recording, ours: Message) -> str | None:
    """What the prompt must have done with the thinking block, for the model to write this."""
    format = recording.format
    if not (format.thinking and format.layout.reasoning):
        return None
    opener = text_of(format.layout.reasoning[0]).strip()
    if recording.prompt_opens_reasoning:
        return "open"
    return "model" if ours.reasoning or (opener and opener in recording.text) else "closed"


def _prompt(format: Format, thinking: str | None) -> str:
    if not format.layout.reasoning or thinking in (None, "model"):
        return ""
    if thinking == "closed" and format.layout.between:
        return ""  # In a turn of messages, the model just leaves that message out.
    opener, closer = map(text_of, format.layout.reasoning)
    return opener if thinking == "open" else opener + closer


def infer_tools(message: Message, format: Format) -> list[Tool] | None:
    """Tools that the calls in `message` would fit. Tags that nest need a type at every depth."""
    values: dict[str, dict[str, list[object]]] = {}
    for call in (*message.tool_calls, *message.unfinished):
        if not call.name:
            continue
        known = values.setdefault(call.name, {})
        for key, value in _arguments(call.arguments).items():
            # An empty value of its type keeps the schema shallow.
            example = value if format.spelling.item else type(value)()
            known.setdefault(key, []).append(example)
    return [_tool(name, known) for name, known in values.items()] or None


def _arguments(text: str) -> Mapping[str, object]:
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError):
        return {}  # The call was cut off.
    return arguments if isinstance(arguments, dict) else {}


def _tool(name: str, values: dict[str, list[object]]) -> Tool:
    properties = {key: schema_for(seen) for key, seen in values.items()}
    parameters = {"type": "object", "properties": properties}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def _input_notes(recording: Recording, tools: list[Tool], stop: str) -> list[str]:
    notes = [] if recording.tools else [_tools_note(tools)]
    if stop:
        notes.append(f"The final {stop} was taken off, as a server does before it parses.")
    if marker := _split_marker(recording):
        notes.append(
            f"This chunking is synthetic: it cuts inside {marker}, a single token that a real "
            "server never splits."
        )
    return notes


def _tools_note(tools: list[Tool]) -> str:
    names = ", ".join(tool["function"]["name"] for tool in tools)
    if names != PLACEHOLDER_TOOL:
        return f"No tools were given, so they were inferred from the output: {names}."
    return (
        "No tools were given and none could be inferred, so the engine was offered a placeholder. "
        "Some parsers drop a call to a tool that was not offered."
    )


def _split_marker(recording: Recording) -> str | None:
    cuts = recording.cuts
    for match in any_of(recording.format.tokens).finditer(recording.text):
        if cuts[bisect_right(cuts, match.start())] < match.end():
            return match[0]
    return None
