"""Keeps llama.cpp from being blamed for a template that Chunkscope wrote.

A run on such a template counts only if the build reads a plain call with it. A wrong parse counts
only if the output is also spelled as that template has it, and the build reads a plain turn that
has the same parts.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from parsers import Message, write
from parsers.inspection import ARGUMENTS, ENVELOPE, Format, Template, text_of
from playground.engines.llama_cpp.template import format_as_written
from playground.model.markup import any_of
from playground.model.messages import AssistantMessage, result_of
from playground.model.recording import Recording
from playground.model.trace import Trace

_CALLS = (
    {"name": "tide", "arguments": {"days": 2, "port": "Brest"}},
    {"name": "moon", "arguments": {"month": "May"}},
)


def maybe_doubt(
    recording: Recording, trace: Trace, reads: Callable[[Recording], bool]
) -> str | None:
    """A clause on why the template may be the cause. `reads` runs a turn on the same build."""
    format, ours = format_as_written(recording), recording.reading().message
    opened = recording.prompt_opens_reasoning
    rules = tuple(trace.get("call_rules", ()))
    shapes = [(False, False, 1)]
    if not is_as_ours(trace["result"], recording._replace(call_rules=rules)):
        missing = _maybe_missing(recording.text, _spelled(format, ours, opened))
        if missing and not _lacks_a_marker(recording):
            return f"spells this turn another way, with {missing!r}"
        calls = min(len(ours.tool_calls) + len(ours.unfinished), len(_CALLS))
        # A format that ends the turn with each call has no plain turn of two.
        if any_of(format.stops).search(text_of(format.spelling.between)):
            calls = min(calls, 1)
        shapes.append((bool(_bare(ours.reasoning)), bool(_bare(ours.content)), calls))
    for has_reasoning, has_content, count in filter(any, dict.fromkeys(shapes)):
        try:
            text = write(
                format,
                reasoning="The tables will say." if has_reasoning else None,
                content="I will look." if has_content else None,
                tool_calls=_CALLS[:count],
                starts_in_reasoning=opened,
            )
        except ValueError:
            return "cannot write a turn like this one"
        if not reads(_recording(text, format, opened)):
            parts = ["reasoning"] * has_reasoning + ["content"] * has_content
            parts += ["", "a call", "two calls"][count : count + bool(count)]
            return f"makes this build misread even a plain turn of {' and '.join(parts)}"
    return None


def is_as_ours(result: AssistantMessage | None, recording: Recording) -> bool:
    """The non-streaming parse decides, since a template cannot spoil the stream alone."""
    with suppress(ValueError, RecursionError):
        ours = result_of(recording.reference_parse())
        return result is not None and _meaning(result) == _meaning(ours)
    return False


def _lacks_a_marker(recording: Recording) -> bool:
    """That is the model's mistake, and no template's way of spelling."""
    kinds = {finding.kind for finding in recording.diagnosis().findings}
    return not kinds.isdisjoint(("missing_opener", "missing_closer"))


def _spelled(format: Format, ours: Message, opened: bool) -> Iterator[str]:
    """The fixed pieces of text that the template would write for this message, in order."""
    layout, spelling = format.layout, format.spelling
    if layout.reasoning and ours.reasoning and not opened:
        yield text_of(layout.reasoning[0]).strip()
    if ours.tool_calls or ours.unfinished:
        yield from (piece.lstrip() for piece in _fixed(spelling.begin))
    for index, call in enumerate(ours.tool_calls):
        yield from _fixed(spelling.between if index and not spelling.array else ())
        for part in spelling.call:
            if part == ARGUMENTS:
                yield from _fixed(spelling.argument) * len(json.loads(call.arguments))
            elif part == ENVELOPE and (keys := spelling.keys) and keys.name:
                yield from (f'"{keys.name[0]}"', f'"{keys.arguments[0]}"')
            elif isinstance(part, str):
                yield part
    if ours.unfinished:
        yield from _fixed(spelling.call[:1])


def _fixed(template: Template) -> list[str]:
    return [part for part in template if isinstance(part, str)]


def _maybe_missing(text: str, pieces: Iterator[str]) -> str | None:
    at = 0
    for piece in pieces:
        if (found := text.find(piece, at)) < 0:
            return piece
        at = found + len(piece)
    return None


def _recording(text: str, format: Format, opened: bool) -> Recording:
    """Each marker is a chunk, and so is each other character."""
    chunks = re.finditer(f"{any_of(format.tokens).pattern}|.", text, re.DOTALL)
    cuts = tuple(chunk.end() for chunk in chunks)
    return Recording(text, cuts, format, None, opened, "stop", "markers:1", None, ())


def _bare(text: str | None) -> str:
    return (text or "").strip()


def _meaning(message: AssistantMessage) -> object:
    calls = [(call["name"], json.loads(call["arguments"])) for call in message["tool_calls"]]
    return _bare(message["reasoning"]), _bare(message["content"]), calls
