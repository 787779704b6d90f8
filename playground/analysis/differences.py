"""Where two assembled messages disagree, and at which step a trace sent that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from playground.analysis.faults import Fault
from playground.model.json_values import maybe_parting
from playground.model.messages import (
    TEXT_FIELDS,
    AssistantMessage,
    Call,
)
from playground.model.trace import Trace, is_servers_trace

_CONTEXT = 24
_NO_CALL: Call = {"id": None, "name": None, "arguments": ""}


@dataclass(frozen=True)
class Difference:
    """`field` is reasoning, content, name or arguments. The pairs are left, then right."""

    field: str
    # Which call, in order of appearance.
    call: int | None
    texts: tuple[str, str]
    # Where each text stops agreeing with the other.
    at: tuple[int, int]

    @property
    def part(self) -> str:
        return f"the {self.field}" + ("" if self.call is None else f" of call {self.call}")

    @property
    def call_with_other_arguments(self) -> int | None:
        return self.call if self.field == "arguments" else None

    def stops_short(self, side: int) -> bool:
        """That side says nothing different: it only says less."""
        return not self.texts[side][self.at[side] :].strip()

    def shown(self, side: int) -> str:
        text, at = self.texts[side], self.at[side]
        if not text.strip():
            return "nothing"
        start, end = max(at - _CONTEXT, 0), at + _CONTEXT
        return "…" * (start > 0) + repr(text[start:end]) + "…" * (end < len(text))


def streamed(trace: Trace) -> AssistantMessage:
    """The client's message, without the calls that the parser itself reports as unfinished."""
    result = trace["result"]
    unfinished = (result and result.get("unfinished")) or ()
    failed = {(call["name"], call["arguments"]) for call in unfinished}
    calls = trace["message"]["tool_calls"]
    return {
        **trace["message"],
        "tool_calls": [c for c in calls if (c["name"], c["arguments"]) not in failed],
    }


def differences(left: AssistantMessage, right: AssistantMessage) -> Iterator[Difference]:
    """Blanks at the ends of a text, generated ids and the spelling of JSON do not count."""
    for field in TEXT_FIELDS:
        a, b = left.get(field) or "", right.get(field) or ""
        if a.strip() != b.strip():
            agreed = _shared_length(a.strip(), b.strip())
            at = len(a) - len(a.lstrip()) + agreed, len(b) - len(b.lstrip()) + agreed
            yield Difference(field, None, (a, b), at)
    pairs = zip_longest(left["tool_calls"], right["tool_calls"], fillvalue=_NO_CALL)
    for number, calls in enumerate(pairs):
        a, b = (call.get("name") or "" for call in calls)
        if a != b:
            agreed = _shared_length(a, b)
            yield Difference("name", number, (a, b), (agreed, agreed))
            continue
        a, b = (call.get("arguments") or "" for call in calls)
        if parting := maybe_parting(a, b):
            yield Difference("arguments", number, (a, b), parting)


def _shared_length(a: str, b: str) -> int:
    return next((n for n, (x, y) in enumerate(zip_longest(a, b)) if x != y), len(a))


def step_that_sent(trace: Trace, field: str, call: int | None, position: int) -> int:
    """The step whose delta holds that character of that field, or the last step if none does."""
    calls = trace["message"]["tool_calls"]
    index = calls[call]["index"] if call is not None and call < len(calls) else None
    sent = 0
    for number, step in enumerate(trace["steps"]):
        delta: Mapping[str, Any] = step.get("delta", {})
        if call is None:
            sent += len(delta.get(field) or "")
        else:
            own = (each for each in delta.get("tool_calls", ()) if each["index"] == index)
            sent += sum(len(each.get("function", {}).get(field) or "") for each in own)
        if sent > position:
            return number
    return len(trace["steps"]) - 1


def step_of(trace: Trace, difference: Difference, side: int) -> int:
    """The step at which `trace`, which is that side, goes its own way."""
    if difference.stops_short(side):
        return len(trace["steps"]) - 1
    return step_that_sent(trace, difference.field, difference.call, difference.at[side])


def ran_to_its_end(trace: Trace) -> bool:
    """An engine may end a stream without a finish reason. A capture with none may be partial."""
    has_reason = trace["message"]["finish_reason"] is not None
    return has_reason or not ("failure" in trace or is_servers_trace(trace))


def maybe_stream_difference(trace: Trace) -> Fault | None:
    """How streaming first differs from the non-streaming parse."""
    if trace["result"] is None or not ran_to_its_end(trace):
        return None
    first: dict[str, Difference] = {}
    for difference in differences(streamed(trace), trace["result"]):
        first.setdefault(difference.field, difference)
    if not first:
        return None
    step, difference = min(((step_of(trace, d, 0), d) for d in first.values()), key=lambda p: p[0])
    sentence = (
        f"Streaming gives {difference.shown(0)} for {difference.part}, "
        f"but the non-streaming parse gives {difference.shown(1)}."
    )
    return Fault("stream_differs", sentence, step, call=difference.call_with_other_arguments)
