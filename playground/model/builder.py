"""The one place where a trace is put together, whichever engine ran."""

from collections.abc import Hashable, Iterable
from typing import Any

from parsers.inspection import Diagram
from playground.model.messages import ParseResult, assemble
from playground.model.recording import Recording
from playground.model.trace import (
    STICKY_KEYS,
    VERSION,
    EngineInfo,
    Failure,
    Finding,
    Span,
    Step,
    Trace,
)

_UNSEEN = object()


class TraceBuilder:
    """An engine adds a step for each chunk and one for the final flush, and sets the rest.

    `recording` is what the engine really ran, including any tools that it had to infer.
    """

    def __init__(self, engine: EngineInfo, recording: Recording) -> None:
        self.steps: list[Step] = []
        self.notes = list(recording.notes)
        self.findings: list[Finding] = []
        # What the client was told at the end of the stream.
        self.finish_reason: str | None = None
        self.result: ParseResult | None = None
        self.failure: Failure | None = None
        self._engine = engine
        self._recording = recording
        # Most engines never have a `held_text`, so its absence needs no mention.
        self._shown: dict[str, object] = {**dict.fromkeys(STICKY_KEYS, _UNSEEN), "held_text": None}
        self._first_steps: dict[Hashable, int] = {}

    def add_step(self, end: int, state: Iterable[tuple[str, object]] = ()) -> Step:
        """Add a step that has read up to `end`, and return it for its delta to be filled in.

        `state` pairs sticky keys with their values. The step keeps only those that have changed.
        """
        step: Any = {"end": end}
        shown = self._shown
        for key, value in state:
            if shown[key] != value:
                step[key] = shown[key] = value
        self.steps.append(step)
        return step  # type: ignore[no-any-return]

    def maybe_earlier_step(self, value: Hashable) -> int | None:
        """The step that has spelled out `value` before. If none has, the latest is to do so."""
        latest = len(self.steps) - 1
        first = self._first_steps.setdefault(value, latest)
        return None if first == latest else first

    def fail(self, kind: str, message: str, step: int | None) -> None:
        """The first failure is the one that is kept. One at a step leaves the stream unfinished."""
        self.failure = self.failure or {"kind": kind, "message": message, "step": step}
        if step is not None:
            self.finish_reason = None

    def build(
        self,
        *,
        text: str | None = None,
        spans: list[Span] | None = None,
        diagram: Diagram | None = None,
    ) -> Trace:
        """The trace so far. `text` replaces the recording's, for a stream that is still growing."""
        recording = self._recording
        deltas = [step["delta"] for step in self.steps if "delta" in step]
        trace: Trace = {
            "version": VERSION,
            "engine": self._engine,
            "text": recording.text if text is None else text,
            "format": recording.format.name_in_trace,
            "tools": recording.tools,
            "starts_in_reasoning": recording.prompt_opens_reasoning,
            "finish_reason": recording.finish_reason,
            "chunking": recording.chunking,
            "tokenizer": recording.tokenizer,
            "notes": self.notes,
            "steps": self.steps,
            "findings": list(self.findings),
            "message": assemble(deltas, self.finish_reason),
            "result": self.result,
        }
        if spans is not None:
            trace["spans"] = spans
        if diagram is not None:
            trace["diagram"] = diagram
        if recording.format.definition:
            trace["custom_format"] = recording.format.definition
        if self.failure:
            trace["failure"] = self.failure
        return trace
