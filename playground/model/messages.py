"""Chat Completions values: tools, deltas, and the messages that deltas add up to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NotRequired, TypedDict, cast

from parsers import Message

TextField = Literal["reasoning", "content"]
TEXT_FIELDS: tuple[TextField, ...] = ("reasoning", "content")
CallField = Literal["name", "arguments"]
CALL_FIELDS: tuple[CallField, ...] = ("name", "arguments")


class Function(TypedDict):
    name: str
    # A JSON Schema.
    parameters: Mapping[str, object]


class Tool(TypedDict):
    type: str
    function: Function


class FunctionDelta(TypedDict, total=False):
    name: str
    arguments: str


_NO_FUNCTION: FunctionDelta = {}


class CallDelta(TypedDict):
    index: int
    id: NotRequired[str]
    type: NotRequired[str]
    function: FunctionDelta


class Delta(TypedDict, total=False):
    reasoning: str
    content: str
    tool_calls: list[CallDelta]


class Call(TypedDict):
    # Only a call that was streamed has one.
    index: NotRequired[int]
    id: str | None
    name: str | None
    # JSON text, if the call is whole.
    arguments: str


class AssistantMessage(TypedDict):
    """What a client ends up with, whether it was streamed or not."""

    reasoning: str | None
    content: str | None
    tool_calls: list[Call]
    finish_reason: str | None


class Diagnostic(TypedDict):
    kind: str
    message: str
    start: int
    end: int


class ParseResult(AssistantMessage):
    """A non-streaming parse, with the fields of `parsers.Message`."""

    unfinished: list[Call]
    citations: list[object]
    diagnostics: list[Diagnostic]


class ExpectedCall(TypedDict):
    name: str | None
    # A JSON value, not text.
    arguments: object


class Expected(TypedDict):
    """What a case or an exported test says that a parser should give."""

    reasoning: str | None
    content: str | None
    tool_calls: list[ExpectedCall]


def result_of(message: Message) -> ParseResult:
    return cast(ParseResult, message.to_dict())


def plain_result(message: AssistantMessage) -> ParseResult:
    """Add the fields of `parsers.Message` that no real engine has."""
    return {"unfinished": [], "citations": [], "diagnostics": [], **message}


def assemble(deltas: Iterable[Delta], finish_reason: str | None) -> AssistantMessage:
    """Join the deltas as a client does. A call keeps the first id that it is given."""
    reasoning: list[str] = []
    content: list[str] = []
    ids: dict[int, str] = {}
    names: defaultdict[int, list[str]] = defaultdict(list)
    arguments: defaultdict[int, list[str]] = defaultdict(list)
    for delta in deltas:
        if "reasoning" in delta:
            reasoning.append(delta["reasoning"])
        if "content" in delta:
            content.append(delta["content"])
        for call in delta.get("tool_calls", ()):
            index, function = call["index"], call.get("function", _NO_FUNCTION)
            if call.get("id"):
                ids.setdefault(index, call["id"])
            if "name" in function:
                names[index].append(function["name"])
            arguments[index].append(function.get("arguments", ""))
    return {
        "reasoning": _joined(reasoning),
        "content": _joined(content),
        "tool_calls": [
            {
                "index": index,
                "id": ids.get(index),
                "name": _joined(names[index]),
                "arguments": _joined(pieces) or "",
            }
            for index, pieces in arguments.items()
        ],
        "finish_reason": finish_reason,
    }


def _joined(pieces: Sequence[str | None]) -> str | None:
    return "".join(filter(None, pieces)) or None
