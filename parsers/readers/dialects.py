"""The spellings of literals that the literal reader knows."""

from dataclasses import dataclass, field
from functools import cached_property

from .items import Places


class MalformedError(Exception):
    """The text is not a literal. The machine turns this into a diagnostic; callers never see it."""

    def __init__(self, reason: str, kind: str = "malformed_call") -> None:
        super().__init__(reason)
        self.kind = kind


_JSON_WORDS = {"true": "true", "false": "false", "null": "null"}
PYTHON_WORDS = _JSON_WORDS | {"True": "true", "False": "false", "None": "null"}


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    words: dict[str, str] = field(default_factory=_JSON_WORDS.copy)
    quotes: str = '"'
    # Tuples, sets, trailing commas, and Python's spellings of numbers and strings.
    python: bool = False
    # Line breaks inside any string, and zeros before a whole number.
    loose: bool = False
    # A token that quotes a string in which nothing is escaped. Keys then need no quotes.
    token: str = ""
    # How a chat template writes the values: `json`, `python` or `repr`.
    written_as: str = "json"
    # What may open the arguments.
    objects: str = "{"

    @cached_property
    def places(self) -> Places:
        return Places(python=self.python, has_python_words=self.words == PYTHON_WORDS)


JSON = Dialect("JSON")
PYTHON = Dialect("Python", PYTHON_WORDS, quotes="\"'", python=True, written_as="python")
GEMMA = Dialect("Gemma", PYTHON_WORDS, token='<|"|>', objects="{(")
