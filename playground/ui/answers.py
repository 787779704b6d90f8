"""An operation's replies as the JSON text that the page reads. An error is `{"error": ...}`."""

import json
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import asdict

import meteorjson

from playground.model.errors import EngineError, InputError

Lines = Generator[str, None, None]


def answer(work: Callable[[], object]) -> str:
    try:
        return encode(work())
    except (InputError, EngineError) as error:
        return refusal(error)


def answer_lines(work: Callable[[], Generator[object, None, None]]) -> Lines:
    """A line for each reply. Closing this closes the work."""
    try:
        with closing(work()) as replies:
            for reply in replies:
                yield f"{encode(reply)}\n"
    except (InputError, EngineError) as error:
        yield f"{refusal(error)}\n"


def refusal(error: Exception) -> str:
    return encode({"error": str(error)})


def encode(reply: object) -> str:
    try:
        return meteorjson.dumps(reply, default=asdict).decode()
    except TypeError:  # It is far quicker, but refuses lone surrogates and huge numbers.
        return json.dumps(reply, separators=(",", ":"), default=asdict)
