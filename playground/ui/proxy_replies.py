"""The replies that a proxy has recorded, and the routes by which its page reads them."""

import json
import secrets
import threading
from collections import deque
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playground.ui.static import PREFIX

# The oldest go first. Their files under `--out` stay.
MAX_LISTED_REPLIES = 500
MAX_LISTED_BYTES = 100_000_000

_LISTED = ("number", "time", "route", "model", "status", "verdict", "summary", "no_tokens")
_GONE = {"error": "The proxy no longer has that reply."}


class ReplyList:
    def __init__(self) -> None:
        # By this, an open page knows that the proxy was started again.
        self._run = secrets.token_hex(8)
        self._replies: deque[tuple[dict[str, Any], bytes]] = deque()
        self._bytes = self._added = 0
        self._lock = threading.Lock()

    def add(self, row: bytes, opening: bytes) -> None:
        fields = json.loads(row)
        listed = {key: fields[key] for key in _LISTED} | {"findings": len(fields["findings"])}
        with self._lock:
            self._replies.append((listed, opening))
            self._bytes += len(opening)
            self._added += 1
            while len(self._replies) > MAX_LISTED_REPLIES or self._bytes > MAX_LISTED_BYTES:
                self._bytes -= len(self._replies.popleft()[1])

    def routes(self) -> list[BaseRoute]:
        return [
            Route(f"/{PREFIX}/replies", self._list),
            Route(f"/{PREFIX}/replies/{{run}}/{{number:int}}", self._one),
        ]

    async def _list(self, request: Request) -> Response:
        """Those that came since the `run` and the count `seen` of an earlier answer."""
        asked = request.query_params
        seen = asked.get("seen", "")[:18] if asked.get("run") == self._run else ""
        with self._lock:
            rows, added = [row for row, _ in self._replies], self._added
        new = rows[max(len(rows) - added + int(seen), 0) :] if seen.isdecimal() else rows
        answer = {"run": self._run, "seen": added, "kept": len(rows), "replies": new}
        return _json(json.dumps(answer).encode())

    async def _one(self, request: Request) -> Response:
        asked = request.path_params
        with self._lock:
            kept = {row["number"]: opening for row, opening in self._replies}
        opening = kept.get(asked["number"]) if asked["run"] == self._run else None
        return _json(opening or json.dumps(_GONE).encode())


def _json(body: bytes) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(body, headers=headers, media_type="application/json")
