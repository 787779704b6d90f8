"""For `--tokens`: what is added to a request, and whether the server refused that."""

import json
from collections.abc import Iterator

from playground.proxy.json_edits import Edit, edited, members, removals
from playground.proxy.routes import USAGE, Route

Addition = dict[str, object]

# A client that sets one of these has asked for tokens in its own way. The last is llama-server's.
_ASKING = ("logprobs", "top_logprobs", "n_probs")
# With these, a server has judged the request and generated nothing, so asking again is free.
_INVALID = (400, 422)
_MOST_REMEMBERED = 1000


class TokenRequest:
    """One request's body, with each addition in turn. Raises `ValueError` if it is no object."""

    def __init__(self, route: Route, body: bytes | bytearray, refused: set[int]) -> None:
        """`refused` is shared by all requests, and holds what the server is known to refuse."""
        self._text = body.decode("latin-1")
        self._members = members(self._text, len(self._text) - len(self._text.lstrip()))
        self._fields = fields = {member.key: member.value for member in self._members}
        self._route, self._refused = route, refused
        self.streams = bool(fields.get("stream", route.streams_by_default))
        self.asks_itself = any(fields.get(key) for key in _ASKING)
        self._kind = (route.ending, str(fields.get("model")), self.streams, not fields.get("tools"))
        self._named: set[int] = set()

    def additions(self) -> Iterator[Addition]:
        tried = set()
        for whole in () if self.asks_itself or not self._members else self._route.additions:
            addition = {key: value for key, value in whole.items() if self._lacks(key)}
            mark = self._mark(addition)
            if mark not in self._refused and mark not in tried:
                tried.add(mark)
                yield addition

    def body_with(self, addition: Addition) -> bytes:
        """A field that the client left off, as `"logprobs": false` does, makes way for ours."""
        if isinstance(ours := addition.get(USAGE), dict):
            addition = {**addition, USAGE: (self._fields.get(USAGE) or {}) | ours}
        end = self._members[-1].end
        has_others = any(key not in addition for key in self._fields)
        added = "," * has_others + json.dumps(addition, separators=(",", ":"))[1:-1]
        edits = [*removals(self._members, addition), Edit(end, end, added)]
        return edited(self._text, edits).encode("latin-1")

    def is_refusal(self, addition: Addition, status: int, error: bytes) -> bool:
        """Whether the addition may be the cause of an error."""
        is_named = any(key.encode() in error for key in addition)
        if is_named:
            self._named.add(self._mark(addition))
        return is_named or status in _INVALID

    def remember_refusals(self) -> None:
        """Only once the request has succeeded without them, since any error may quote its body."""
        if len(self._refused) >= _MOST_REMEMBERED:
            self._refused.clear()
        self._refused |= self._named

    def _lacks(self, key: str) -> bool:
        given = self._fields.get(key)
        if key != USAGE:
            return not given
        options = given or {}
        return self.streams and isinstance(options, dict) and not options.get("include_usage")

    def _mark(self, addition: Addition) -> int:
        return hash((self._kind, *addition))
