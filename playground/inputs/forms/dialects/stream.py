"""What the readers of typed events share: the reply's start and end, its calls and its faults."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from playground.inputs.paste import PasteFinding
from playground.model.messages import CallDelta, Delta, FunctionDelta, TextField
from playground.model.trace import Cause

Fields = Mapping[str, Any]
# A server that gets one event wrong gets hundreds wrong in the same way.
_MOST_OF_A_KIND = 3
_REPORT = "Report it to the makers of the server, or of any gateway before it, with this capture."


class Breach(NamedTuple):
    """A way in which an event breaks its protocol."""

    kind: str
    message: str
    # An event that was left out of the capture would look the same.
    is_an_absence: bool = False

    def finding(self, step: int, *, is_excerpt: bool) -> PasteFinding:
        cause: Cause = "setup" if self.is_an_absence and is_excerpt else "parser"
        whole = "The capture has gaps, so paste all of the stream to see whether this is real."
        remedy = whole if cause == "setup" else _REPORT
        return PasteFinding(self.kind, cause, self.message, remedy, step)


class Typed(NamedTuple):
    """One event as it was sent, and its place in its reply."""

    stream: "type[Stream]"
    data: Fields
    opens: bool
    closes: bool
    breaches: tuple[Breach, ...]
    notes: tuple[str, ...]


class Stream:
    """Reads the events of one reply. A subclass's `read` fills in what an event means."""

    title: ClassVar[str]
    # The types of the first and last events.
    first: ClassVar[str]
    last: ClassVar[tuple[str, ...]]

    def __init__(self) -> None:
        self.id: str | None = None
        self.has_ended = False
        self.calls = 0
        self._reported: dict[str, set[str]] = {}
        self._clear()

    def _clear(self) -> None:
        self.delta: Delta = {}
        self._texts: dict[TextField, list[str]] = {}
        self.finish_reason: str | None = None
        self.error: object = None
        self._breaches: list[Breach] = []
        self._notes: list[str] = []

    def read(self, kind: str, data: Fields) -> None:
        raise NotImplementedError

    def read_whole(self, data: Fields) -> None:
        raise NotImplementedError

    def take(self, data: Fields, *, whole: bool, opens: bool) -> Typed:
        """Afterwards `delta`, `finish_reason` and `error` are this event's."""
        self._clear()
        kind = "" if whole else str(data["type"])
        if self.has_ended:
            self.breach("event_after_end", f"{kind:.60} comes after the end of the stream.")
        elif kind == self.first and not opens:
            self.breach("repeated_start", f"{kind} is sent a second time.")
        if whole:
            self.read_whole(data)
        else:
            self.read(kind, data)
        for field, pieces in self._texts.items():
            self.delta[field] = "".join(pieces)
        closes = whole or kind in self.last
        self.has_ended |= closes
        return Typed(type(self), data, opens, closes, tuple(self._breaches), tuple(self._notes))

    def breach(self, kind: str, message: str, *, absence: bool = False) -> None:
        said = self._reported.setdefault(kind, set())
        if message not in said and len(said) < _MOST_OF_A_KIND:
            said.add(message)
            self._breaches.append(Breach(kind, message, absence))

    def note(self, sentence: str) -> None:
        self._notes.append(sentence)

    def send_text(self, field: TextField, text: str) -> None:
        if text:
            self._texts.setdefault(field, []).append(text)

    def open_call(self, call_id: str, name: str, *, custom: bool = False) -> int:
        """Returns the call's index. Only calls are counted, as in Chat Completions."""
        function: FunctionDelta = {"name": name} if name else {}
        kind = "custom" if custom else "function"
        call: CallDelta = {"index": self.calls, "type": kind, "function": function}
        if call_id:
            call["id"] = call_id
        self.delta.setdefault("tool_calls", []).append(call)
        self.calls += 1
        return call["index"]

    def send_arguments(self, index: int, text: str) -> None:
        if not text:
            return
        calls = self.delta.setdefault("tool_calls", [])
        if not calls or calls[-1]["index"] != index:
            calls.append({"index": index, "function": {}})
        function = calls[-1]["function"]
        function["arguments"] = function.get("arguments", "") + text


def fields_of(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def objects_of(value: object) -> list[Fields]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
