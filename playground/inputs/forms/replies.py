"""The events of one reply, joined into what is replayed or stepped through."""

from playground.inputs.forms.captures import Found
from playground.inputs.forms.dialects.replies import protocol_findings, shown
from playground.inputs.forms.events import EventReader, ServerEvent
from playground.inputs.forms.stream_errors import findings_of
from playground.inputs.forms.token_replies import with_tokens
from playground.inputs.paste import (
    Paste,
    PasteFinding,
    counted,
    from_chunks,
    unknown_dialect,
)
from playground.model.messages import Delta

_MOST_NOTES = 8


def read(
    found: list[Found],
    reader: EventReader | None,
    tokenizer: str | None,
    *,
    is_sse: bool,
    is_elided: bool,
) -> Paste:
    """`reader` has read this reply and no other. Without one, its calls are numbered afresh."""
    events = [each.event for each in found]
    if reader is None:
        reader = EventReader()
        events = [reader.maybe_event(each.data) or each.event for each in found]
    reason = next((event.finish_reason for event in reversed(events) if event.finish_reason), None)
    if any(event.typed for event in events):
        paste = _typed(events, reason, is_elided=is_elided)
    elif any(e.delta or (e.delta is not None and e.listed.tokens) for e in events):
        paste = _parsed(events, reason)
    else:
        paste = _raw(events, reason, is_stream=is_sse or len(events) > 1)
    if any(event.listed.tokens for event in events):
        if paste.cuts is None:
            events = [event._replace(whole=True) for event in events]
        paste = with_tokens(paste, events, tokenizer)
    failed = next((event for event in events if event.error), None)
    findings = findings_of(failed, paste.text if paste.deltas is None else None) if failed else []
    if parts := list(reader.deltas.unread_parts):
        findings.append(
            unknown_dialect(f"A part of type {parts[0]!r:.40} in the content is not read.")
        )
    return paste._replace(
        notes=(*reader.deltas.notes, *paste.notes), findings=(*findings, *paste.findings)
    )


def _raw(events: list[ServerEvent], reason: str | None, *, is_stream: bool) -> Paste:
    raw = [event for event in events if event.has_output]
    notes = []
    if is_stream and not reason:
        reason = "stop" if events[-1].done else "length"
        taken = "finished (stop)" if events[-1].done else "cut off (length)"
        notes.append(f"The stream ends with no finish reason, so it is taken as {taken}.")
    ids = tuple(event.token_ids for event in raw) if any(e.token_ids for e in raw) else None
    chunks = [event.text or "" for event in raw]
    paste = from_chunks(chunks, "a server's raw completion", finish_reason=reason, token_ids=ids)
    if not is_stream:
        return paste._replace(cuts=None, token_ids=None, notes=("Read a server's raw completion.",))
    return paste._replace(notes=(*notes, *paste.notes))


def _parsed(events: list[ServerEvent], reason: str | None) -> Paste:
    """Ollama's generate sends its content as if it were raw, beside the thinking and the calls."""
    with_output = [event for event in events if event.delta or event.text]
    deltas: tuple[Delta, ...] = tuple(e.delta or {"content": e.text or ""} for e in with_output)
    streamed = not next(event for event in events if event.has_output).whole
    notes = []
    if not reason and with_output and all(event.excerpt for event in with_output):
        reason = "tool_calls" if any("tool_calls" in delta for delta in deltas) else "stop"
        notes.append(f"This part of a reply carries no finish reason, so it is taken as {reason}.")
    elif not reason:
        notes.append(f"The {'stream' if streamed else 'response'} ends with no finish reason.")
    what = counted(len(deltas), "delta") if streamed else "a response"
    paste = from_chunks([d["content"] for d in deltas if "content" in d], "", finish_reason=reason)
    unindexed = [step for step, event in enumerate(with_output) if event.lacks_an_index]
    return paste._replace(
        cuts=paste.cuts if streamed else None,
        deltas=deltas,
        notes=(*notes, f"Read {what} that a server had already parsed."),
        findings=(_missing_index(unindexed),) if unindexed else (),
    )


def _typed(events: list[ServerEvent], reason: str | None, *, is_elided: bool) -> Paste:
    typed = [event.typed for event in events if event.typed]
    deltas: tuple[Delta, ...] = tuple(event.delta or {} for event in events if event.typed)
    whole = any(event.whole for event in events)
    what = "a response" if whole else counted(len(typed), "event")
    notes = dict.fromkeys(note for each in typed for note in each.notes)
    read_as = f"Read {what} of the {typed[0].stream.title} API, which a server had already parsed."
    paste = from_chunks([d["content"] for d in deltas if "content" in d], "", finish_reason=reason)
    has_reason = reason is not None
    return paste._replace(
        cuts=None if whole else paste.cuts,
        deltas=deltas,
        events=() if whole else tuple(map(shown, typed)),
        notes=(read_as, *list(notes)[:_MOST_NOTES]),
        findings=tuple(
            protocol_findings(typed, deltas, has_reason=has_reason, is_elided=is_elided)
        ),
    )


def _missing_index(steps: list[int]) -> PasteFinding:
    return PasteFinding(
        "missing_index",
        "parser",
        f"A call has no index in {counted(len(steps), 'delta')}. Clients join a call's pieces by "
        "their index, so they may fail, or make a call of each. Here each piece is joined to the "
        "call that it continues.",
        "The server must send an index in every entry of a delta's tool_calls.",
        step=steps[0],
    )
