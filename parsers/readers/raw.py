"""Reads a value that is written without quotes, and types it by the types that it may have."""

import re
from contextlib import suppress

from ..events import Diagnostic
from .dialects import JSON, PYTHON, PYTHON_WORDS, MalformedError
from .literal import read_whole
from .scalars import excerpt
from .strings import escape

STRING = frozenset({"string"})
ANY_JSON = frozenset({"null", "number", "boolean", "object", "array", "quoted string"})
_WHOLE_NUMBER = re.compile(r"-?[0-9]+(?:\.0+)?")
_TYPE_BY_FIRST_CHARACTER = {"n": "null", "t": "boolean", "f": "boolean", "{": "object"}
_TYPE_BY_FIRST_CHARACTER |= {"[": "array", '"': "quoted string"}
# What an element with nothing in it means, by the first of these types that it may have.
_EMPTY = {"array": "[]", "object": "{}", "null": "null"}


class RawReader:
    """A value that can only be a string streams. Any other waits for its closer.

    With `nests`, a value that is a JSON object gives the call its arguments.
    """

    # Nothing has been read or sent that would rule out an object or a list of elements.
    is_blank = False

    def __init__(self, lead: str, types: frozenset[str], start: int, *, nests: bool) -> None:
        self.streams = types == STRING and not nests
        self._nests = nests
        self.start = start
        self._lead = lead
        self._types = types
        self._parts: list[str] = []

    def begin(self) -> str:
        return self._lead + '"' if self.streams else ""

    def read(self, text: str) -> str:
        if self.streams:
            return escape(text)
        self._parts.append(text)
        return ""

    def end(self, offset: int) -> tuple[str, list[Diagnostic]]:
        """The rest of the JSON, and what is wrong with the value."""
        if self.streams:
            return '"', []
        text = "".join(self._parts)
        if self._nests and text.lstrip().startswith("{"):
            with suppress(MalformedError):
                message = "All the arguments were nested in this one, and were taken out of it."
                members, _ = read_whole(text, JSON, members=True)
                return members, [Diagnostic("nested_arguments", message, self.start, offset)]
        if typed := self._maybe_typed(text.strip()):
            json, found = typed
            placed = found and [each._replace(start=self.start, end=offset) for each in found]
            return self._lead + json, placed
        json = f'{self._lead}"{escape(text)}"'
        if "string" in self._types:
            return json, []
        allowed = "JSON value" if self._types == ANY_JSON else " or ".join(sorted(self._types))
        message = f"{excerpt(text)} is not a valid {allowed}, so it stays a string."
        return json, [Diagnostic("wrong_type", message, self.start, offset)]

    def _maybe_typed(self, text: str) -> tuple[str, list[Diagnostic]] | None:
        # Where a string is allowed, `+33` or `0x1F` is likelier an identifier than a number.
        loose = "string" not in self._types or text.startswith(("[", "{"))
        for dialect in (JSON, PYTHON) if loose else (JSON,):
            try:
                json, found = read_whole(PYTHON_WORDS.get(text, text), dialect)
            except MalformedError:
                continue
            return (json, found) if self._allows(json) else None
        return None

    def _allows(self, json: str) -> bool:
        if "integer" in self._types and _WHOLE_NUMBER.fullmatch(json):
            return True
        return _TYPE_BY_FIRST_CHARACTER.get(json[0], "number") in self._types


class ElementReader(RawReader):
    """The text of an element, which may yet turn out to hold other elements instead.

    With no `types` it is a string, and streams from its first character that is not blank. One that
    is `held` sends nothing before its end.
    """

    def __init__(self, lead: str, types: frozenset[str], start: int, *, held: bool) -> None:
        super().__init__(lead, types or STRING, start, nests=False)
        self.is_blank = types != STRING
        self.streams = types == STRING and not held
        self._will_stream = not (types or held)

    def read(self, text: str) -> str:
        if self.is_blank and text.strip():
            self.is_blank = False
            if self._will_stream:
                self.streams = True
                return self.begin() + escape("".join(self._parts) + text)
        return super().read(text)

    def end(self, offset: int) -> tuple[str, list[Diagnostic]]:
        if self.is_blank and "string" not in self._types:
            for kind, json in _EMPTY.items():
                if kind in self._types:
                    return self._lead + json, []
        return super().end(offset)
