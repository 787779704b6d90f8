"""How each engine shows in a report, as servers.toml describes it."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

_RELEASE = (
    r"v?(?P<version>\d{1,2}\.\d{1,3}(?:\.\d{1,3}){0,2}(?:[.-]?(?:rc|post|dev)\d{1,9}){0,3})"
    r"(?!\d|\.[\dx]|b\b)"
)


class Server(NamedTuple):
    engine: str
    name: str
    form: Sequence[str]
    launch: Sequence[str]
    signs: Sequence[str]
    versions: Sequence[str]
    image: str = "(?!)"
    number: str = _RELEASE
    field: str = "(?!)"
    is_a_library: bool = False


@cache
def servers() -> tuple[Server, ...]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return tuple(Server(engine, **table) for engine, table in tables.items())


def either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns) or '(?!)'})"


def find_all(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE)


def find(pattern: str, text: str) -> re.Match[str] | None:
    return next(find_all(pattern, text), None)
