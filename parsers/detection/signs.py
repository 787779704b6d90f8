"""The signs by which each built-in format shows in a text.

Compiling every format to learn them would be a quarter of a short command's time. So they are also
kept in `signs.json`, which is used as long as the definitions are those that it was made from.
"""

import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..format import Format
from ..formats import all_formats
from ..formats.built_in import checksum
from ..states import Sink

KEPT_IN = Path(__file__).with_name("signs.json")

_WORD = re.compile(r'[\w.=]+| .*|".*|`+')


class Signs(NamedTuple):
    tags: list[str]
    # Those of the tags that end or start a turn.
    turn_tokens: list[str]
    # Its other markers that lead out of prose.
    words: list[str]
    # Formats that differ in this read no call alike.
    call_shape: list[bool]


@cache
def all_signs() -> dict[str, Signs]:
    """By the format's name, the commonest first."""
    kept = json.loads(KEPT_IN.read_bytes())
    if kept.pop("checksum") != checksum():
        return _from_the_formats()
    return {name: Signs(*fields) for name, fields in kept.items()}


def text_to_keep() -> str:
    entries = {"checksum": checksum(), **_from_the_formats()}
    lines = (f'  "{key}": {json.dumps(each, ensure_ascii=False)}' for key, each in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _from_the_formats() -> dict[str, Signs]:
    return {format.name: _signs_of(format) for format in all_formats()}


def _signs_of(format: Format) -> Signs:
    tags, spelling = tags_of(format), format.spelling
    return Signs(
        list(tags),
        [*format.stops, *format.headers],
        [marker for marker in signature(format) if marker not in tags],
        list(map(bool, (spelling.keys, spelling.array, spelling.argument))),
    )


@lru_cache(maxsize=128)
def tags_of(format: Format) -> tuple[str, ...]:
    """The markers that look like markup, and so are telling wherever they stand."""
    tags = [m for m in format.markers if len(m) > 3 and m[0] in "<[]｜"]
    return tuple(dict.fromkeys([*tags, *format.stops, *format.headers]))


@lru_cache(maxsize=128)
def signature(format: Format) -> tuple[str, ...]:
    """The markers that lead out of its prose. Ends of turns are too widely shared to count."""
    prose = [
        state for state in format.states if state.sink is Sink.CONTENT or state.name == format.start
    ]
    markers = [piece for state in prose for piece in state.pieces if isinstance(piece, str)]
    # Of the bare words, only one that opens the calls is telling.
    words = {m for m in markers if _WORD.fullmatch(m)} - set(format.spelling.begin[:1])
    telling = [m for m in markers if len(m) > 2 and m not in words and m not in format.stops]
    return tuple(dict.fromkeys(telling))
