"""What a triage has found so far, as the terminal and the page get it."""

from typing import NotRequired, TypedDict

from playground.analysis.flags import SetupFinding
from playground.model.messages import AssistantMessage, Tool
from playground.model.trace import Cause, Finding


class Setup(TypedDict):
    """As the report states it or the user corrected it, or else `None`."""

    engine: str | None
    version: str | None
    model: str | None
    tool_parser: str | None
    reasoning_parser: str | None


class Where(TypedDict):
    # Code points in `Triage.text`, and the line of the first, counted from 1.
    start: int
    end: int
    line: int


class Found(Where):
    # A key of `Setup`, or `command`, `template`, `request`, `expected` or `error`.
    what: str
    # One short line.
    value: str


class Output(Where):
    # The value of the `capture` setting that chooses it.
    capture: int
    # `output`, `stream`, `response` or `error`.
    kind: str
    label: str
    # The model's text, and what our own parser, or else a client, makes of it.
    text: str
    format: str | None
    findings: list[Finding]
    summary: str
    # Whose fault it shows. Where it cannot tell, `shows` says what it does show, if anything.
    cause: Cause | None
    shows: str


class Missing(TypedDict):
    # `engine`, `version`, `model`, `command`, `tools`, `template` or `output`.
    what: str
    # What to ask the reporter for, in Markdown.
    ask: str


class Run(TypedDict):
    """The chosen output on a real engine."""

    # `reported` is the reporter's release, and `newest` the usual one. One run may be both.
    roles: list[str]
    engine: str
    label: str
    # As in `Verdict`. `missing` means that it is not installed.
    verdict: str
    summary: str
    findings: list[Finding]
    leading_finding: int | None
    # `None` if it did not run.
    message: AssistantMessage | None
    # The step that went wrong, counted from 0, and its chunk.
    step: int | None
    chunk: str | None
    # The settings that give this run of the same source, besides those of the request.
    settings: dict[str, object]
    # The output that ran, if the report lacks the model's own and this one was reconstructed.
    source: NotRequired[str]
    # Why its fault may not be the one that was reported.
    doubt: NotRequired[str]


class Needed(TypedDict):
    """A release that would say more if it were installed."""

    engine: str
    label: str
    # The bytes that it adds, if that is past tens of megabytes, or else 0.
    size: int


class Test(TypedDict):
    name: str
    text: str


class Triage(TypedDict):
    # If it is false, the source was read as one output with no set-up.
    is_report: bool
    summary: str
    cause: Cause | None
    setup: Setup
    tools: list[Tool] | None
    outputs: list[Output]
    # The `capture` of the output that the runs are of.
    chosen: int | None
    found: list[Found]
    findings: list[SetupFinding]
    missing: list[Missing]
    # A request for all that is missing, to paste as a reply. It is empty if nothing is.
    ask: str
    runs: list[Run]
    # The release that is run as the reporter's, if theirs cannot be installed.
    stand_in: NotRequired[str]
    # The first release from which the reporter's fault is gone, and a sentence on the search.
    fixed_in: str | None
    history: str | None
    needed: list[Needed]
    test: Test | None
    # The whole answer in Markdown, ready to post.
    reply: str
    notes: list[str]
    # What the places refer to, where that is not the source itself.
    text: NotRequired[str]
    # What is being done now. It is `None` once the triage is done.
    running: str | None
    done: bool


class TriageReply(TypedDict):
    # It is absent from a reply that only says that the work goes on.
    triage: NotRequired[Triage]
