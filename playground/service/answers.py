"""From a request's body to the JSON text that the page reads. An error is `{"error": ...}`."""

import json
import re
from collections.abc import Generator, Mapping
from contextlib import closing, suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from playground.model import limits
from playground.model.browser import IN_BROWSER
from playground.model.errors import EngineError, InputError, NoOutputError
from playground.service.operations import TRACE, TRACE_IN_PARTS, Operation
from playground.service.requests import Caller, read, read_json

Lines = Generator[bytes, None, None]

# Tools within their limit have fewer. Each takes two bytes to send and about a hundred to hold.
_MAX_CONTAINERS = limits.MAX_TEXT_BYTES // 2


def takes_bytes(operation: Operation[Any, Any]) -> bool:
    """Such a request takes the body as its `data`, and the rest from the query."""
    return operation.request.__annotations__.get("data") is bytes


def read_request(operation: Operation[Any, Any], query: Mapping[str, str], body: bytes) -> Any:
    if takes_bytes(operation):
        return read(operation.request, {**query, "data": body})
    return read_json(operation.request, json_text(body))


def json_text(body: bytes) -> str:
    """Refuses JSON that would take far more memory than any request needs."""
    if _brackets(body) > _MAX_CONTAINERS:
        unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
        if _brackets(re.sub(rb'"[^"]*"', b"", unescaped)) > _MAX_CONTAINERS:
            raise InputError(
                f"The request is over the limit of {_MAX_CONTAINERS:,} lists and objects."
            )
    return body.decode(errors="replace")


def _brackets(text: bytes) -> int:
    return text.count(b"[") + text.count(b"{")


def encoded_replies(operation: Operation[Any, Any], request: Any, caller: Caller) -> Lines:
    """Closing this closes the work."""
    try:
        if not operation.streams:
            yield encode(operation(request, caller))
            return
        with closing(operation(request, caller)) as replies:
            yield from map(encode, replies)
    except (InputError, EngineError) as error:
        if operation not in (TRACE, TRACE_IN_PARTS) or request.settings.raw:
            raise
        from playground.service.redaction import is_report

        if not is_report(request.source):
            raise
        # There is no trace to say so, and a report can be triaged even if it cannot be run.
        no_output = isinstance(error, NoOutputError)
        yield encode({"error": str(error), "report": True, "no_output": no_output})


def with_refusal(pieces: Lines, after_each: bytes = b"") -> Lines:
    """The pieces, with a last line for the error if there is one."""
    try:
        with closing(pieces):
            for piece in pieces:
                yield piece + after_each
    except (InputError, EngineError) as error:
        yield refusal(error)


def refusal(error: Exception) -> bytes:
    return encode({"error": str(error)}) + b"\n"


def encode(reply: object) -> bytes:
    if not IN_BROWSER:
        import meteorjson

        # It is far quicker, but refuses lone surrogates and huge numbers.
        with suppress(TypeError):
            return meteorjson.dumps(reply, default=asdict)
    dumps = partial(json.dumps, separators=(",", ":"), default=asdict)
    try:
        return dumps(reply, allow_nan=False).encode()
    except ValueError:  # A number such as 1e999 was read as infinity, which JSON cannot spell.
        return dumps(json.loads(dumps(reply), parse_constant=lambda _: None)).encode()
