"""The record of one run, as described in docs/trace-format.md, and how an engine builds one."""

from collections import defaultdict
from itertools import pairwise
from typing import Any, NotRequired, TypedDict

from parsers.inspection import Diagram

VERSION = 1
# The engine of a trace of deltas that a server had already parsed.
CLIENT = "client"
STICKY_KEYS = ("state", "stack", "withheld_suffix", "held_from", "held_reason")

Delta = dict[str, Any]
# "content", "reasoning" or a call's index, and the input range that it came from.
Source = list[Any]
Pieces = defaultdict[str, list[str | None]]


class EngineInfo(TypedDict):
    name: str
    version: str
    tool_parser: NotRequired[str | None]
    reasoning_parser: NotRequired[str | None]


class Log(TypedDict):
    """A line that an engine logged, or an exception that it raised and swallowed."""

    level: str
    message: str
    file: str
    line: int


class Failure(TypedDict):
    """Why a run stopped early: `timeout`, `crash` or `exception`."""

    kind: str
    message: str
    # The step that did it, or `None` if the non-streaming parse did.
    step: int | None


class Step(TypedDict, total=False):
    end: int
    state: str
    stack: list[str]
    withheld_suffix: str
    held_from: int | None
    # Either of these two may be the index of an earlier step that has the same.
    held_reason: str | int | None
    moves: list[list[str]] | int
    delta: Delta
    sources: list[Source]
    token_ids: list[int]
    held_text: str | None
    changed: dict[str, str]
    logs: list[Log]


class Finding(TypedDict):
    kind: str
    message: str
    step: int
    start: int
    end: int


class ClientCall(TypedDict):
    index: int
    id: str | None
    name: str | None
    arguments: str


class ClientMessage(TypedDict):
    reasoning: str | None
    content: str | None
    tool_calls: list[ClientCall]
    finish_reason: str | None


class Trace(TypedDict):
    version: int
    engine: EngineInfo
    text: str
    format: str
    custom_format: NotRequired[dict[str, Any]]
    tools: list[dict[str, Any]] | None
    starts_in_reasoning: bool
    finish_reason: str
    chunking: str
    tokenizer: str | None
    notes: list[str]
    steps: list[Step]
    spans: NotRequired[list[list[Any]]]
    diagram: NotRequired[Diagram]
    findings: list[Finding]
    message: ClientMessage
    result: dict[str, Any] | None
    failure: NotRequired[Failure]


def chunks_of(trace: Trace) -> list[str]:
    """The input as it was cut. What a failed run never read is one last chunk."""
    ends = [step["end"] for step in trace["steps"]]
    flushed = "failure" not in trace or trace["message"]["finish_reason"] is not None
    chunks = [trace["text"][a:b] for a, b in pairwise([0, *(ends[:-1] if flushed else ends)])]
    rest = trace["text"][sum(map(len, chunks)) :]
    return [*chunks, rest] if rest else chunks


def assemble(steps: list[Step], finish_reason: str | None) -> ClientMessage:
    """Join the deltas as an OpenAI client does."""
    texts: Pieces = defaultdict(list)
    calls: defaultdict[int, Pieces] = defaultdict(lambda: defaultdict(list))
    for step in steps:
        if "delta" not in step:
            continue
        delta = step["delta"]
        if "reasoning" in delta:
            texts["reasoning"].append(delta["reasoning"])
        if "content" in delta:
            texts["content"].append(delta["content"])
        for call in delta.get("tool_calls", ()):
            fields, function = calls[call["index"]], call.get("function", ())
            if "id" in call:
                fields["id"].append(call["id"])
            if "name" in function:
                fields["name"].append(function["name"])
            if "arguments" in function:
                fields["arguments"].append(function["arguments"])
    return {
        "reasoning": _joined(texts["reasoning"]),
        "content": _joined(texts["content"]),
        "tool_calls": [
            {
                "index": index,
                "id": _joined(fields["id"]),
                "name": _joined(fields["name"]),
                "arguments": _joined(fields["arguments"]) or "",
            }
            for index, fields in calls.items()
        ],
        "finish_reason": finish_reason,
    }


def _joined(pieces: list[str | None]) -> str | None:
    return "".join(filter(None, pieces)) or None
