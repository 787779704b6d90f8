"""Runs a job on a worker and builds the trace from its replies."""

import time
from collections.abc import Mapping
from typing import Any, cast

from playground.engines.host.jobs import Plan, without_stop
from playground.engines.host.process import Worker, WorkerDiedError
from playground.engines.host.serving import note_call_rules, note_stand_in, note_stripped
from playground.engines.host.watch import Watch
from playground.model.builder import TraceBuilder
from playground.model.engine import Engine
from playground.model.messages import Tool, plain_result
from playground.model.recording import Recording
from playground.model.trace import STICKY_KEYS, EngineInfo, Step, Trace

_HELD_REASON = "It is in the engine's buffer."
_SET_UP_SECONDS = 60.0
# A buffer can grow at every step, so a trace that kept all of it would not be linear in its input.
_MAX_HELD_TEXT = 400


class Recorder:
    def __init__(self, engine: Engine, version: str, recording: Recording, plan: Plan) -> None:
        job = self._job = plan.job
        self._title = engine.title
        self._text = recording.text
        self._ends = (*recording.cuts, len(recording.text))
        self._recording = recording
        self._stripped = plan.stripped
        self._fed = len(without_stop(recording.text, job["stop"] or ""))
        info: EngineInfo = {
            "name": engine.name,
            "version": version,
            "tool_parser": job["tool_parser"],
            "reasoning_parser": job["reasoning_parser"],
        }
        as_run = recording._replace(
            tools=cast(list[Tool], job["tools"]),
            starts_in_reasoning=job["thinking"] == "open",
            notes=(*recording.notes, *plan.notes),
        )
        self._builder = TraceBuilder(info, as_run)
        # Why the engine could not build its parsers for this job.
        self.refusal: str | None = None
        # Where the engine was just before the time limit, unless it has replied since.
        self._stuck: Mapping[str, Any] | None = None

    def run(
        self, worker: Worker, watch: Watch, *, inspect: bool, timeout: float, on_twin: bool = False
    ) -> None:
        window = self._recording.window and self._recording.window._asdict()
        request = {"job": self._job, "inspect": inspect, "window": window, "timeout": timeout}
        worker.send({**request, "on_twin": True} if on_twin else request)
        try:
            self._read(worker, watch, timeout)
        except TimeoutError:
            worker.kill()
            self._stop("timeout", f"{self._title} was stopped at the time limit of {timeout:g} s.")
        except WorkerDiedError as death:
            self._stop("crash", f"{self._title}'s process {death}")

    def trace(self) -> Trace:
        return self._builder.build()

    def _read(self, worker: Worker, watch: Watch, timeout: float) -> None:
        builder = self._builder
        # Building the parsers may import them, which is start-up and not part of the run.
        opening = worker.receive(time.monotonic() + max(timeout, _SET_UP_SECONDS))
        self.refusal = opening.get("refused")
        self._note_serving(opening)
        watch.done = 0.0
        deadline = time.monotonic() + timeout
        while not self.refusal:
            reply = worker.receive(deadline)
            self._stuck = reply.get("stuck")
            if "step" in reply:
                self._add_step(reply["step"])
                builder.finish_reason = reply["finish_reason"]
                watch.done = len(builder.steps) / len(self._ends)
            if "raised" in reply:
                step = len(builder.steps) - 1 if "step" in reply else None
                builder.fail("exception", f"{self._title} raised {reply['raised']}", step)
            if "ran" in reply:
                builder.lines.whole = builder.lines.add(reply["ran"])
            if "result" in reply:
                note_stand_in(builder, reply.get("stand_in"))
                builder.result = reply["result"] and plain_result(reply["result"])
                return

    def _note_serving(self, said: Mapping[str, Any]) -> None:
        """Record what the driver says that its server does with this job."""
        builder, recording = self._builder, self._recording
        builder.notes += said.get("notes", ())
        note_stand_in(builder, said.get("stand_in"))
        stripped = said.get("stripped") or self._stripped
        note_stripped(builder, recording, stripped, forced=self._job["force_skipping"])
        note_call_rules(builder, recording, said.get("call_rules", ()), self._title)

    def _stop(self, kind: str, message: str) -> None:
        builder = self._builder
        if builder.failure or len(builder.steps) == len(self._ends):
            builder.lines.whole = builder.lines.add(self._stuck) if self._stuck else None
            builder.fail(kind, message, None)
        else:
            self._add_step({"ran": self._stuck} if self._stuck else {})
            builder.fail(kind, message, len(builder.steps) - 1)

    def _add_step(self, seen: Mapping[str, Any]) -> None:
        end = self._ends[len(self._builder.steps)]
        state = {key: value for key, value in seen.items() if key in STICKY_KEYS}
        if "held" in seen:
            state |= self._place_held(seen["held"], min(end, self._fed))
        step = self._builder.add_step(end, **state)
        for key in ("delta", "changed", "logs"):
            if seen.get(key):
                step[key] = seen[key]
        if "ran" in seen:
            step.update(cast(Step, self._builder.lines.add(seen["ran"])))

    def _place_held(self, held: str, end: int) -> dict[str, int | str | None]:
        """An offset where the held text is the end of the input, which keeps the trace small."""
        in_place = bool(held) and self._text.endswith(held, 0, end)
        return {
            "held_from": end - len(held) if in_place else None,
            "held_reason": _HELD_REASON if held else None,
            "held_text": _shorten(held) if held and not in_place else None,
        }


def _shorten(held: str) -> str:
    return held if len(held) <= _MAX_HELD_TEXT else "…" + held[-_MAX_HELD_TEXT:]
