"""Large calls and results of the API, kept aside while Gradio carries a short ticket for each."""

import math
import re
import secrets
import threading
from collections.abc import Sequence

from playground.model.errors import InputError
from playground.ui.body_limit import BUSY

# A client that comes too late for its result is left with the ticket, so that says what happened.
_WORDS = "Chunkscope kept this for ten minutes, and has dropped it. Ticket "
_SECONDS = 600
TICKET_IN_JSON = re.compile(f'"({re.escape(_WORDS)}[0-9a-f]{{32}})"'.encode())

# About ten of the largest results.
MAX_PUBLIC_BYTES = 400_000_000
# Each has a timer, which is a thread.
_MAX_PUBLIC_TICKETS = 200


def new_ticket() -> str:
    return _WORDS + secrets.token_hex(16)


class Tickets:
    def __init__(self, *, public: bool) -> None:
        self._max_bytes = MAX_PUBLIC_BYTES if public else math.inf
        self._max_count = _MAX_PUBLIC_TICKETS if public else math.inf
        self._kept: dict[str, tuple[Sequence[bytes], threading.Timer]] = {}
        self._lock = threading.Lock()

    def issue(self, pieces: Sequence[bytes], ticket: str | None = None) -> str:
        ticket = ticket or new_ticket()
        expiry = threading.Timer(_SECONDS, self.maybe_take, [ticket])
        expiry.daemon = True
        with self._lock:
            every = [pieces, *(kept for kept, _ in self._kept.values())]
            size = sum(len(piece) for each in every for piece in each)
            if size > self._max_bytes or len(every) > self._max_count:
                raise InputError(BUSY)
            self._kept[ticket] = pieces, expiry
        expiry.start()
        return ticket

    def maybe_take(self, ticket: str) -> Sequence[bytes] | None:
        """What the ticket stands for, once."""
        with self._lock:
            pieces, expiry = self._kept.pop(ticket, (None, None))
        if expiry:
            expiry.cancel()
        return pieces

    def maybe_redeem(self, text: object) -> Sequence[bytes] | None:
        """The body of a call whose `text` is a ticket. One that has expired is no text to run."""
        if not (isinstance(text, str) and text.startswith(_WORDS)):
            return None
        if (body := self.maybe_take(text)) is None:
            raise InputError("This call waited too long for its turn. Send it again.")
        return body
