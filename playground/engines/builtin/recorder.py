"""Records a trace of our own parser, a chunk at a time."""

from collections.abc import Sequence
from typing import Any, cast

from parsers import (
    Arguments,
    CallStart,
    Content,
    Diagnostic,
    Event,
    Reasoning,
    StreamParser,
    openai_delta,
)
from parsers.inspection import Inspector, StepState, diagram
from playground.model.builder import TraceBuilder
from playground.model.messages import Delta
from playground.model.recording import Recording
from playground.model.trace import EngineInfo, Finding, Source, Step, Trace

_TEXT_PARTS: dict[type, str] = {Content: "content", Reasoning: "reasoning"}


class _Deltas(dict[tuple[type, tuple[Any, ...]], Delta]):
    """The delta for one event, by its type and its fields before the offsets.

    Steps that send the same text share one delta, which would otherwise be most of their memory.
    """

    def __missing__(self, key: tuple[type, tuple[Any, ...]]) -> Delta:
        kind, fields = key
        delta = self[key] = cast(Delta, openai_delta((kind(*fields, 0, 0),)))
        return delta


class Recorder:
    """Takes a recording's options, then its chunks a few at a time.

    A `live` one follows a stream, of which the recording has only the start.
    """

    def __init__(self, engine: EngineInfo, recording: Recording, *, live: bool = False) -> None:
        format, opened = recording.format, recording.prompt_opens_reasoning
        if opened and not format.thinking:
            note = f"{format.name} has no thinking block for the prompt to have opened."
            recording, opened = recording._replace(notes=(*recording.notes, note)), False
        self.recording = recording._replace(starts_in_reasoning=opened)
        self._builder = TraceBuilder(engine, self.recording)
        self._diagram = diagram(format)
        # With a seed, the same input always gives the same trace, call ids included.
        self._parser = StreamParser(
            format, tools=recording.tools, starts_in_reasoning=opened, id_seed=0
        )
        self._inspector = Inspector(self._parser, spans=live)
        self._is_live = live
        self._deltas = _Deltas()
        self._stacks: dict[tuple[str, ...], list[str]] = {}
        self._chunks: list[str] = []
        self._end = 0
        self.steps = self._builder.steps
        self.has_call = False

    def reads_as(self, other: "Recorder") -> bool:
        ours, theirs = self.recording, other.recording
        same_start = ours.starts_in_reasoning == theirs.starts_in_reasoning
        return same_start and ours.format.name == theirs.format.name

    def feed(self, chunks: Sequence[str]) -> None:
        if self._is_live:
            self._chunks += chunks
        feed, maybe_state = self._parser.feed, self._inspector.maybe_step_state
        steps, deltas, end = self.steps, self._deltas, self._end
        for chunk in chunks:
            events, start = feed(chunk), end
            end += len(chunk)
            if state := maybe_state():
                self._add_step(start, end, events, state)
            else:
                event = events[0]
                steps.append({"end": end, "delta": deltas[type(event), event[:-2]]})
        self._end = end

    def finish(self) -> None:
        events = self._parser.finish(self.recording.finish_reason)
        state = self._inspector.maybe_step_state()
        assert state, "the end of a stream never takes the fast path"
        self._add_step(self._end, self._end, events, state)
        self._builder.finish_reason = self._parser.message.finish_reason

    def trace(self) -> Trace:
        """The run so far, without the non-streaming result."""
        is_whole = not self._is_live
        spans = self.recording.reading().spans if is_whole else self._inspector.spans()
        return self._builder.build(
            text=self.recording.text if is_whole else "".join(self._chunks),
            spans=list(map(list, spans)),
            diagram=self._diagram,
        )

    def _add_step(self, start: int, end: int, events: tuple[Event, ...], now: StepState) -> None:
        builder = self._builder
        state, stack, suffix, held_from, reason, moves = now
        step = builder.add_step(end, state, stack, suffix, held_from, reason)
        if "stack" in step:
            step["stack"] = self._stacks.setdefault(tuple(stack), stack)
        # A sentence or a list of moves is spelled out once. After that, its step stands for it.
        if reason and "held_reason" in step:
            earlier = builder.maybe_earlier_step(reason)
            step["held_reason"] = reason if earlier is None else earlier
        if moves:
            earlier = builder.maybe_earlier_step(moves)
            step["moves"] = [list(move) for move in moves] if earlier is None else earlier
        if len(events) == 1 and type(event := events[0]) is Arguments:
            step["delta"] = self._deltas[Arguments, event[:-2]]
            if event.start != start or event.end != end:
                step["sources"] = [[event.index, event.start, event.end]]
        elif events:
            self._add_events(step, start, events)

    def _add_events(self, step: Step, start: int, events: tuple[Event, ...]) -> None:
        if delta := openai_delta(events):
            step["delta"] = delta  # type: ignore[typeddict-item]
            self.has_call |= "tool_calls" in delta
        # The input ranges behind the delta, with those that touch merged.
        sources: list[Source] = []
        for event in events:
            if type(event) is Diagnostic:
                self._builder.findings.append(_finding(event, len(self.steps) - 1))
                continue
            kind = type(event)
            part = event[0] if kind is Arguments or kind is CallStart else _TEXT_PARTS.get(kind)
            if part is None:
                continue
            if sources and (last := sources[-1])[0] == part and last[1] <= event.start <= last[2]:
                last[2] = max(last[2], event.end)
            else:
                sources.append([part, event.start, event.end])
        if sources and (len(sources) > 1 or sources[0][1:] != [start, step["end"]]):
            step["sources"] = sources


def _finding(diagnostic: Diagnostic, step: int) -> Finding:
    kind, message, start, end = diagnostic
    return {"kind": kind, "message": message, "step": step, "start": start, "end": end}
