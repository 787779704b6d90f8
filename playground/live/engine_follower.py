"""A real engine follows a stream by running all the chunks so far again, whenever it is free.

Its drivers and its reciting models are set up for a whole output, so none can be fed as it goes.
"""

import json
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from playground.engines import registry
from playground.engines.host import threads
from playground.engines.host.watch import Watch
from playground.inputs.paste import from_chunks
from playground.inputs.recordings import recording_of
from playground.model.errors import EngineError, InputError
from playground.model.settings import Settings
from playground.model.trace import Step, Trace, is_servers_trace

# The model may be on the same machine, so the runs take no more than this share of the time.
_SHARE = 0.5


class EngineFollower:
    def __init__(self, settings: Settings) -> None:
        self._settings = replace(settings, chunking=None, cut_after=None, finish_reason="length")
        self._watch = Watch()
        self._run: Future[Trace] | None = None
        self._chunks_run = 0
        self._started = self._due = 0.0
        # The run whose steps were last given out.
        self._given: Trace | None = None

    def maybe_update(self, chunks: Sequence[str]) -> tuple[Trace, bool] | None:
        """A trace of the new steps, and whether they replace those given before. It never waits."""
        trace = self._maybe_collect()
        has_stopped = "failure" in (trace or self._given or {})
        is_due = len(chunks) > self._chunks_run and time.monotonic() >= self._due
        if is_due and not (self._run or has_stopped):
            self._chunks_run, self._started = len(chunks), time.monotonic()
            self._run = threads.start(partial(self._record, list(chunks)), self._watch)
        if not (trace and trace["steps"]):
            return None
        before, self._given = self._given, trace
        if not (before and continues(trace, before)):
            return trace, True
        text, steps = trace["text"][len(before["text"]) :], trace["steps"][len(before["steps"]) :]
        return ({**trace, "text": text, "steps": steps}, False) if steps else None

    def close(self) -> None:
        self._watch.stop()

    def _maybe_collect(self) -> Trace | None:
        if not (self._run and self._run.done()):
            return None
        run, self._run, now = self._run, None, time.monotonic()
        # The first run also starts the engine, which says nothing about the cost of the next.
        self._due = now + (now - self._started) * (1 / _SHARE - 1) * bool(self._given)
        try:
            return run.result()
        except (EngineError, InputError):
            # The format may not show yet. If it is more than that, the final run will say so.
            self._due = max(self._due, now + 1)
            return None

    def _record(self, chunks: list[str]) -> Trace:
        recording = recording_of(from_chunks(chunks, "")._replace(notes=()), self._settings)
        trace = registry.get(self._settings.engine).record(recording)
        # A server ends a stream with its last chunk, so that one and the flush are not yet real.
        steps = trace["steps"][: len(chunks) - 1]
        if "failure" in trace and trace["failure"]["step"] not in range(len(steps)):
            del trace["failure"]
        text = trace["text"][: steps[-1]["end"] if steps else 0]
        return {**trace, "text": text, "steps": steps, "findings": [], "result": None}


def continues(trace: Trace, begun: Trace) -> bool:
    """Whether a run read the start of its text as `begun` did. Each run makes up its own ids."""

    def reading(each: Trace) -> tuple[object, ...]:
        if is_servers_trace(each):
            return (each["engine"]["name"],)
        steps = each["steps"][: len(begun["steps"])]
        return each["engine"], each["format"], each["starts_in_reasoning"], list(map(_sent, steps))

    return reading(trace) == reading(begun) and trace["text"].startswith(begun["text"])


def _sent(step: Step) -> str:
    delta = step.get("delta", {})
    calls = [{**call, "id": "id" in call} for call in delta.get("tool_calls", ())]
    return json.dumps([step["end"], {**delta, "tool_calls": calls}])
