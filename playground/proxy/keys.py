"""The keys that a request carries, so that they can be masked where a server repeats them."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import parse_qsl, quote

import h11

_SECRET_NAME = re.compile(r"auth|key|token|secret|passw|cookie|credential|sig|^code$", re.I)
_SHORTEST_WORD, _SHORTEST_WITH_A_DIGIT, _SHORTEST_WITHOUT = 3, 8, 12


def keys_in(request: h11.Request) -> tuple[str, ...]:
    query = parse_qsl(request.target.partition(b"?")[2].decode("latin-1"))
    headers = [(name.decode(), value.decode("latin-1")) for name, value in request.headers]
    return _keys_among([*query, *headers])


def _keys_among(fields: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """Longest first, each also as JSON and as a URL would spell it."""
    keys = {
        key for name, value in fields if _SECRET_NAME.search(name) for key in _keys_of(name, value)
    }
    spelled = {each for key in keys for each in _spellings(key)}
    return tuple(sorted(spelled, key=len, reverse=True))


def _spellings(key: str) -> tuple[str, ...]:
    in_json = json.dumps(key)[1:-1]
    return key, in_json, in_json.replace("/", "\\/"), quote(key, safe="", errors="replace")


def _keys_of(name: str, value: str) -> Iterator[str]:
    if name == "cookie":
        yield from (each.partition("=")[2] for each in value.split(";"))
        return
    scheme, _, key = value.rpartition(" ")
    yield key
    if scheme.lower() == "basic":
        with suppress(ValueError):
            user, _, password = b64decode(key).decode().partition(":")
            yield password or user


def keys_in_tools(tools: object) -> tuple[str, ...]:
    """A remote tool of the Responses API has keys of its own, and a reply repeats the tools."""
    remote = [each for each in tools if isinstance(each, dict)] if isinstance(tools, list) else []
    headers = [each["headers"] for each in remote if isinstance(each.get("headers"), dict)]
    return _keys_among(
        (name, value)
        for fields in (*remote, *headers)
        for name, value in fields.items()
        if isinstance(value, str)
    )


def masked(text: str, keys: Sequence[str], *, is_error: bool = False) -> str:
    """The length stays the same, so that offsets into the text still hold."""
    for key in keys:
        if _is_surely_a_key(key):
            text = text.replace(key, "*" * len(key))
        elif is_error and len(key) >= _SHORTEST_WORD:
            text = re.sub(rf"(?<![\w\\]){re.escape(key)}(?!\w)", "*" * len(key), text)
    return text


def _is_surely_a_key(key: str) -> bool:
    """It is not a stand-in such as `none` or `anything`, which a model may write too."""
    return len(key) >= (_SHORTEST_WITH_A_DIGIT if re.search(r"\d", key) else _SHORTEST_WITHOUT)
