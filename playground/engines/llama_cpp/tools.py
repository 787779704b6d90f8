"""Tools for a request that had none. The server's grammar holds the model to their schemas."""

import json
import re
from collections.abc import Iterator
from typing import cast

from playground.model.messages import Tool
from playground.model.recording import Recording

_KEY = re.compile(r'[{,]\s*("(?:[^"\\]|\\.)*")\s*:\s*(?=(.))', re.DOTALL).match
_TYPES = {'"': "string", "{": "object", "[": "array", "t": "boolean", "f": "boolean", "n": "null"}


def loosened(tool: Tool, recording: Recording) -> Tool:
    """A schema that was only inferred must not be what refuses the output."""
    name, spelling = tool["function"]["name"], recording.format.spelling
    # JSON has its own types, and with this schema it may have any keys in any order.
    parameters: dict[str, object] = {"type": "object"}
    if spelling.argument or spelling.dialect.python:
        cut_off = (call for call in recording.reading().message.unfinished if call.name == name)
        begun = {key: {"type": kind} for call in cut_off for key, kind in _begun(call.arguments)}
        inferred = cast(dict[str, object], tool["function"]["parameters"]["properties"])
        parameters["properties"] = begun | inferred
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def _begun(arguments: str) -> Iterator[tuple[str, str]]:
    """The keys and types in the start of a JSON object."""
    at = 0
    while found := _KEY(arguments, at):
        yield json.loads(found[1]), _TYPES.get(found[2], "number")
        try:
            _, at = json.JSONDecoder().raw_decode(arguments, found.end())
        except (ValueError, RecursionError):
            return
