"""What one run of a case shows about its engine."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from playground.analysis.audit.turns import Case
from playground.model.errors import EngineError, InputError
from playground.model.trace import DEPARTURE, Finding, Trace

# Gives the trace of a case on one engine, with its findings.
Run = Callable[[Case], Trace]
Status = Literal["passed", "failed", "unchecked", "unsupported"]

_STOPPED = ("timeout", "crash")
_PART = re.compile(r"(?:the|The) (reasoning|content|name|arguments)\b")
_QUOTED = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")
# Which of these a wrong message gets depends on the text that it is wrong about.
_AGAINST_OURS = ("unexpected_result", "input_lost", "marker_leaked", "schema_violation")
_WRONG_VALUES = ("stream_differs", "invalid_arguments", *_AGAINST_OURS)


class Symptom(NamedTuple):
    """The way in which a run fails."""

    kind: str
    # The part of the message that is wrong, or the class of the exception.
    detail: str = ""
    # The client gets arguments that are not even JSON.
    is_invalid: bool = False

    @property
    def is_fatal(self) -> bool:
        return self.kind in (*_STOPPED, "exception")

    @property
    def family(self) -> str:
        """One fault gives a wrong value in several ways, depending on where the cuts fall."""
        return "wrong value" if self.kind in _WRONG_VALUES else f"{self.kind} {self.detail}"


class Outcome(NamedTuple):
    status: Status
    # The finding, or the reason why there is no verdict.
    message: str = ""
    symptom: Symptom | None = None
    trace: Trace | None = None
    # The finding's.
    kind: str = ""

    @property
    def stopped_the_engine(self) -> bool:
        return self.symptom is not None and self.symptom.kind in _STOPPED


def outcome_of(run: Run, case: Case) -> Outcome:
    """Only a `parser` finding fails a case, and only a run with no finding at all passes."""
    try:
        trace = run(case)
    except InputError as error:
        return Outcome("unsupported", str(error))
    except EngineError as error:
        return Outcome("unchecked", str(error))
    own = [finding for finding in trace["findings"] if finding["cause"] == "parser"]
    if not own:
        is_clean = trace["verdict"] == "sound" and not trace["findings"]
        if is_clean:
            return Outcome("passed")
        # A departure quotes its chunk, and cases are counted by their reason.
        is_departure = "failure" in trace and trace["failure"]["kind"] == DEPARTURE
        reason = _QUOTED.sub("…", trace["summary"]) if is_departure else trace["summary"]
        return Outcome("unchecked", trace.get("stand_in") or reason)
    fatal = (finding for finding in own if Symptom(finding["kind"]).is_fatal)
    lead = next(fatal, None) or trace["findings"][trace["leading_finding"] or 0]
    is_invalid = any(finding["kind"] == "invalid_arguments" for finding in own)
    return Outcome("failed", lead["message"], _symptom(lead, is_invalid), trace, lead["kind"])


def _symptom(finding: Finding, is_invalid: bool) -> Symptom:
    kind, sentence = finding["kind"], _QUOTED.sub("", finding["message"])
    if kind not in _WRONG_VALUES:
        raised = re.search(r"raised (\w+)", sentence) if kind == "exception" else None
        return Symptom(kind, raised[1] if raised else "")
    # A call that was never sent is the one fault whose sentence names no part.
    part = found[1] if (found := _PART.search(sentence)) else "name"
    return Symptom(_AGAINST_OURS[0] if kind in _AGAINST_OURS else kind, part, is_invalid)


class Remembered:
    """Runs each case once, since shrinking leads many failures to the same small cases."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._outcomes: dict[str, Outcome] = {}

    def __call__(self, case: Case) -> Outcome:
        if (key := case.key) not in self._outcomes:
            self._outcomes[key] = outcome_of(self._run, case)
        return self._outcomes[key]
