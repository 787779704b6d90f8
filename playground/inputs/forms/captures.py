"""Keeps apart the replies in one paste: those to several requests, or a request's choices."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from playground.inputs.forms.deltas import is_count, text_of
from playground.inputs.forms.events import EventReader, ServerEvent
from playground.inputs.forms.stream_errors import maybe_quote_in
from playground.inputs.paste import Paste


class Found(NamedTuple):
    # The object, with no choice but this one. It is empty for a `[DONE]`.
    data: Mapping[str, Any]
    event: ServerEvent
    choice: int = 0

    @property
    def id(self) -> str:
        """The reply's, and not that of a call that was cut out of one."""
        return text_of(self.data.get("id")) if "choices" in self.data else ""


def events_in(data: Mapping[str, Any], reader: EventReader) -> Iterator[Found]:
    """An event for each choice in `data`."""
    listed = data["choices"] if isinstance(data.get("choices"), list) else []
    choices = [c for c in listed if isinstance(c, dict) and is_count(c.get("index"))]
    if not any(choice["index"] for choice in choices):
        if event := reader.maybe_event(data):
            yield Found(data, event)
        return
    shared = {key: data[key] for key in ("id", "error") if key in data}
    for choice in choices:
        alone = {**shared, "choices": [{**choice, "index": 0}]}
        if event := reader.maybe_event(alone):
            yield Found(alone, event, choice["index"])


class Capture:
    """The events of one reply."""

    def __init__(self) -> None:
        self.found: list[Found] = []
        self._finished = False
        self._first_output: Found | None = None

    def add(self, found: Found) -> None:
        self.found.append(found)
        self._finished |= bool(found.event.finish_reason or found.event.whole or found.event.error)
        if found.event.has_output:
            self._first_output = self._first_output or found

    def is_over_before(self, found: Found) -> bool:
        """More output under the same id is the server's fault, unless it is the same all over."""
        if found.event.typed:
            return found.event.typed.opens and bool(self.found)
        first = self._first_output
        if not (first and found.event.has_output):
            return False
        if found.event.whole:
            return True
        return self._finished and (not found.id or found.id != first.id or found.data == first.data)

    @property
    def has_output(self) -> bool:
        return self._first_output is not None


def split(found: list[Found]) -> list[Capture]:
    """Those with output, in the order in which they began."""
    ids = [each.id for each in found if each.id]
    # Some servers give every chunk an id of its own.
    by_id = 2 * len(set(ids)) <= len(ids)
    captures: list[Capture] = []
    # By the reply's id, and then by its choice.
    going: dict[str, dict[int, Capture]] = {}
    reply = ""
    for each in found:
        if each.event.done:
            for capture in going.pop(reply, {}).values():
                capture.add(each)
            continue
        reply = (each.id or reply) if by_id else ""
        choices = going.setdefault(reply, {})
        if each.choice not in choices or choices[each.choice].is_over_before(each):
            choices[each.choice] = Capture()
            captures.append(choices[each.choice])
        choices[each.choice].add(each)
    return [capture for capture in captures if capture.has_output]


def quotes_in(replies: list[Capture]) -> list[Paste]:
    """For each reply that ends in an error that quotes the output, that output."""
    errors = (next((e.event for e in each.found if e.event.error), None) for each in replies)
    return [quote for error in errors if error and (quote := maybe_quote_in(error))]


def without_its_count(found: Found) -> Found:
    """With several choices, a server's count of tokens is that of them all."""
    data = {key: value for key, value in found.data.items() if key != "usage"}
    listed = found.event.listed._replace(total=None)
    return found._replace(data=data, event=found.event._replace(listed=listed))
