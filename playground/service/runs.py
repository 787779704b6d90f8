"""The one way from what a user brings to a result, shared by the page and the command line.

A user's mistake raises `InputError`, and an engine that cannot run raises `EngineError`. What only
a trace or a real engine needs is imported on use, so that `chunkscope parse` does not wait for it.
"""

from dataclasses import replace
from typing import Any

import parsers
from playground.engines import builtin
from playground.inputs.chunking import read_chunking
from playground.inputs.format_selection import hints
from playground.inputs.paste import Paste
from playground.inputs.recordings import read_source, recording_of, tools_of
from playground.model import limits
from playground.model.errors import EngineError
from playground.model.recording import Recording
from playground.model.settings import Settings
from playground.model.trace import Trace


def trace_source(source: str, settings: Settings) -> Trace:
    """Cut `source` into chunks, record what the engine does with each, and say what went wrong."""
    from playground.analysis.findings import add_findings
    from playground.engines import registry

    paste, filled = read_source(source, settings)
    if paste.trace and settings == Settings(tokenizer=settings.tokenizer):
        return {**paste.trace, "notes": list(dict.fromkeys([*paste.notes, *paste.trace["notes"]]))}
    if paste.deltas is not None and not _asks_for_a_parser(settings):
        trace = _trace_as_a_client(paste, filled)
    else:
        recording = recording_of(paste, filled)
        trace = registry.record(settings.engine, recording)
        if paste.token_ids and recording.chunking == "recorded":
            for step, ids in zip(trace["steps"][:-1], paste.token_ids, strict=False):
                step["token_ids"] = list(ids)
        if paste.deltas is not None:
            trace["notes"].append("Only their content is parsed again.")
        if not trace["message"]["tool_calls"] and settings.cut_after is None:
            trace["notes"] += hints(recording, filled.format)
    add_findings(trace)
    return trace


def _asks_for_a_parser(settings: Settings) -> bool:
    return (
        settings.reparse
        or settings.engine != "builtin"
        or settings.chunking not in (None, "recorded")
    )


def _trace_as_a_client(paste: Paste, settings: Settings) -> Trace:
    from playground.engines import client

    deltas = (paste.deltas or ())[: settings.cut_after]
    limits.check_steps(len(deltas))
    recording = replace(recording_of(paste, replace(settings, chunking="whole")), notes=paste.notes)
    ended = paste.finish_reason if settings.cut_after is None else "length"
    return client.record_deltas(deltas, ended, recording)


def parse_source(source: str, settings: Settings) -> tuple[dict[str, Any], list[str]]:
    """The non-streaming parse, with the fields of `Message`, and notes on how it was made."""
    if settings.chunking:
        read_chunking(settings.chunking)  # It cannot change the message, but a typo is reported.
    paste, settings = read_source(source, replace(settings, chunking="whole"))
    recording = recording_of(paste, settings)
    if settings.engine == "builtin":
        result, notes = builtin.parse_whole(recording), list(recording.notes)
    else:
        result, notes = _parse_on(settings.engine, recording)
    if paste.deltas is not None:
        from playground.engines import client

        result = client.with_what_was_parsed(result, paste.deltas)
        notes.append("Their content was parsed again, for markup that leaked into it.")
    found = result["tool_calls"] or result.get("unfinished")
    return result, notes + ([] if found else hints(recording, settings.format))


def _parse_on(engine: str, recording: Recording) -> tuple[dict[str, Any], list[str]]:
    from playground.engines import registry

    trace = registry.record(engine, recording, inspect=False)
    if trace["result"] is None:
        raise EngineError(trace["failure"]["message"])
    return trace["result"], trace["notes"]


def detect_source(
    source: str, settings: Settings
) -> tuple[list["parsers.Detection"], tuple[str, ...]]:
    """The formats that fit `source`, best first, and notes on how the input was read."""
    paste, settings = read_source(source, settings)
    return parsers.detect(paste.text, tools=tools_of(settings)), paste.notes
