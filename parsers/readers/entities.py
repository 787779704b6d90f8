"""XML's references to characters, such as `&amp;` and `&#10;`."""

import sys

from ..terminals import Pattern

_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_SURROGATES = range(0xD800, 0xE000)

ENTITY = Pattern(f"&(?:{'|'.join(_NAMED)}|#[0-9]{{1,7}}|#x[0-9a-fA-F]{{1,6}});", "&…;")


def decoded(entity: str) -> str:
    """What a match of `ENTITY` stands for. A number that is no character's stays as written."""
    name = entity[1:-1]
    if name in _NAMED:
        return _NAMED[name]
    number = int(name[2:], 16) if name[1] == "x" else int(name[1:])
    return chr(number) if 0 < number <= sys.maxunicode and number not in _SURROGATES else entity


def encoded(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;")
