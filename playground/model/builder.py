"""The one place where a trace is put together, whichever engine ran."""

from collections.abc import Hashable
from types import EllipsisType

from parsers.inspection import Diagram
from playground.model.messages import ParseResult, assemble
from playground.model.recording import Recording
from playground.model.source import LineTable
from playground.model.trace import (
    VERSION,
    EngineInfo,
    Failure,
    Finding,
    GivenTemplate,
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
        # What the engine's server does about the request, the markers that its parser never saw,
        # and a sentence if what ran is not what that server runs.
        self.call_rules: tuple[str, ...] = ()
        self.stripped: list[str] = []
        self.stand_in: str | None = None
        # The user's template, if the engine took its parser from it.
        self.chat_template: GivenTemplate | None = None
        self.lines = LineTable()
        self._engine = engine
        self._recording = recording
        # The sticky keys' latest values. Most engines never have a `held_text` to mention.
        self._state = self._stack = self._suffix = self._held_from = self._held_reason = _UNSEEN
        self._held_text: str | None = None
        self._first_steps: dict[Hashable, int] = {}

    def add_step(
        self,
        end: int,
        state: str | EllipsisType = ...,
        stack: list[str] | EllipsisType = ...,
        withheld_suffix: str | EllipsisType = ...,
        held_from: int | EllipsisType | None = ...,
        held_reason: str | EllipsisType | None = ...,
        held_text: str | EllipsisType | None = ...,
    ) -> Step:
        """Add a step that has read up to `end`, and return it for its delta to be filled in.

        Give as much of the parser's state as the engine can show. The step keeps what has changed.
        A loop over the keys would be shorter, but this runs for each of a long trace's steps.
        """
        step: Step = {"end": end}
        if state != self._state and state is not ...:
            step["state"] = self._state = state
        if stack != self._stack and stack is not ...:
            step["stack"] = self._stack = stack
        if withheld_suffix != self._suffix and withheld_suffix is not ...:
            step["withheld_suffix"] = self._suffix = withheld_suffix
        if held_from != self._held_from and held_from is not ...:
            step["held_from"] = self._held_from = held_from
        if held_reason != self._held_reason and held_reason is not ...:
            step["held_reason"] = self._held_reason = held_reason
        if held_text is not ... and held_text != self._held_text:
            step["held_text"] = self._held_text = held_text
        self.steps.append(step)
        return step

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
            "skip_special_tokens": recording.skip_special_tokens,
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
        self._add_serving(trace)
        self.lines.add_to(trace)
        return trace

    def _add_serving(self, trace: Trace) -> None:
        """What the request asked for, and how it was served. Most runs have none of these."""
        recording = self._recording
        if recording.tool_choice is not None:
            trace["tool_choice"] = recording.tool_choice
        if recording.parallel_tool_calls is not None:
            trace["parallel_tool_calls"] = recording.parallel_tool_calls
        if self.call_rules:
            trace["call_rules"] = list(self.call_rules)
        if self.stripped:
            trace["stripped"] = self.stripped
        if self.stand_in:
            trace["stand_in"] = self.stand_in
        if self.chat_template:
            trace["chat_template"] = self.chat_template
