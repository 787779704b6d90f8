"""Compiles a definition that is known to be right."""

from typing import Any

from .kinds import Kind, ListOf, MapOf, Marker, Option, Section, Variants
from .markers import read_marker


def read(kind: Kind, value: Any) -> Any:
    match kind:
        case Marker():
            return read_marker(value)
        case Option():
            return kind.meanings[value]
        case ListOf():
            return tuple(read(kind.item, item) for item in value)
        case MapOf():
            return {key: read(kind.value, item) for key, item in value.items()}
        case Variants():
            return read(kind.sections[value[kind.selector]], value)
        case Section():
            keys = kind.keys.items()
            return kind.build(**{n: read(key.kind, value[n]) for n, key in keys if n in value})
    return value
