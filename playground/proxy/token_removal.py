"""For `--tokens`: take out of a reply what the server sent only because the proxy asked."""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from itertools import chain
from typing import Any

from playground.proxy.json_edits import (
    Edit,
    Member,
    edited,
    maybe_sole,
    members,
    object_at,
    objects_in,
    removals,
)
from playground.proxy.routes import USAGE

# An event is held until it is whole. A longer one, and all after it, passes as it is.
MAX_EVENT_BYTES = 64_000_000

# The fields of a reply that each field of a request brings about.
_ANSWERS = {"logprobs": ("logprobs",), "return_token_ids": ("token_ids", "prompt_token_ids")}
# Every server may set these to null, so they do not show how it spells a field that is absent.
_NULL_ANYWHERE = ("content", "finish_reason")
_LONGEST_SEPARATOR = 4


class Framing(Enum):
    """By what ends an event."""

    EVENTS = re.compile(rb"\n\r?\n|\r\r")
    LINES = re.compile(rb"\n")
    WHOLE = None


class TokenRemover:
    """Is fed a reply in any pieces. What it cannot read, it leaves as it is."""

    def __init__(self, added: Collection[str], framing: Framing) -> None:
        self._keys = {key for name in added for key in _ANSWERS.get(name, ())}
        self._separator = framing.value
        self._held = bytearray()
        self._has_given_up = False
        self._writes_nulls = False
        # An event that was dropped, but is the only one so far to have named the role.
        self._opening = ""
        self._has_begun = False
        self._drops_usage = USAGE in added and framing is not Framing.WHOLE
        # The event with the finish reason, until the next shows what the server moved out of it.
        self._closing = ""

    def feed(self, data: bytes | bytearray) -> bytes:
        if self._has_given_up:
            return bytes(data)
        searched = max(len(self._held) - _LONGEST_SEPARATOR, 0)
        self._held += data
        pieces, done = [], 0
        while self._separator and (found := self._separator.search(self._held, searched)):
            pieces.append(self._without_tokens(self._held[done : found.end()]))
            done = searched = found.end()
        del self._held[:done]
        if len(self._held) > MAX_EVENT_BYTES:
            pieces += [self._after_closing(""), bytes(self._held)]
            self._held, self._has_given_up = bytearray(), True
        return b"".join(pieces)

    def finish(self) -> bytes:
        rest, self._held = self._held, bytearray()
        return self._without_tokens(rest) + self._after_closing("")

    def _without_tokens(self, event: bytearray) -> bytes:
        text = event.decode("latin-1")
        try:
            fields = object_at(bare := _bare(text), bare.index("{"))
            choices = _choices(fields)
            if self._drops_usage and fields.get("usage") and fields.get("choices") == []:
                self._give_back(text, _read(text)[0])
                return self._after_closing("")
            self._writes_nulls = self._writes_nulls or any(map(_has_a_null, choices))
            held = self._keys.intersection(chain(fields, *choices))
            kept = _without(text, held, as_nulls=self._writes_nulls, in_choices=True)
            if self._drops_usage and fields.get("usage", True) is None:
                kept = _without(kept, ["usage"], as_nulls=False, in_choices=False)
        except ValueError:
            return self._after_closing(text)
        return self._sent(kept, choices or [fields])

    def _sent(self, text: str, parts: list[dict[str, Any]]) -> bytes:
        has_role = any("role" in _said(part) for part in parts)
        if self._separator and all(map(self._only_carries_tokens, parts)):
            if has_role and not self._has_begun:
                self._opening = self._opening or text
            return b""
        sent = self._after_closing("" if has_role else self._opening)
        self._opening, self._has_begun = "", True
        if self._drops_usage and any(part.get("finish_reason") for part in parts):
            self._closing = text
            return sent
        return sent + text.encode("latin-1")

    def _after_closing(self, text: str) -> bytes:
        closing, self._closing = self._closing, ""
        return (closing + text).encode("latin-1")

    def _give_back(self, text: str, of_the_usage: list[Member]) -> None:
        """A server puts some things in its last event, as llama-server does its timings."""
        if not self._closing:
            return
        own = _read(self._closing)[0]
        known = {"usage", *self._keys, *(member.key for member in own)}
        moved = "".join(f",{text[m.start : m.end]}" for m in of_the_usage if m.key not in known)
        self._closing = edited(self._closing, [Edit(own[-1].end, own[-1].end, moved)])

    def _only_carries_tokens(self, part: dict[str, Any]) -> bool:
        """`part` is a choice, or an event of Ollama's own API."""
        for key, value in _said(part).items():
            if value and key != "role":
                return False
        rest = part.keys() - self._keys - {"index", "delta", "message", "model", "created_at"}
        has_tokens = any(_lists_tokens(part.get(key)) for key in self._keys)
        return has_tokens and not any(part[key] for key in rest)


def _without(text: str, keys: Collection[str], *, as_nulls: bool, in_choices: bool) -> str:
    """Each key is known to be there. To find it by its name is five times as quick as a walk."""
    bare, edits = _bare(text), []
    for key in keys:
        if not (sole := maybe_sole(bare, key)):
            top, choices = _read(text)
            objects = [top, *choices] if in_choices else [top]
            return edited(text, [e for each in objects for e in _edits(each, keys, as_nulls)])
        start, member = sole
        edits.append(_nulled(member) if as_nulls else Edit(start, member.end))
    return edited(text, edits)


def _edits(found: list[Member], keys: Collection[str], as_nulls: bool) -> Iterator[Edit]:
    return (_nulled(m) for m in found if m.key in keys) if as_nulls else removals(found, keys)


def _nulled(member: Member) -> Edit:
    return Edit(member.value_start, member.end, "null")


def _bare(event: str) -> str:
    """Its JSON may go on over several lines of data. Offsets stay as they were."""
    return event.replace("\ndata:", "\n     ")


def _choices(fields: dict[str, Any]) -> list[dict[str, Any]]:
    choices = fields["choices"] if isinstance(fields.get("choices"), list) else []
    if not all(isinstance(choice, dict) for choice in choices):
        raise ValueError("not an object")
    return choices


def _read(event: str) -> tuple[list[Member], list[list[Member]]]:
    """The members of its JSON, and those of each choice."""
    bare = _bare(event)
    top = members(bare, bare.index("{"))
    lists = (each for each in top if each.key == "choices" and isinstance(each.value, list))
    return top, [choice for each in lists for choice in objects_in(bare, each)]


def _said(part: dict[str, Any]) -> dict[str, Any]:
    said = part.get("delta") or part.get("message") or {}
    return said if isinstance(said, dict) else {"content": said}


def _lists_tokens(value: object) -> bool:
    return any(value.values()) if isinstance(value, dict) else bool(value)


def _has_a_null(choice: dict[str, Any]) -> bool:
    both = (*choice.items(), *_said(choice).items())
    return any(value is None and key not in _NULL_ANYWHERE for key, value in both)
