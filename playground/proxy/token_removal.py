"""For `--tokens`: take out of a reply what the server sent only because the proxy asked."""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from typing import Any

from playground.proxy.json_edits import Edit, Member, edited, members, objects_in, removals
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

    EVENTS = re.compile(rb"\r?\n\r?\n|\r\r")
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
            top, choices = _read(text)
        except ValueError:
            return self._after_closing(text)
        fields = _values(top)
        if self._drops_usage and fields.get("usage") and fields.get("choices") == []:
            self._give_back(text, top)
            return self._after_closing("")
        self._writes_nulls = self._writes_nulls or any(map(_has_a_null, choices))
        text = edited(text, [edit for each in (top, *choices) for edit in self._edits(each)])
        if self._drops_usage and fields.get("usage", True) is None:
            text = edited(text, list(removals(_read(text)[0], ["usage"])))
        parts = [*map(_values, choices)] or [fields]
        return self._sent(text, parts)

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
        known = {"usage", *self._keys, *_values(own)}
        moved = "".join(f",{text[m.start : m.end]}" for m in of_the_usage if m.key not in known)
        self._closing = edited(self._closing, [Edit(own[-1].end, own[-1].end, moved)])

    def _edits(self, found: list[Member]) -> Iterator[Edit]:
        if self._writes_nulls:
            return (Edit(m.value_start, m.end, "null") for m in found if m.key in self._keys)
        return removals(found, self._keys)

    def _only_carries_tokens(self, part: dict[str, Any]) -> bool:
        """`part` is a choice, or an event of Ollama's own API."""
        rest = part.keys() - self._keys - {"index", "delta", "message", "model", "created_at"}
        return (
            any(_lists_tokens(part.get(key)) for key in self._keys)
            and not any(part[key] for key in rest)
            and not any(value for key, value in _said(part).items() if key != "role")
        )


def _read(event: str) -> tuple[list[Member], list[list[Member]]]:
    """The members of its JSON, which may go on over several lines of data, and of each choice."""
    bare = event.replace("\ndata:", "\n     ")
    top = members(bare, bare.index("{"))
    lists = (each for each in top if each.key == "choices" and isinstance(each.value, list))
    return top, [choice for each in lists for choice in objects_in(bare, each)]


def _values(found: list[Member]) -> dict[str, Any]:
    return {member.key: member.value for member in found}


def _said(part: dict[str, Any]) -> dict[str, Any]:
    said = part.get("delta") or part.get("message") or {}
    return said if isinstance(said, dict) else {"content": said}


def _lists_tokens(value: object) -> bool:
    return any(value.values()) if isinstance(value, dict) else bool(value)


def _has_a_null(choice: list[Member]) -> bool:
    fields = _values(choice)
    both = (*fields.items(), *_said(fields).items())
    return any(value is None and key not in _NULL_ANYWHERE for key, value in both)
