"""The record of one run, as described in docs/trace-format.md."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Literal, NotRequired, Required, TypedDict

from parsers.inspection import Diagram, Format, as_spelled_in, resolve_format
from playground.model.errors import InputError
from playground.model.messages import AssistantMessage, Delta, ParseResult, Tool
from playground.model.tool_choice import ToolChoice

VERSION = 1
# The engine of a trace of deltas that a server had already parsed.
CLIENT = "client"
# The engine of a trace of a server's deltas beside the raw output, which its tokens gave.
SERVER = "server"
# The kind of failure of a run whose server would not generate the output. Nobody is blamed for it.
DEPARTURE = "departure"
STICKY_KEYS = ("state", "stack", "withheld_suffix", "held_from", "held_reason")

# "content", "reasoning" or a call's index, and the input range that it came from.
Source = list[Any]
# An end offset, and what became of the characters before it.
Span = list[Any]
# Whose fault a finding is.
Cause = Literal["model", "parser", "setup"]


class EngineInfo(TypedDict):
    name: str
    version: str
    tool_parser: NotRequired[str | None]
    reasoning_parser: NotRequired[str | None]
    # The name of the plugin's file.
    plugin: NotRequired[str]
    # The `folder` and `commit` of the user's own source, which `version` puts in words.
    checkout: NotRequired[dict[str, str | None]]
    # It is a compiled server, so its steps have no state, attributes or lines.
    compiled: NotRequired[bool]


class GivenTemplate(TypedDict):
    """The user's chat template, for an engine that derives its parser from it."""

    # `jinja`, or `go` for one of Ollama's.
    language: str
    source: str
    # What it knows as `bos_token`, `eos_token` and so on.
    named_tokens: dict[str, str]
    # The tokens that were added to its model's vocabulary, and those of them that are special.
    added_tokens: list[str]
    special_tokens: list[str]


class Log(TypedDict):
    """A line that an engine logged, or an exception that it raised and swallowed."""

    level: str
    message: str
    file: str
    line: int


class Failure(TypedDict):
    """Why a run stopped early: `timeout`, `crash`, `exception` or `departure`."""

    kind: str
    message: str
    # The step that did it, or `None` if the non-streaming parse did.
    step: int | None


class Function(TypedDict):
    """One of an engine's functions, whose `source` begins at `line` of `file`."""

    file: str
    name: str
    line: int
    source: str


class Frame(TypedDict):
    """How a function ended, by its `event`: docs/trace-format.md lists those."""

    file: str
    line: int
    function: str
    event: str
    value: str
    made_delta: bool
    locals: dict[str, str]


class Ran(TypedDict, total=False):
    """What ran of an engine's source, for a step or for the non-streaming parse."""

    # Each line is `[file, line]`. A number is an index into the trace's `lines`.
    lines: int | list[list[Any]]
    new_lines: list[list[Any]]
    frames: list[Frame]
    # Tracing ran out of time in this step, or in an earlier one.
    lines_cut: bool
    new_is_unsure: bool
    logs: list[Log]


class Code(TypedDict):
    functions: list[Function]
    whole: NotRequired[Ran]
    wrong_step: NotRequired[int | None]
    clue_step: NotRequired[int | None]
    whole_is_wrong: NotRequired[bool]


class Step(Ran, total=False):
    end: Required[int]
    state: str
    stack: list[str]
    withheld_suffix: str
    held_from: int | None
    # Either of these two may be the index of an earlier step that has the same.
    held_reason: str | int | None
    moves: list[list[str]] | int
    delta: Delta
    # The server's event as it was sent, if that is no Chat Completions chunk.
    event: str
    sources: list[Source]
    token_ids: list[int]
    held_text: str | None
    changed: dict[str, str]


class Finding(TypedDict):
    kind: str
    message: str
    step: int
    start: int
    end: int
    # Traces of the first release lack these two.
    cause: NotRequired[Cause]
    remedy: NotRequired[str | None]
    # What writes Chunkscope's plugin, if that was tried on this run and got it right.
    plugin_command: NotRequired[str]


class Trace(TypedDict):
    version: int
    engine: EngineInfo
    text: str
    format: str
    custom_format: NotRequired[Mapping[str, object]]
    tools: list[Tool] | None
    tool_choice: NotRequired[ToolChoice]
    parallel_tool_calls: NotRequired[bool]
    call_rules: NotRequired[list[str]]
    # A trace that lacks this was made before any token was skipped, so it stands for `False`.
    skip_special_tokens: NotRequired[bool | None]
    stripped: NotRequired[list[str]]
    stand_in: NotRequired[str]
    starts_in_reasoning: bool
    finish_reason: str
    chunking: str
    tokenizer: str | None
    notes: list[str]
    # How many replies the input held, if more than this one.
    captures: NotRequired[int]
    # The output was taken from a bug report.
    report: NotRequired[bool]
    # What the chat template, if one was given, made of the request.
    prompt: NotRequired[str]
    # Only if the engine took its parser from it.
    chat_template: NotRequired[GivenTemplate]
    steps: list[Step]
    spans: NotRequired[list[Span]]
    diagram: NotRequired[Diagram]
    lines: NotRequired[list[list[list[Any]]]]
    code: NotRequired[Code]
    findings: list[Finding]
    # A stream that is still growing lacks these four, and so does a trace of the first release.
    verdict: NotRequired[str]
    summary: NotRequired[str]
    leading_finding: NotRequired[int | None]
    compared: NotRequired[bool]
    message: AssistantMessage
    result: ParseResult | None
    failure: NotRequired[Failure]


def chunks_of(trace: Trace) -> list[str]:
    """The input as it was cut. What a failed run never read is one last chunk."""
    ends = [step["end"] for step in trace["steps"]]
    flushed = "failure" not in trace or trace["message"]["finish_reason"] is not None
    chunks = [trace["text"][a:b] for a, b in pairwise([0, *(ends[:-1] if flushed else ends)])]
    rest = trace["text"][sum(map(len, chunks)) :]
    return [*chunks, rest] if rest else chunks


def tools_as_given(trace: Trace) -> object:
    """The tools, inside a request body if the request said more about them."""
    keys = ("tool_choice", "parallel_tool_calls")
    fields = {key: value for key, value in trace.items() if key in keys}
    return {"tools": trace["tools"], **fields} if fields else trace["tools"]


def is_client_trace(trace: Trace) -> bool:
    """Whether it shows deltas that a server had already parsed, so that no engine ran."""
    return trace["engine"]["name"] == CLIENT


def is_servers_trace(trace: Trace) -> bool:
    """Whether its deltas were captured from a server, with or without the raw output."""
    return trace["engine"]["name"] in (CLIENT, SERVER)


def format_spec(trace: Trace) -> str | Mapping[str, object]:
    """The format's definition if it is the user's own, and otherwise its name."""
    return trace.get("custom_format") or trace["format"]


def format_of(trace: Trace) -> Format:
    """A saved trace may come from a release with other formats, which is an `InputError`."""
    try:
        return as_spelled_in(trace["text"], resolve_format(format_spec(trace)))
    except ValueError as error:
        raise InputError(f"This trace's format cannot be used. {error}") from error


def engine_words(engine: EngineInfo) -> str:
    """An engine with its release, its plugin and the parsers that ran."""
    named = {
        "plugin": engine.get("plugin"),
        "tool parser": engine.get("tool_parser"),
        "reasoning parser": engine.get("reasoning_parser"),
    }
    parts = (f", {kind} {name}" for kind, name in named.items() if name)
    return f"{engine['name']} {engine['version']}{''.join(parts)}"
