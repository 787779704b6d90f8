"""Runs a job on a worker and builds the trace from its replies."""

import time
from typing import Any

from playground.engines.host.jobs import Plan
from playground.engines.host.process import Worker, WorkerDiedError
from playground.engines.specs import TITLES
from playground.model.recording import Recording
from playground.model.trace import STICKY_KEYS, VERSION, Failure, Step, Trace, assemble

_HELD_REASON = "It is in the engine's buffer."
_SET_UP_SECONDS = 60.0
# A buffer can grow at every step, so a trace that kept all of it would not be linear in its input.
_MAX_HELD_TEXT = 400


class Recorder:
    def __init__(self, engine: str, recording: Recording, plan: Plan) -> None:
        self._engine = engine
        self._recording = recording
        self._plan = plan
        self._ends = (*recording.cuts, len(recording.text))
        self._fed = sum(map(len, plan.job["chunks"]))
        self._notes = [*recording.notes, *plan.notes]
        self._steps: list[Step] = []
        self._sticky: dict[str, Any] = {"held_text": None}
        self._finish_reason: str | None = None
        self._result: dict[str, Any] | None = None
        self._failure: Failure | None = None
        # Why the engine could not build its parsers for this job.
        self.refusal: str | None = None

    def run(self, worker: Worker, *, inspect: bool, timeout: float) -> None:
        title = TITLES[self._engine]
        worker.send({"job": self._plan.job, "inspect": inspect, "timeout": timeout})
        try:
            self._read(worker, timeout)
        except TimeoutError:
            worker.kill()
            self._stop("timeout", f"{title} was stopped at the time limit of {timeout:g} s.")
        except WorkerDiedError as death:
            self._stop("crash", f"{title}'s process {death}")

    def trace(self, version: str) -> Trace:
        recording, job = self._recording, self._plan.job
        trace: Trace = {
            "version": VERSION,
            "engine": {
                "name": self._engine,
                "version": version,
                "tool_parser": job["tool_parser"],
                "reasoning_parser": job["reasoning_parser"],
            },
            "text": recording.text,
            "format": job["format"],
            "tools": job["tools"],
            "starts_in_reasoning": job["thinking"] == "open",
            "finish_reason": recording.finish_reason,
            "chunking": recording.chunking,
            "tokenizer": recording.tokenizer,
            "notes": self._notes,
            "steps": self._steps,
            "findings": [],
            "message": assemble(self._steps, self._finish_reason),
            "result": self._result,
        }
        if recording.custom_format:
            trace["custom_format"] = recording.custom_format
        if self._failure:
            trace["failure"] = self._failure
        return trace

    def _read(self, worker: Worker, timeout: float) -> None:
        # Building the parsers may import them, which is start-up and not part of the run.
        opening = worker.receive(time.monotonic() + max(timeout, _SET_UP_SECONDS))
        self.refusal = opening.get("refused")
        self._notes += opening.get("notes", ())
        deadline = time.monotonic() + timeout
        while not self.refusal:
            reply = worker.receive(deadline)
            if "step" in reply:
                self._add_step(reply["step"])
                self._finish_reason = reply["finish_reason"]
            if "raised" in reply:
                step = len(self._steps) - 1 if "step" in reply else None
                self._fail("exception", f"{TITLES[self._engine]} raised {reply['raised']}", step)
            if "result" in reply:
                self._result = reply["result"] and _as_message(reply["result"])
                return

    def _stop(self, kind: str, message: str) -> None:
        if self._failure or len(self._steps) == len(self._ends):
            self._fail(kind, message, None)
        else:
            self._add_step({})
            self._fail(kind, message, len(self._steps) - 1)

    def _fail(self, kind: str, message: str, step: int | None) -> None:
        self._failure = self._failure or {"kind": kind, "message": message, "step": step}
        if step is not None:
            self._finish_reason = None

    def _add_step(self, seen: dict[str, Any]) -> None:
        end = self._ends[len(self._steps)]
        now = {key: value for key, value in seen.items() if key in STICKY_KEYS}
        if "held" in seen:
            now |= self._place_held(seen["held"], min(end, self._fed))
        step: dict[str, Any] = {"end": end}
        step |= {key: value for key, value in now.items() if self._sticky.get(key, ...) != value}
        step |= {key: seen[key] for key in ("delta", "changed", "logs") if seen.get(key)}
        self._sticky |= now
        self._steps.append(step)  # type: ignore[arg-type]

    def _place_held(self, held: str, end: int) -> dict[str, Any]:
        """An offset where the held text is the end of the input, which keeps the trace small."""
        in_place = bool(held) and self._recording.text.endswith(held, 0, end)
        return {
            "held_from": end - len(held) if in_place else None,
            "held_reason": _HELD_REASON if held else None,
            "held_text": _shorten(held) if held and not in_place else None,
        }


def _shorten(held: str) -> str:
    return held if len(held) <= _MAX_HELD_TEXT else "…" + held[-_MAX_HELD_TEXT:]


def _as_message(result: dict[str, Any]) -> dict[str, Any]:
    """Add the fields of `Message` that no real engine has."""
    return {"unfinished": [], "citations": [], "diagnostics": []} | result
