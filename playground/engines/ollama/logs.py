"""The warnings that Ollama's parsers log, each with the token that caused it."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from playground.model.trace import Log

_LINE = re.compile(r"time=\S+ level=(WARN|ERROR) source=([\w.]+):(\d+) msg=(.*)").match
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_NEXT_CHUNK = 'msg="builtin parser input"'
_REQUEST = 'msg="completion request"'


def has_begun(lines: Iterable[str]) -> bool:
    """Whether a request got as far as its model."""
    return any(_REQUEST in line for line in lines)


def warnings_in(lines: Iterable[str]) -> Iterator[tuple[int | None, Log]]:
    """Those before the model's first token are about loading it. A template's parser does not log
    its input, so its warnings have no place."""
    chunks, is_running = 0, False
    for line in lines:
        is_running |= _REQUEST in line
        chunks += _NEXT_CHUNK in line
        if is_running and (found := _LINE(line)):
            level = "WARNING" if found[1] == "WARN" else "ERROR"
            message = _QUOTED.sub(_unquoted, found[4])
            log = Log(level=level, message=message, file=found[2], line=int(found[3]))
            yield chunks - 1 if chunks else None, log


def _unquoted(quoted: re.Match[str]) -> str:
    with suppress(ValueError):
        return str(json.loads(quoted[0]))
    return quoted[0]
