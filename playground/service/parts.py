"""A long trace in parts, so that its first steps can be read while the rest are made."""

from collections.abc import Generator
from typing import cast

from playground.engines import registry
from playground.inputs.paste import Paste
from playground.inputs.recordings import recording_of, token_ids_of
from playground.model.engine import Engine
from playground.model.recording import Recording
from playground.model.settings import Settings
from playground.model.trace import Trace
from playground.service import runs
from playground.service.replies import TracePart
from playground.service.sources import read_source

# Working out a longer text's format takes seconds, so its head is first traced by itself.
_PREVIEWED_FROM = 200_000
_HEAD = 8_000
# These are whole in the first part.
_SENT_ONCE = ("text", "spans", "diagram")


def trace_in_parts(source: str, settings: Settings) -> Generator[TracePart, None, None]:
    """The parts add up to the trace of `runs.trace_source`."""
    paste, filled = read_source(source, settings)
    if ready := runs.maybe_without_an_engine(paste, settings, filled):
        yield {"trace": ready}
        return
    engine = registry.get(settings.engine)
    if len(paste.text) > _PREVIEWED_FROM and (preview := _maybe_preview(paste, filled, engine)):
        yield {"start": preview, "progress": 0}
    recording = recording_of(paste, filled)
    # Token ids join the steps at the end, when those must not have been sent yet.
    if token_ids_of(paste, recording):
        trace, sent = engine.record(recording), 0
    else:
        trace, sent = yield from _steps_as_they_come(engine, recording)
    runs.check_trace(trace, paste, recording, filled, fixes=True)
    if not sent:
        yield {"trace": trace}
        return
    rest = {key: value for key, value in trace.items() if key not in _SENT_ONCE}
    yield {"rest": rest | {"steps": trace["steps"][sent:]}}


def _maybe_preview(paste: Paste, settings: Settings, engine: Engine) -> Trace | None:
    if not engine.capabilities.in_parts:
        return None
    cuts = paste.cuts and tuple(cut for cut in paste.cuts if cut <= _HEAD)
    if cuts == ():
        return None
    head = paste._replace(text=paste.text[: cuts[-1] if cuts else _HEAD], cuts=cuts)
    so_far = next(engine.record_in_parts(recording_of(head, settings)), None)
    # The head's last chunk may go on in the whole text.
    return _unchecked(so_far, -1) if so_far and len(so_far["steps"]) > 1 else None


def _steps_as_they_come(
    engine: Engine, recording: Recording
) -> Generator[TracePart, None, tuple[Trace, int]]:
    """Returns the whole trace, and how many of its steps were sent."""
    parts, sent = engine.record_in_parts(recording), 0
    while True:
        try:
            so_far = next(parts)
        except StopIteration as end:
            return cast(Trace, end.value), sent
        steps = so_far["steps"]
        progress = len(steps) / (len(recording.cuts) + 1)
        if sent:
            yield {"steps": steps[sent:], "progress": progress}
        else:
            yield {"start": _unchecked(so_far, len(steps)), "progress": progress}
        sent = len(steps)


def _unchecked(so_far: Trace, steps: int) -> Trace:
    """The parser's own diagnostics are not findings until the whole run has been checked."""
    return {**so_far, "steps": so_far["steps"][:steps], "findings": []}
