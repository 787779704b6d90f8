"""Turns a stream's events into steps as they arrive, and keeps the recording."""

import time
from dataclasses import replace
from typing import TypedDict

from playground.analysis.output import findings_so_far
from playground.engines import registry
from playground.engines.builtin.engine import Builtin
from playground.engines.builtin.recorder import Recorder
from playground.inputs.forms.events import ServerEvent
from playground.inputs.paste import Paste, from_chunks
from playground.inputs.recordings import recording_of
from playground.live.engine_follower import EngineFollower
from playground.live.server_steps import ServerSteps
from playground.live.transcript import Transcript
from playground.model.messages import assemble
from playground.model.settings import AUTO, Settings
from playground.model.trace import Trace

# Detection reads all the text so far, so it may take only this share of the time.
_DETECTION_SHARE = 0.2
# Spans and findings are worked out from all the steps so far. Past this many, that is done only
# when the stream has grown by this share, which keeps the work linear.
_ALWAYS_SURVEYED_STEPS = 500
_GROWTH_BETWEEN_SURVEYS = 1 / 16


class Update(TypedDict):
    # The steps so far no longer hold, because another format now fits, or this is the first.
    restart: bool
    # A trace with no final flush and an empty `message`. Unless `restart`, its `text` and `steps`
    # are only the new ones. If it has no `spans`, those and the findings sent before still stand.
    trace: Trace


class Follower:
    """The chosen engine follows raw output. Deltas that a server parsed are shown as they are."""

    def __init__(self, settings: Settings, *, stands_in: bool = True) -> None:
        """With `stands_in`, our own parser follows until a real engine has its first steps."""
        is_ours = registry.get(settings.engine).capabilities.reference
        self._engine = None if is_ours else EngineFollower(settings)
        self._is_ours = is_ours or stands_in
        self._settings = replace(
            settings,
            chunking=None,
            cut_after=None,
            finish_reason=None,
            tool_parser=None,
            reasoning_parser=None,
        )
        self._chunks: list[str] = []
        self._deltas = ServerSteps()
        self._transcript = Transcript()
        self._recorder: Recorder | None = None
        self._detect_at = 0.0
        self._steps_sent = self._text_sent = self._steps_surveyed = 0
        self._outline: Trace | None = None

    def add(self, event: ServerEvent) -> str:
        """Returns what it adds to the recording."""
        added, had_deltas = self._transcript.add(event), bool(self._deltas)
        if not self._deltas.add(event) and event.has_output:
            self._chunks.append(event.text or "")
        if self._deltas and not had_deltas:
            self._steps_sent = self._text_sent = 0  # Deltas take the place of any raw text.
        return added

    def recorded(self) -> str:
        """The stream as SSE, which any parser can replay."""
        return self._transcript.text() if self._chunks or self._deltas else ""

    def maybe_update(self) -> Update | None:
        if self._engine and not self._deltas:
            if update := self._engine.maybe_update(self._chunks):
                self._is_ours = False
                return {"restart": update[1], "trace": {**update[0], "message": assemble([], None)}}
            if not self._is_ours:
                return None
        if len(self._deltas or self._chunks) == self._steps_sent:
            return None
        new = self._as_a_client() if self._deltas else self._parsed()
        restart = self._steps_sent == 0
        self._steps_sent += len(new["steps"])
        self._text_sent += len(new["text"])
        return {"restart": restart, "trace": {**new, "message": assemble([], None)}}

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def _as_a_client(self) -> Trace:
        recording = recording_of(Paste(""), self._settings)
        return self._deltas.trace_from(self._steps_sent, self._text_sent, recording)

    def _parsed(self) -> Trace:
        recorder = self._recorder = self._current_recorder()
        chunks = self._chunks[self._steps_sent :]
        recorder.feed(chunks)
        trace = self._survey_or_outline(recorder)
        return {**trace, "text": "".join(chunks), "steps": recorder.steps[self._steps_sent :]}

    def _survey_or_outline(self, recorder: Recorder) -> Trace:
        count = len(self._chunks)
        due = count >= self._steps_surveyed * (1 + _GROWTH_BETWEEN_SURVEYS)
        if self._outline and count > _ALWAYS_SURVEYED_STEPS and not due:
            return self._outline
        trace = recorder.trace()
        trace["findings"] = findings_so_far(trace, recorder.recording)
        self._steps_surveyed, self._outline = count, {**trace, "findings": []}
        del self._outline["spans"]
        return trace

    def _current_recorder(self) -> Recorder:
        current, started = self._recorder, time.monotonic()
        undecided = self._settings.format == AUTO or self._settings.starts_in_reasoning is None
        if current and (current.has_call or not undecided or started < self._detect_at):
            return current
        fresh = Builtin().recorder(
            recording_of(from_chunks(self._chunks, "")._replace(notes=()), self._settings),
            live=True,
        )
        self._detect_at = started + (time.monotonic() - started) / _DETECTION_SHARE
        if current and current.reads_as(fresh):
            return current
        self._steps_sent = self._text_sent = self._steps_surveyed = 0
        return fresh
