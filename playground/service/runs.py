"""The one way from what a user brings to a trace or a message.

What only a trace needs is imported on use, so that `chunkscope parse` does not wait for it.
"""

from dataclasses import replace

import parsers
from playground.analysis.glance import looks_clean
from playground.engines import registry
from playground.inputs.chunking import read_chunking
from playground.inputs.format_selection import hints
from playground.inputs.paste import Paste
from playground.inputs.recordings import offer_of, recording_of, token_ids_of
from playground.model import limits
from playground.model.messages import ParseResult
from playground.model.recording import Recording
from playground.model.served import Served
from playground.model.settings import DEFAULT_ENGINE, Settings
from playground.model.trace import Trace
from playground.service.paste_findings import add_what_the_paste_showed
from playground.service.sources import opens_as_stored, read_source


def trace_source(
    source: str,
    settings: Settings,
    *,
    inspect: bool = True,
    lines: bool = True,
    study_template: bool = True,
    fixes: bool = False,
) -> Trace:
    """Cut `source` into chunks, record what the engine does with each, and say what went wrong.

    `lines=False` saves the second run, which finds the lines of a real engine's source that ran.
    With `fixes`, a server's faulty run is also tried on our plugin and on a newer release.
    """
    paste, filled = read_source(source, settings, study_template)
    if ready := maybe_without_an_engine(paste, settings, filled):
        return ready
    recording = recording_of(paste, filled)
    trace = registry.get(settings.engine).record(recording, inspect=inspect)
    check_trace(trace, paste, recording, filled, lines=inspect and lines, fixes=fixes)
    return trace


def maybe_without_an_engine(paste: Paste, asked: Settings, filled: Settings) -> Trace | None:
    """A saved trace as it was stored, or a server's deltas as a client reads them."""
    if paste.trace and opens_as_stored(asked):
        return {**paste.trace, "notes": list(dict.fromkeys([*paste.notes, *paste.trace["notes"]]))}
    if paste.deltas is not None and not _asks_for_a_parser(asked):
        return _trace_as_a_client(paste, filled)
    if paste.served and not _asks_for_a_parser(asked) and asked.cut_after is None:
        return _trace_as_served(paste, paste.served, filled)
    return None


def check_trace(
    trace: Trace,
    paste: Paste,
    recording: Recording,
    settings: Settings,
    *,
    lines: bool = True,
    fixes: bool = False,
) -> None:
    """Add to what an engine recorded all that only the paste and the analysis can say."""
    from playground.analysis.findings import add_findings
    from playground.service.fixes import add_fixes
    from playground.service.source_lines import add_lines

    add_what_the_paste_showed(trace, paste, recording)
    for step, ids in zip(trace["steps"][:-1], token_ids_of(paste, recording), strict=False):
        if ids:
            step["token_ids"] = list(ids)
    doubt = None if trace["message"]["tool_calls"] else paste.doubt
    if paste.served:
        trace["notes"].append(
            "This run replays those tokens, and does not show the server's deltas."
        )
    if paste.deltas is not None:
        trace["notes"].append("Only their content is parsed again.")
        doubt = "A server had already parsed this output, so its calls are not checked here."
    given = recording.chat_template
    if given and given["language"] == "go" and "chat_template" not in trace:
        trace["notes"].append("This parser is not made from a Go template, so that was not used.")
    engine = registry.get(settings.engine)
    add_findings(trace, recording, engine, doubt, paste.unmarked)
    if lines:
        add_lines(trace, recording, engine, settings.lines_at)
    if fixes:
        add_fixes(trace, recording, engine)
    if not trace["message"]["tool_calls"] and settings.cut_after is None:
        said = " ".join(finding["message"] for finding in trace["findings"])
        trace["notes"] += [hint for hint in hints(recording, settings.format) if hint not in said]


def _asks_for_a_parser(settings: Settings) -> bool:
    return (
        settings.reparse
        or settings.engine != DEFAULT_ENGINE
        or settings.chunking not in (None, "recorded")
    )


def _trace_as_a_client(paste: Paste, settings: Settings) -> Trace:
    from playground.analysis.findings import add_findings
    from playground.engines import client

    deltas = (paste.deltas or ())[: settings.cut_after]
    limits.check_steps(len(deltas))
    recording = recording_of(paste, replace(settings, chunking="whole"))
    ended = paste.finish_reason if settings.cut_after is None else "length"
    notes = (*paste.notes, *offer_of(settings.tools)[1])
    trace = client.record_deltas(
        deltas, ended, recording._replace(notes=notes), events=paste.events
    )
    add_what_the_paste_showed(trace, paste, recording)
    add_findings(trace, recording, None, paste.doubt)
    return trace


def _trace_as_served(paste: Paste, served: Served, settings: Settings) -> Trace:
    from playground.analysis.findings import add_findings
    from playground.engines import client

    limits.check_steps(len(served.steps))
    recording = recording_of(paste, settings)
    trace = client.record_served(served.steps, paste.finish_reason, recording)
    add_what_the_paste_showed(trace, paste, recording)
    add_findings(trace, recording, None, served.doubt or paste.doubt)
    return trace


def parse_source(source: str, settings: Settings) -> tuple[ParseResult, list[str]]:
    """The non-streaming parse, with the fields of `Message`, and notes on how it was made."""
    if settings.chunking:
        read_chunking(settings.chunking)  # It cannot change the message, but a typo is reported.
    paste, settings = read_source(source, replace(settings, chunking="whole"))
    recording = recording_of(paste, settings)
    result, notes = registry.get(settings.engine).parse(recording)
    if paste.deltas is not None:
        from playground.engines import client

        result = client.with_what_was_parsed(result, paste.deltas)
        notes.append("Their content was parsed again, for markup that leaked into it.")
    found = result["tool_calls"] or result["unfinished"]
    is_clean = not (paste.findings or paste.served) and looks_clean(result, recording)
    lead = "" if is_clean else _what_is_wrong(paste, recording, settings)
    notes = [note for note in notes if note not in lead]
    more = [
        hint for hint in ([] if found else hints(recording, settings.format)) if hint not in lead
    ]
    return result, [*filter(None, [lead]), *notes, *more]


def _what_is_wrong(paste: Paste, recording: Recording, settings: Settings) -> str:
    from playground.analysis.findings import add_findings
    from playground.analysis.verdict import summary_of_output

    if paste.served and len(paste.served.steps) < limits.MAX_STEPS:
        trace = _trace_as_served(paste, paste.served, settings)
        return trace["summary"] if trace["findings"] else ""
    needs_a_run = paste.findings or recording.tool_fields or recording.skip_special_tokens
    if paste.deltas is None and needs_a_run:
        engine = registry.get(DEFAULT_ENGINE)
        trace = engine.record(recording)
        add_what_the_paste_showed(trace, paste, recording)
        add_findings(trace, recording, engine, unmarked=paste.unmarked)
        return trace["summary"] if trace["findings"] else ""
    if paste.deltas is None:
        return summary_of_output(recording) or ""
    if len(paste.deltas) >= limits.MAX_STEPS:
        return ""
    trace = _trace_as_a_client(paste, settings)
    return trace["summary"] if trace["findings"] else ""


def detect_source(
    source: str, settings: Settings
) -> tuple[list["parsers.Detection"], tuple[str, ...]]:
    """The formats that fit `source`, best first, and notes on how the input was read."""
    paste, settings = read_source(source, settings)
    tools, on_tools = offer_of(settings.tools)
    return parsers.detect(paste.text, tools=tools), (*paste.notes, *on_tools)
