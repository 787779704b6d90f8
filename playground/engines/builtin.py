"""Records a trace of our own parser."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import parsers
from parsers import Arguments, CallStart, Content, Diagnostic, Event, Reasoning, openai_delta, parse
from parsers.inspection import Inspector, StepState, diagram, resolve_format
from playground.model.recording import Recording
from playground.model.trace import VERSION, Finding, Source, Step, Trace, assemble

# The same input always gives the same trace, call ids included.
ID_SEED = 0
_TEXT_PARTS: dict[type, str] = {Content: "content", Reasoning: "reasoning"}


def parse_whole(recording: Recording) -> dict[str, Any]:
    return parse(
        recording.text,
        recording.custom_format or recording.format,
        tools=recording.tools,
        starts_in_reasoning=recording.starts_in_reasoning,
        finish_reason=recording.finish_reason,
        id_seed=ID_SEED,
    ).to_dict()


def record(recording: Recording) -> Trace:
    recorder = Recorder(recording)
    feed, text = recorder.feed, recording.text
    with _no_collections():
        for start, end in pairwise((0, *recording.cuts)):
            feed(text[start:end])
        recorder.finish()
        return {**recorder.trace(), "result": parse_whole(recording)}


@contextmanager
def _no_collections() -> Iterator[None]:
    """Steps hold no cycles, and searching them for some would take longer than making them.

    Only the thread that turned the collector off turns it on, so busy threads cannot keep it off.
    """
    was_on = gc.isenabled()
    if was_on:
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Recorder:
    """Takes a recording's options, then its chunks one at a time, so it can follow a stream."""

    def __init__(self, recording: Recording) -> None:
        self.steps: list[Step] = []
        self.has_call = False
        self._recording = recording
        format = resolve_format(recording.custom_format or recording.format)
        self._diagram = diagram(format)
        asked = recording.starts_in_reasoning
        self._in_reasoning = format.starts_in_reasoning if asked is None else asked
        self._notes = list(recording.notes)
        if self._in_reasoning and not format.thinking:
            self._in_reasoning = False
            self._notes.append(
                f"{format.name} has no thinking block for the prompt to have opened."
            )
        self._parser = parsers.StreamParser(
            format, tools=recording.tools, starts_in_reasoning=self._in_reasoning, id_seed=ID_SEED
        )
        self._inspector = Inspector(self._parser)
        self._chunks: list[str] = []
        self._findings: list[Finding] = []
        self._end = 0
        # The last glance. The first step differs from this in everything.
        self._before: tuple[object, ...] = (...,) * 6
        self._first_steps: dict[object, int] = {}
        self._finish_reason: str | None = None

    def reads_as(self, other: "Recorder") -> bool:
        return (self._recording.format, self._in_reasoning) == (
            other._recording.format,
            other._in_reasoning,
        )

    def feed(self, chunk: str) -> None:
        self._chunks.append(chunk)
        events, start = self._parser.feed(chunk), self._end
        self._end = end = start + len(chunk)
        if now := self._inspector.maybe_step_state():
            self._add_step(start, end, events, now)
        else:
            self.steps.append({"end": end, "delta": openai_delta(events)})  # type: ignore[typeddict-item]

    def finish(self) -> None:
        events = self._parser.finish(self._recording.finish_reason)
        now = self._inspector.maybe_step_state()
        assert now, "the end of a stream never takes the fast path"
        self._add_step(self._end, self._end, events, now)
        self._finish_reason = self._parser.message.finish_reason

    def trace(self) -> Trace:
        """The run so far, without the non-streaming result."""
        recording = self._recording
        trace: Trace = {
            "version": VERSION,
            "engine": {"name": "builtin", "version": parsers.__version__},
            "text": "".join(self._chunks),
            "format": recording.format,
            "tools": recording.tools,
            "starts_in_reasoning": self._in_reasoning,
            "finish_reason": recording.finish_reason,
            "chunking": recording.chunking,
            "tokenizer": recording.tokenizer,
            "notes": self._notes,
            "steps": self.steps,
            "spans": [list(span) for span in self._inspector.spans()],
            "diagram": self._diagram,
            "findings": list(self._findings),
            "message": assemble(self.steps, self._finish_reason),
            "result": None,
        }
        if recording.custom_format:
            trace["custom_format"] = recording.custom_format
        return trace

    def _add_step(self, start: int, end: int, events: tuple[Event, ...], now: StepState) -> None:
        step: Step = {"end": end}
        state, stack, suffix, held_from, reason, moves = now
        old_state, old_stack, old_suffix, old_held_from, old_reason, _ = self._before
        self._before = now
        if state != old_state:
            step["state"] = state
        if stack != old_stack:
            step["stack"] = stack
        if suffix != old_suffix:
            step["withheld_suffix"] = suffix
        if held_from != old_held_from:
            step["held_from"] = held_from
        # A sentence or a list of moves is spelled out once. After that, its step stands for it.
        index = len(self.steps)
        if reason != old_reason:
            first = self._first_steps.setdefault(reason, index) if reason else index
            step["held_reason"] = reason if first == index else first
        if moves:
            first = self._first_steps.setdefault(moves, index)
            step["moves"] = [list(move) for move in moves] if first == index else first
        if events:
            self._add_events(step, start, events)
        self.steps.append(step)

    def _add_events(self, step: Step, start: int, events: tuple[Event, ...]) -> None:
        if delta := openai_delta(events):
            step["delta"] = delta
            self.has_call |= "tool_calls" in delta
        sources: list[Source] = []
        for event in events:
            if type(event) is Diagnostic:
                self._findings.append(_finding(event, len(self.steps)))
            else:
                _add_source(sources, event)
        if sources and (len(sources) > 1 or sources[0][1:] != [start, step["end"]]):
            step["sources"] = sources


def _add_source(sources: list[Source], event: Event) -> None:
    """The input ranges behind a delta, with those that touch merged."""
    kind = type(event)
    part = event[0] if kind is Arguments or kind is CallStart else _TEXT_PARTS.get(kind)
    if part is None:
        return
    if sources and sources[-1][0] == part and sources[-1][1] <= event.start <= sources[-1][2]:
        sources[-1][2] = max(sources[-1][2], event.end)
    else:
        sources.append([part, event.start, event.end])


def _finding(diagnostic: Diagnostic, step: int) -> Finding:
    kind, message, start, end = diagnostic
    return {"kind": kind, "message": message, "step": step, "start": start, "end": end}
