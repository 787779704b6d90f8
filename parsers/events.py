"""What a parser emits. Each event's `start` and `end` are its input range, in code points."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar, get_args

_EventType = TypeVar("_EventType", bound=type)


def _kind(event: object) -> type:
    """The event's type, even for an instance of a caller's subclass."""
    kinds: tuple[type, ...] = get_args(Event)
    return next(kind for kind in kinds if isinstance(event, kind))


def _equal(event: tuple[object, ...], other: object) -> bool:
    if isinstance(other, Event) and _kind(other) is not _kind(event):
        return False
    return tuple.__eq__(event, other)


def _unequal(event: tuple[object, ...], other: object) -> bool:
    equal = _equal(event, other)
    return equal if equal is NotImplemented else not equal


def _event(kind: _EventType) -> _EventType:
    """Events of two kinds are never equal. In every other way an event is a tuple."""
    kind.__eq__, kind.__ne__ = _equal, _unequal  # type: ignore[assignment, method-assign]
    return kind


@_event
class Content(NamedTuple):
    """More of the answer."""

    text: str
    start: int
    end: int


@_event
class Reasoning(NamedTuple):
    """More of the thinking block."""

    text: str
    start: int
    end: int


@_event
class CallStart(NamedTuple):
    """A tool call begins. The range is that of its name."""

    index: int  # type: ignore[assignment]
    id: str
    name: str
    start: int
    end: int


@_event
class Arguments(NamedTuple):
    """More JSON text for a call's arguments."""

    index: int  # type: ignore[assignment]
    text: str
    start: int
    end: int


@_event
class CallEnd(NamedTuple):
    """A call is finished. One that is cut off or malformed never gets this event."""

    index: int  # type: ignore[assignment]
    start: int
    end: int


class Source(NamedTuple):
    """The results of one earlier call that a citation rests on."""

    tool_call_id: str
    result_indices: tuple[int, ...]


@_event
class Citation(NamedTuple):
    """`text` is cited. It stands at `start_index:end_index` in the message's `channel`."""

    text: str
    channel: str
    start_index: int
    end_index: int
    sources: tuple[Source, ...]
    start: int
    end: int


@_event
class Diagnostic(NamedTuple):
    """Something is wrong with the output. Programs test `kind`; people read `message`."""

    kind: str
    message: str
    start: int
    end: int


Event = Content | Reasoning | CallStart | Arguments | CallEnd | Citation | Diagnostic

# Builds an event without the Python-level `__new__` of a named tuple, at under half the cost.
new_event = tuple.__new__


def openai_delta(events: Iterable[Event]) -> dict[str, Any] | None:
    """Merge events into one Chat Completions `delta`, or `None` if there is nothing to send."""
    # Nearly every chunk gives one piece of text, which leaves nothing to merge.
    if type(events) is tuple and len(events) == 1:
        event = events[0]
        if type(event) is Arguments:
            return {"tool_calls": [{"index": event.index, "function": {"arguments": event.text}}]}
        if type(event) is Content:
            return {"content": event.text}
        if type(event) is Reasoning:
            return {"reasoning": event.text}
    return _merged(events)


def _merged(events: Iterable[Event]) -> dict[str, Any] | None:
    texts: dict[str, list[str]] = {}
    calls: dict[int, dict[str, Any]] = {}
    arguments: dict[int, list[str]] = {}
    for event in events:
        if isinstance(event, Arguments):
            arguments.setdefault(event.index, []).append(event.text)
        elif isinstance(event, Content):
            texts.setdefault("content", []).append(event.text)
        elif isinstance(event, Reasoning):
            texts.setdefault("reasoning", []).append(event.text)
        elif isinstance(event, CallStart):
            arguments[event.index] = []
            calls[event.index] = {
                "index": event.index,
                "id": event.id,
                "type": "function",
                "function": {"name": event.name},
            }
    delta: dict[str, Any] = {key: "".join(parts) for key, parts in texts.items()}
    for index, parts in arguments.items():
        call = calls.get(index) or {"index": index, "function": {}}
        call["function"]["arguments"] = "".join(parts)
        delta.setdefault("tool_calls", []).append(call)
    return delta or None
