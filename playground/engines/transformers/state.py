"""Reads the state of transformers' `ResponseParser`. It has no brackets and owes no suffix."""

from ..host.worker.protocol import Locals, ParserState
from .driver import Driver

WATCHED = ()

# These are parsed at their close, and the server sends nothing of them before that.
_STRUCTURED = ("json", "xml-inline", "kv-lines", "python-call-list")


class StateReader:
    def __init__(self, driver: Driver) -> None:
        self._parser = driver.parser

    def read(self, seen: Locals) -> ParserState:
        """The state is the name of the template's field that is being read."""
        parser = self._parser
        field = parser._spec.fields.get(parser._current)
        body = parser._body if field and field.content in _STRUCTURED else ""
        held = body + parser._buffer[parser._pos :]
        return {"state": (parser._current or "no field").upper(), "held": held}
