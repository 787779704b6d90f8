"""The copy of one request and its reply, kept within limits until it has been checked."""

import threading
import time
from dataclasses import dataclass, field
from enum import Enum

from playground.model import limits

# The most that Anthropic's API takes, and room for a context of a million tokens with images.
MAX_REQUEST_BYTES = 32_000_000
MAX_REPLY_BYTES = limits.MAX_REPLY_BYTES
# For the exchanges that are under way and those that wait to be checked, together.
MAX_HELD_BYTES = 200_000_000


class Ending(Enum):
    WHOLE = ""
    UNREACHED = "The upstream could not be reached"
    BROKEN = "The upstream broke the connection before the reply had ended"
    LEFT = "The client left before the reply had ended"
    STOPPED = "The proxy was stopped before the reply had ended"


class Budget:
    def __init__(self, size: int) -> None:
        self._free = size
        self._lock = threading.Lock()

    def take(self, size: int) -> bool:
        with self._lock:
            fits = size <= self._free
            self._free -= size * fits
        return fits

    def give_back(self, size: int) -> None:
        with self._lock:
            self._free += size


class Body:
    """Kept whole, or not at all."""

    def __init__(self, what: str, limit: int, budget: Budget) -> None:
        self.data = bytearray()
        # Why it was not kept.
        self.loss: str | None = None
        self._what, self._limit, self._budget = what, limit, budget

    def add(self, piece: bytes | bytearray) -> None:
        if self.loss:
            return
        if len(self.data) + len(piece) > self._limit:
            self.drop(str(limits.too_large(self._what, self._limit)))
        elif self._budget.take(len(piece)):
            self.data += piece
        else:
            self.drop(f"{self._what} was not kept, since too much was waiting to be checked.")

    def drop(self, why: str) -> None:
        self._budget.give_back(len(self.data))
        self.data, self.loss = bytearray(), why


@dataclass
class Facts:
    """All that is known of an exchange besides its two bodies."""

    path: str
    # Only so that they can be masked, wherever a server repeats them.
    keys: tuple[str, ...] = field(default=(), repr=False)
    began: float = field(default_factory=time.time)
    number: int = 0
    status: int | None = None
    # Until another is known, since the client's leaving interrupts whatever is being done.
    ending: Ending = Ending.LEFT
    cause: str = ""
    request_encoding: str = ""
    reply_encoding: str = ""
    request_loss: str | None = None
    reply_loss: str | None = None
    # Under `--tokens`, why the reply has none, should that be so.
    no_tokens: str | None = None


class Capture:
    def __init__(self, facts: Facts, budget: Budget) -> None:
        self.facts = facts
        self.request = Body("The request", MAX_REQUEST_BYTES, budget)
        self.reply = Body("The reply", MAX_REPLY_BYTES, budget)

    def release(self) -> None:
        for body in (self.request, self.reply):
            body.drop("It has been checked.")
