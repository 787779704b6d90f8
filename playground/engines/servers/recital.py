"""One run on a server: what was heard of it, and the trace that this makes."""

from collections import defaultdict
from typing import NamedTuple, cast

from playground.engines.host.jobs import Plan
from playground.engines.host.serving import note_call_rules, note_stand_in, note_stripped
from playground.engines.servers.script import Script
from playground.model.builder import TraceBuilder
from playground.model.messages import (
    TEXT_FIELDS,
    AssistantMessage,
    Delta,
    Tool,
    plain_result,
)
from playground.model.recording import Recording
from playground.model.trace import DEPARTURE, EngineInfo, Log, Step, Trace


class Stop(NamedTuple):
    """Why a reply ended early. `kind` and `message` are those of a trace's failure."""

    kind: str
    message: str
    # A token's index, the number of tokens for the final flush, or `None` for the whole parse.
    at: int | None


class Recital:
    """An engine fills this in as it listens, so what came before a hang or a crash is kept.

    Each `at` is a token's index, or the number of tokens for the final flush.
    """

    def __init__(self, recording: Recording, plan: Plan, script: Script) -> None:
        self.recording, self.plan, self.script = recording, plan, script
        self.job = plan.job
        # How many tokens are known to have been generated as the script has them. Nothing after
        # them is shown, and a run that does not account for them all is not judged.
        self.recited = 0
        self.deltas: dict[int, list[Delta]] = defaultdict(list)
        self.logs: dict[int, list[Log]] = defaultdict(list)
        self.finish_reason: str | None = None
        self.result: AssistantMessage | None = None
        self.notes: list[str] = []
        # Names from `model.tool_choice`, for what the server does about the request's fields.
        self.call_rules: tuple[str, ...] = ()
        # A sentence, if what ran is not what the user's server runs.
        self.stand_in: str | None = plan.doubt
        # The parser came from the recording's chat template, so the trace must keep that.
        self.used_template = False
        self.stopped: Stop | None = None

    def stop(self, kind: str, message: str, at: int | None) -> None:
        """The first is kept. An error that the server sent is an `exception`."""
        self.stopped = self.stopped or Stop(kind, message, at)

    def depart(self, why: str) -> None:
        """The server did not generate the token after those `recited`. `why` is a sentence."""
        message = f"{why} The run ends there, and says nothing against the parser."
        self.stopped = Stop(DEPARTURE, message, self.recited)
        self.result = None

    def cut_short(self, kind: str, message: str) -> None:
        """A hang or a crash, wherever the run had got to."""
        is_streaming = self.finish_reason is None and not self.stopped
        self.stop(kind, message, self.recited if is_streaming else None)

    def trace(self, info: EngineInfo, title: str) -> Trace:
        is_whole = self.recited == len(self.script.tokens) and self.finish_reason
        if not is_whole and not (self.stopped and self.stopped.at is not None):
            self.depart(f"{title} did not generate the output as it was given.")
        recording = self.recording._replace(
            tools=cast(list[Tool], self.job["tools"]),
            starts_in_reasoning=self.job["thinking"] == "open",
            notes=(*self.recording.notes, *self.plan.notes, *self.notes),
        )
        builder = TraceBuilder(info, recording)
        builder.finish_reason = self.finish_reason
        builder.result = self.result and plain_result(self.result)
        self._add_steps(builder)
        note_stand_in(builder, self.stand_in)
        note_stripped(
            builder, self.recording, self.plan.stripped, forced=self.job["force_skipping"]
        )
        note_call_rules(builder, self.recording, self.call_rules, title)
        builder.chat_template = recording.chat_template if self.used_template else None
        return builder.build()

    def _add_steps(self, builder: TraceBuilder) -> None:
        ends = (*self.recording.cuts, len(self.recording.text))
        step_of = (*self.script.chunks, len(ends) - 1)
        stop = self.stopped
        last = len(step_of) - 1 if stop is None or stop.at is None else stop.at
        steps = [builder.add_step(end) for end in ends[: step_of[last] + 1]]
        # What the server made of a token that is not the user's is not shown.
        shown = last - (stop is not None and stop.kind == DEPARTURE)
        for at in range(shown + 1):
            for delta in self.deltas.get(at, ()):
                _add_delta(steps[step_of[at]], delta)
            if logs := self.logs.get(at):
                steps[step_of[at]].setdefault("logs", []).extend(logs)
        if stop:
            builder.fail(stop.kind, stop.message, None if stop.at is None else step_of[last])


def _add_delta(step: Step, more: Delta) -> None:
    """A step has one delta, however many events the server sent for its chunk."""
    delta = step.get("delta", {})
    for field in TEXT_FIELDS:
        if more.get(field):
            delta[field] = delta.get(field, "") + more[field]
    if more.get("tool_calls"):
        delta["tool_calls"] = [*delta.get("tool_calls", ()), *more["tool_calls"]]
    if delta:
        step["delta"] = delta
