"""The process in which a large request is read, worked on and encoded.

It is sent a pickled `Order` and then the body. Each line that it writes begins with one of the
marks below. After each whole line of the answer it waits to be told whether to go on.
"""

import gc
import json
import os
import pickle
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from typing import Any, BinaryIO, NamedTuple

from playground.engines.host import config, environments
from playground.engines.host.worker.lifeline import end_with_parent
from playground.model.errors import EngineError, InputError

PIECE, LAST_PIECE, REFUSED, WOULD_WAIT, DONE = b"+", b"=", b"!", b">", b"."
GO_ON, STOP = b"y", b"n"

# The server copies a piece at a time, and so never holds the interpreter's lock for long.
_PIECE_BYTES = 256_000
# A trace is millions of objects and no garbage. The default of 700 has them searched many times.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class Work(NamedTuple):
    # Without their line ends. No work is done until the first is asked for.
    lines: Generator[bytes, None, None]
    # Whether it waits for other processes, which may hang or use up a time limit.
    waits: bool = False


# It is pickled, so it is a module's function or a `partial` of one.
Task = Callable[[bytes], Work]


class Order(NamedTuple):
    task: Task
    body_bytes: int
    may_wait: bool
    # What the server was started with, and what it is installing.
    variables: dict[str, str]
    choices: dict[str, Any]
    pending: set[str]


def serve() -> None:
    end_with_parent()
    orders, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints is no reply.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _warm_up()
    gc.freeze()
    _write(replies, b"", json.dumps({"ready": {}, "version": None}).encode())
    with suppress(EOFError):
        while True:
            _carry_out(pickle.load(orders), orders, replies)


def _warm_up() -> None:
    """Import and compile what most requests need."""
    from playground.model.settings import Settings
    from playground.service import operations
    from playground.service.requests import RunRequest

    call = '<tool_call>{"name": "tide", "arguments": {"port": "Brest"}}</tool_call>'
    tools = '[{"name": "tide", "parameters": {"type": "object"}}]'
    operations.TRACE(RunRequest(call, Settings(tools=tools)))


def _carry_out(order: Order, orders: BinaryIO, replies: BinaryIO) -> None:
    try:
        work = _begin(order, orders.read(order.body_bytes))
        if work.waits and not order.may_wait:
            return _write(replies, WOULD_WAIT)
        with closing(work.lines):
            for line in work.lines:
                _write_in_pieces(replies, line)
                if orders.read(1) != GO_ON:
                    break
    except (InputError, EngineError) as error:
        return _write(replies, REFUSED, json.dumps(str(error)).encode())
    return _write(replies, DONE)


def _begin(order: Order, body: bytes) -> Work:
    # Workers are started offline, but this one may have to fetch a tokenizer.
    os.environ.clear()
    os.environ.update(order.variables)
    config.configure(**order.choices)
    environments.pending.clear()
    environments.pending.update(order.pending)
    return order.task(body)


def _write_in_pieces(replies: BinaryIO, line: bytes) -> None:
    for start in range(0, len(line) or 1, _PIECE_BYTES):
        end = start + _PIECE_BYTES
        _write(replies, PIECE if end < len(line) else LAST_PIECE, line[start:end])


def _write(replies: BinaryIO, mark: bytes, text: bytes = b"") -> None:
    replies.write(b"%b%b\n" % (mark, text))
    replies.flush()
