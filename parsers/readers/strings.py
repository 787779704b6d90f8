"""The inside of a quoted string, rewritten as the inside of a JSON string."""

import json
import re
import unicodedata
from functools import lru_cache
from json.encoder import encode_basestring

from ..buffer import Buffer
from .dialects import Dialect, MalformedError
from .items import SUSPECTS
from .scalars import excerpt

_HEX = "[0-9a-fA-F]"
_HIGH = rf"\\u[dD][89abAB]{_HEX}{{2}}"
_JSON_ESCAPE = re.compile(rf'\\["\\/bfnrt]|{_HIGH}\\u[dD][c-fC-F]{_HEX}{{2}}|\\u{_HEX}{{4}}')
_PYTHON_ESCAPE = re.compile(
    rf"{_HIGH}\\u[dD][c-fC-F]{_HEX}{{2}}|\\(?:u{_HEX}{{4}}|x{_HEX}{{2}}|U{_HEX}{{8}}"
    r"|N\{[^}]{1,100}\}|[0-7]{1,3}|\r\n|[^uxUN])"
)
_RAW_ESCAPE = re.compile(r"(?s)\\.")
# An escape at the end of the text that more text could lengthen. Half a surrogate pair waits too.
_UNICODE_SO_FAR = rf"(?:{_HIGH})?(?:\\(?:u{_HEX}{{0,3}})?)?"
_JSON_SO_FAR = re.compile(_UNICODE_SO_FAR)
_PYTHON_SO_FAR = re.compile(
    rf"{_UNICODE_SO_FAR}|\\(?:x{_HEX}?|U{_HEX}{{0,7}}|N(?:\{{[^}}]{{0,100}})?|[0-7]{{1,2}}|\r)"
)
_RAW_SO_FAR = re.compile(r"\\")
_PYTHON_LETTERS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_PYTHON_LETTERS |= {"\\": "\\", "'": "'", '"': '"', "\n": "", "\r\n": "", "\r": ""}


def escape(text: str) -> str:
    return encode_basestring(text)[1:-1]


def unquote(string: str) -> str:
    """The value of a JSON string."""
    return json.loads(string) if "\\" in string else string[1:-1]


def _verbatim_run(special: str, escapes: bool) -> re.Pattern[str]:
    """Text that JSON spells the same way. `special` is one more character to stop at."""
    plain = rf'[^"\\\x00-\x1f{special}]'
    if not escapes:
        return re.compile(plain + "+")
    # The bound keeps the engine's backtracking memory constant. Most chunks have no escape, and
    # the first option spares them the cost of a repeated group.
    return re.compile(rf'{plain}++(?!\\)|(?:{plain}++|\\["\\bfnrt]){{1,1000}}')


class StringReader:
    """Reads the inside of the strings that `quote` opens. It keeps nothing between reads."""

    def __init__(self, quote: str, dialect: Dialect, raw: bool) -> None:
        self.quote = quote
        self.first = quote[0]
        self.suspects = SUSPECTS | {self.first}
        # Between two tokens, nothing is escaped and anything is allowed.
        self._is_token = quote == dialect.token
        self.verbatim = _verbatim_run(re.escape(self.first), not (raw or self._is_token))
        self._dialect = dialect
        self.raw = raw

    def read(self, buffer: Buffer) -> str | None:
        """The next piece as JSON, or `None` if more text is needed. The closer is not next."""
        if run := self.verbatim.match(buffer.text, buffer.pos):
            buffer.pos = run.end()
            return run[0]
        char = buffer.text[buffer.pos]
        if char == "\\" and not self._is_token:
            return self._escape(buffer) if buffer.pos + 1 < len(buffer.text) else None
        if char < " " and not (self._is_token or self._allows(char)):
            raise MalformedError(f"a string holds an unescaped {excerpt(char)}")
        buffer.pos += 1
        return escape(char)

    def _allows(self, control: str) -> bool:
        dialect = self._dialect
        return dialect.python and (control not in "\r\n" or len(self.quote) == 3 or dialect.loose)

    def _escape(self, buffer: Buffer) -> str | None:
        if self.raw:
            so_far, whole, to_json = _RAW_SO_FAR, _RAW_ESCAPE, escape
        elif self._dialect.python:
            so_far, whole, to_json = _PYTHON_SO_FAR, _PYTHON_ESCAPE, _python_escape_to_json
        else:
            so_far, whole, to_json = _JSON_SO_FAR, _JSON_ESCAPE, _unchanged
        if so_far.fullmatch(buffer.text, buffer.pos):
            return None
        match = whole.match(buffer.text, buffer.pos)
        if not match:
            written = buffer.text[buffer.pos : buffer.pos + 2]
            raise MalformedError(f"{written} does not start a {self._dialect.name} escape here")
        piece = to_json(match[0])
        buffer.pos = match.end()
        return piece


# Room for every quote of every format, and of recent users' own.
string_reader = lru_cache(maxsize=128)(StringReader)


def _unchanged(text: str) -> str:
    return text


def _python_escape_to_json(text: str) -> str:
    body = text[1:]
    if body[0] == "u":
        return text
    try:
        if body[0] in "xU":
            char = chr(int(body[1:], 16))
        elif body[0] in "01234567":
            char = chr(int(body, 8))
        elif body[0] == "N":
            char = unicodedata.lookup(body[2:-1])
        else:
            char = _PYTHON_LETTERS.get(body, text)
    except (KeyError, ValueError, OverflowError):
        raise MalformedError(f"{excerpt(text)} names no character") from None
    return (
        f"\\u{ord(char):04x}" if body[0] == "U" and "\ud800" <= char <= "\udfff" else escape(char)
    )
