"""The recording that a user's settings make of a paste."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from parsers.inspection import Format, Readings, is_the_models_fence, read_offer
from playground.inputs.chunking import cut, default_chunking, read_chunking
from playground.inputs.format_selection import format_asked_for, named_format, select_format
from playground.inputs.forms.markdown import maybe_unwrap
from playground.inputs.paste import Paste
from playground.inputs.reader import read_paste
from playground.inputs.request_body import read_request_fields
from playground.inputs.tokenizers import ids_by_chunk
from playground.model import limits
from playground.model.errors import InputError
from playground.model.messages import Tool
from playground.model.recording import Recording
from playground.model.settings import AUTO, FINISH_REASONS, Settings
from playground.model.trace import GivenTemplate, Trace, format_spec, tools_as_given


def read_source(source: str, settings: Settings) -> tuple[Paste, Settings]:
    """What `source` holds, and the settings with what it recorded in place of the defaults."""
    if limits.begins_as_trace(source) and not settings.raw:
        limits.check_size(source, "The saved trace", limits.MAX_TRACE_BYTES)
    elif not isinstance(source, limits.RecordedReply):
        limits.check_size(source, "The input")
    limits.check_size(settings.tools or "", "The tools' JSON")
    if settings.finish_reason not in (*FINISH_REASONS, None):
        raise InputError(f"Unknown finish reason {settings.finish_reason!r}. Use stop or length.")
    if (settings.cut_after or 0) < 0:
        raise InputError("A stream cannot be cut short before its start.")
    settings = replace(settings, tokenizer=(settings.tokenizer or "").strip() or None)
    paste = read_paste(
        source, raw=settings.raw, tokenizer=settings.tokenizer, capture=settings.capture
    )
    # Token ids can stand for a text that is longer than they are.
    limits.check_size(paste.text, "The model's output")
    if paste.trace:
        settings = _with_saved_settings(settings, paste.trace)
    if paste.report:
        from playground.inputs.reports.stated import with_what_is_stated

        paste, settings = with_what_is_stated(paste, paste.report, settings)
    if paste.fenced and _is_the_models_fence(paste.text, settings):
        note = "The call in the fence lacks its markers, so the fence is read as the model's own."
        paste = Paste(paste.fenced, notes=(note,))
    recorded = "length" if paste.finish_reason == "length" else "stop"
    return paste, replace(settings, finish_reason=settings.finish_reason or recorded)


def _is_the_models_fence(inside: str, settings: Settings) -> bool:
    format = None if settings.format == AUTO else named_format(settings.format)
    return is_the_models_fence(inside, format, tools_of(settings))


def _with_saved_settings(settings: Settings, trace: Trace) -> Settings:
    """Where the prompt left the thinking block belongs to the format, so it goes with that."""
    if settings.format in ("", AUTO):
        spec = format_spec(trace)
        if settings.format == AUTO and settings.starts_in_reasoning is None:
            settings = replace(settings, starts_in_reasoning=trace["starts_in_reasoning"])
        settings = replace(settings, format=spec if isinstance(spec, str) else json.dumps(spec))
    if settings.skip_special_tokens is None:
        settings = replace(settings, skip_special_tokens=trace.get("skip_special_tokens", False))
    return replace(settings, tools=settings.tools or json.dumps(tools_as_given(trace)))


def offer_of(tools: str | None) -> tuple[list[Tool] | None, tuple[str, ...]]:
    """The tools in a user's text, and notes on the parts of it that are not used."""
    try:
        fenced = maybe_unwrap(tools or "")
        offer = read_offer(fenced[0] if fenced else tools)
    except ValueError as error:
        raise InputError(str(error)) from error
    return cast(list[Tool] | None, offer.tools), offer.notes


def tools_of(settings: Settings) -> list[Tool] | None:
    return offer_of(settings.tools)[0]


def recording_of(paste: Paste, settings: Settings) -> Recording:
    tools, on_tools = offer_of(settings.tools)
    request, skips = read_request_fields(settings.tools, tools), settings.skip_special_tokens
    readings = Readings(paste.text, cast(list[dict[str, Any]] | None, tools))
    asked = format_asked_for(settings)
    selection = select_format(paste.text, asked, settings.starts_in_reasoning, tools, readings)
    if asked == AUTO and settings.cut_after is not None:
        # The usual note counts the calls of the whole output, which this run may not finish.
        note = f"auto chose {selection.format.name} for the whole output, before it was cut short."
        selection = selection._replace(notes=(note,))
    chunking = read_chunking(settings.chunking) if settings.chunking else default_chunking(paste)
    cuts = cut(paste, chunking, markers=selection.format.tokens, tokenizer=settings.tokenizer)
    cuts = cuts[: settings.cut_after]
    limits.check_steps(len(cuts))
    return Recording(
        text=paste.text[: cuts[-1] if cuts else 0],
        cuts=cuts,
        format=selection.format,
        tools=tools,
        starts_in_reasoning=selection.starts_in_reasoning,
        finish_reason=(settings.finish_reason or "stop")
        if settings.cut_after is None
        else "length",
        chunking=str(chunking),
        tokenizer=settings.tokenizer if chunking.kind == "tokens" else None,
        notes=(*paste.notes, *on_tools, *request.notes, *selection.notes),
        tool_parser=settings.tool_parser or None,
        reasoning_parser=settings.reasoning_parser or None,
        detected=asked == AUTO,
        tool_choice=request.tool_choice,
        parallel_tool_calls=request.parallel_tool_calls,
        skip_special_tokens=request.skip_special_tokens if skips is None else skips,
        readings=readings,
        chat_template=maybe_template(settings) or _maybe_saved_template(paste, selection.format),
    )


def maybe_template(settings: Settings) -> GivenTemplate | None:
    if not (text := settings.chat_template or "").strip():
        return None
    from playground.inputs.chat_templates import given_template  # Most runs have none.

    return given_template(text)


def _maybe_saved_template(paste: Paste, format: Format) -> GivenTemplate | None:
    """A template writes one format, so it goes with that."""
    trace = paste.trace
    return trace.get("chat_template") if trace and trace["format"] == format.name_in_trace else None


def token_ids_of(paste: Paste, recording: Recording) -> Sequence[Sequence[int]]:
    """Each chunk's tokens, where they were recorded or a tokenizer made the cuts."""
    if recording.tokenizer:
        return ids_by_chunk(paste.text, recording.tokenizer, recording.cuts)
    if recording.chunking != "recorded":
        return ()
    if paste.trace and paste.deltas is None:
        return [step.get("token_ids", ()) for step in paste.trace["steps"]]
    return paste.token_ids or ()


def make_recording(source: str, settings: Settings) -> Recording:
    """Check `source` and the settings, and decide the cuts."""
    return recording_of(*read_source(source, settings))
