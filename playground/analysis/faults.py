"""A fault that a check has seen, before it becomes one of a trace's findings."""

from typing import NamedTuple

from playground.model.trace import Cause, Finding, Trace


class Fault(NamedTuple):
    kind: str
    message: str
    step: int
    cause: Cause = "parser"
    remedy: str | None = None
    # The position of the call whose arguments are wrong, if that is the fault.
    call: int | None = None

    def finding(self, trace: Trace) -> Finding:
        """Its range is the chunk of its step."""
        steps = trace["steps"]
        return {
            "kind": self.kind,
            "message": self.message,
            "step": self.step,
            "start": steps[self.step - 1]["end"] if self.step else 0,
            "end": steps[self.step]["end"],
            "cause": self.cause,
            "remedy": self.remedy,
        }


def last_step(trace: Trace) -> int:
    return len(trace["steps"]) - 1
