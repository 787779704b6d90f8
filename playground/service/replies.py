"""The operations' replies. They are sent as JSON as they stand, with a dataclass as its fields."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NotRequired, TypedDict

from playground.model.engine import EngineStatus
from playground.model.messages import ParseResult
from playground.model.trace import Failure, Finding, Step, Trace

if TYPE_CHECKING:
    from playground.analysis.compare import Conflict
    from playground.analysis.hunt import Report
    from playground.templates.inferred import Inferred


class ParseReply(TypedDict):
    message: ParseResult
    notes: list[str]


class TraceReply(TypedDict):
    trace: Trace


class TracePart(TypedDict, total=False):
    """Each has one of the first four keys, and the last part has `rest` or `trace`."""

    # The run's first steps, with no findings yet. It replaces any parts before it.
    start: Trace
    steps: list[Step]
    # The last steps, and every other key that the whole trace does not share with `start`.
    rest: Mapping[str, object]
    # The whole trace, which replaces any parts before it.
    trace: Trace
    # The share of the steps that have been sent.
    progress: float


class Detection(TypedDict):
    """The fields of `parsers.Detection` that the playground reads. The others come too."""

    format: str
    reasons: list[str]
    vllm_flags: str | None
    sglang_flags: str | None


class DetectReply(TypedDict):
    detections: list[Detection]
    notes: list[str]


class Comparison(TypedDict):
    left: Trace
    right: Trace
    conflict: "Conflict | None"


class Verdict(TypedDict):
    engine: str
    version: str | None
    # sound, faulty, unchecked, failed (it crashed or would not start), unsupported or missing.
    verdict: str
    # The run's own summary, and that with the findings which it leaves out.
    lead: str
    summary: str
    findings: list[Finding]


class VerdictReply(TypedDict):
    verdict: Verdict


class JudgeReply(TypedDict):
    # One that has just been reached.
    verdict: NotRequired[Verdict]
    # Each engine that is still at work, with the share of its steps taken; `None` while it starts.
    running: dict[str, float | None]


class HuntReply(TypedDict):
    report: "Report"


class ExportedFile(TypedDict):
    """A name and a text, or else why there is no such file."""

    name: NotRequired[str]
    text: NotRequired[str]
    error: NotRequired[str]


class ExportReply(TypedDict):
    kind: str
    file: ExportedFile
    # Those of the run that was exported.
    notes: list[str]
    failure: Failure | None


class CaseReply(TypedDict):
    line: int
    id: str
    # Its id, made unique in its file, or a digest of the case if it has none.
    name: str
    # `None` if the case passed.
    problem: str | None
    total: int


class TemplateFinding(TypedDict):
    kind: str
    message: str
    remedy: str | None


class InferReply(TypedDict):
    # The text to give as a run's `chat_template`.
    chat_template: str
    inferred: "Inferred"
    # These four are about the request that was given as the tools. A refused one has no prompt.
    prompt: str | None
    starts_in_reasoning: bool
    findings: list[TemplateFinding]
    notes: list[str]


class GrammarReply(TypedDict):
    grammar: str
    notes: NotRequired[list[str]]


class DecodeReply(TypedDict):
    text: str


class RedactReply(TypedDict):
    is_report: bool
    # Only for a report.
    source: NotRequired[str]
    others: NotRequired[list[str]]


class EnginesReply(TypedDict):
    engines: list[EngineStatus]


class ReleasesReply(TypedDict):
    # Versions, oldest first: those that can be installed, and those that are.
    releases: list[str]
    installed: list[str]


class InstallReply(TypedDict):
    progress: str
