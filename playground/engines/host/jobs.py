"""Turns a recording into a job for a real engine: its parsers, prompt, tools and chunks."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

import regex

from parsers import Message, parse
from parsers.inspection import TYPE_OF_VALUE, Format, resolve_format, text_of
from playground.engines.host.worker.driver import Catalog, Job
from playground.engines.specs import TITLES, formats_of, parsers_for
from playground.engines.templates import maybe_template, obstacle, template_notes
from playground.model.errors import InputError
from playground.model.recording import Recording

NO_PARSER = "none"
# A server runs no tool parser for a request that offers no tools.
PLACEHOLDER_TOOL = "placeholder"

# Reasoning parsers that ignore the prompt. A model that does not think is served without them.
_ALWAYS_THINKING = {
    "vllm": ("deepseek_r1", "granite", "minimax_m2", "ernie45"),
    "sglang": ("deepseek-r1", "minimax"),
}
# Reasoning parsers that wait for the model to open the block, even if the prompt already has.
_NEED_THE_OPENER = {("vllm", "mistral"), ("vllm", "openai_gptoss"), ("vllm", "cohere_command3")}

_PROMPT_NOTES = {
    "open": "The engine's prompt opens the thinking block.",
    "model": "The engine's prompt leaves it to the model to open the thinking block.",
    "closed": "The output has no reasoning, so the engine's prompt turns thinking off.",
}


@dataclass(frozen=True)
class Plan:
    """A job, and sentences on what was decided for the user."""

    job: Job
    notes: tuple[str, ...]


def make_plan(engine: str, recording: Recording, catalog: Catalog) -> Plan:
    format = resolve_format(recording.custom_format or recording.format)
    tool_parser, reasoning_parser = _choose_parsers(engine, recording, format, catalog)
    ours = parse(
        recording.text,
        format,
        tools=recording.tools,
        starts_in_reasoning=recording.starts_in_reasoning,
        finish_reason=recording.finish_reason,
    )
    thinking = _thinking(recording, format, ours)
    left_off = None
    unfit = thinking == "closed" and reasoning_parser in _ALWAYS_THINKING.get(engine, ())
    if unfit and not recording.reasoning_parser:
        left_off, reasoning_parser = reasoning_parser, None
    stop = _final_stop(recording, format)
    text = recording.text.removesuffix(stop)
    job: Job = {
        "format": format.name_in_trace,
        "tool_parser": tool_parser,
        "reasoning_parser": reasoning_parser,
        "tools": recording.tools or infer_tools(ours) or [_tool(PLACEHOLDER_TOOL, {})],
        "chunks": [text[start:end] for start, end in pairwise((0, *recording.cuts))],
        "finish_reason": recording.finish_reason,
        "tokens": list(format.tokens),
        "stop": stop or next(iter(format.stops), None),
        "thinking": thinking,
        "prompt": _prompt(format, thinking),
        "template": maybe_template(format) if engine == "transformers" else None,
    }
    notes = _parser_notes(engine, job, format, left_off) + _input_notes(job, recording, stop)
    return Plan(job, tuple(notes))


def _choose_parsers(
    engine: str, recording: Recording, format: Format, catalog: Catalog
) -> tuple[str | None, str | None]:
    tool, reasoning = parsers_for(engine, format)
    if engine == "transformers" and (recording.tool_parser or recording.reasoning_parser):
        raise InputError("transformers has no named parsers: the format chooses its template.")
    why = obstacle(format) if engine == "transformers" else None
    if why or not (engine == "transformers" or tool or recording.tool_parser):
        raise InputError(
            f"{TITLES[engine]} has no parser for {format.name}{f': {why}' if why else ''}. "
            f"It has: {', '.join(formats_of(engine))}."
        )
    if recording.tool_parser:
        tool = _registered(engine, "tool", recording.tool_parser, catalog["tool_parsers"])
    if name := recording.reasoning_parser:
        reasoning = _registered(engine, "reasoning", name, catalog["reasoning_parsers"])
    return tool, reasoning


def _registered(engine: str, kind: str, name: str, names: list[str]) -> str | None:
    if name == NO_PARSER:
        return None
    if name in names:
        return name
    guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, 1))
    raise InputError(
        f"{TITLES[engine]} has no {kind} parser named {name!r}.{guess} "
        f"It has: {', '.join([*names, NO_PARSER])}."
    )


def _thinking(recording: Recording, format: Format, ours: Message) -> str | None:
    """What the prompt must have done with the thinking block, for the model to write this."""
    if not (format.thinking and format.layout.reasoning):
        return None
    given = recording.starts_in_reasoning
    opener = text_of(format.layout.reasoning[0]).strip()
    if format.starts_in_reasoning if given is None else given:
        return "open"
    return "model" if ours.reasoning or (opener and opener in recording.text) else "closed"


def _prompt(format: Format, thinking: str | None) -> str:
    if not format.layout.reasoning or thinking in (None, "model"):
        return ""
    opener, closer = map(text_of, format.layout.reasoning)
    return opener if thinking == "open" else opener + closer


def _final_stop(recording: Recording, format: Format) -> str:
    return next((stop for stop in format.stops if recording.text.endswith(stop)), "")


def infer_tools(message: Message) -> list[dict[str, Any]] | None:
    """Tools that the calls in `message` would fit."""
    types: dict[str, dict[str, list[str]]] = {}
    for call in (*message.tool_calls, *message.unfinished):
        if not call.name:
            continue
        known = types.setdefault(call.name, {})
        for key, value in _arguments(call.arguments).items():
            known[key] = list(dict.fromkeys([*known.get(key, ()), TYPE_OF_VALUE[type(value)]]))
    return [_tool(name, known) for name, known in types.items()] or None


def _arguments(text: str) -> dict[str, Any]:
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError):
        return {}  # The call was cut off.
    return arguments if isinstance(arguments, dict) else {}


def _tool(name: str, types: dict[str, list[str]]) -> dict[str, Any]:
    properties = {key: {"type": seen if seen[1:] else seen[0]} for key, seen in types.items()}
    parameters = {"type": "object", "properties": properties}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def _parser_notes(engine: str, job: Job, format: Format, left_off: str | None) -> list[str]:
    tool, reasoning, thinking = job["tool_parser"], job["reasoning_parser"], job["thinking"]
    notes = template_notes(format) if engine == "transformers" else []
    if tool not in (None, *format.parsers_in(engine).tool_parsers):
        notes.append(
            f"{tool} is not a known parser for {format.name}, so a cut may fall inside one of its "
            "single tokens. Recorded chunks, or its model's tokenizer, give real cuts."
        )
    if left_off:
        notes.append(f"The output has no reasoning, so {left_off} was left off.")
    if thinking and (reasoning or engine == "transformers"):
        notes.append(_PROMPT_NOTES[thinking])
    if thinking == "open" and (engine, reasoning) in _NEED_THE_OPENER:
        notes.append(
            f"The {reasoning} parser does not look for that in the prompt. "
            "Put the opener in the output to see how it reads this reasoning."
        )
    return notes


def _input_notes(job: Job, recording: Recording, stop: str) -> list[str]:
    notes = [] if recording.tools else [_tools_note(job["tools"] or [])]
    if stop:
        notes.append(f"The final {stop} was taken off, as a server does before it parses.")
    if marker := _split_marker(recording, job["tokens"]):
        notes.append(
            f"This chunking is synthetic: it cuts inside {marker}, a single token that a real "
            "server never splits."
        )
    return notes


def _tools_note(tools: list[dict[str, Any]]) -> str:
    names = ", ".join(tool["function"]["name"] for tool in tools)
    if names != PLACEHOLDER_TOOL:
        return f"No tools were given, so they were inferred from the output: {names}."
    return (
        "No tools were given and none could be inferred, so the engine was offered a placeholder. "
        "Some parsers drop a call to a tool that was not offered."
    )


def _split_marker(recording: Recording, tokens: list[str]) -> str | None:
    if not tokens:
        return None
    cuts = recording.cuts
    for match in regex.finditer(r"\L<tokens>", recording.text, tokens=tokens):
        if cuts[bisect_right(cuts, match.start())] < match.end():
            return match[0]
    return None
