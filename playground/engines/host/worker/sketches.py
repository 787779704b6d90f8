"""Shows an engine's values in bounded space and time, without running any of its code."""

import re
from collections import deque
from collections.abc import Callable, Collection
from enum import Enum
from itertools import islice

# About what a panel can show without scrolling.
MAX_VALUE = 120
# Parsers append, so of a long container it is the last entries that are shown and searched.
MAX_ENTRIES = 6
SEQUENCES = (list, tuple, deque)
_LONGEST_PATH = 1024

Scrub = Callable[[str], str]


def fields(owner: object) -> list[tuple[str, object]]:
    """An object's stored attributes. No property is read, since that could run the parser."""
    found = dict(getattr(owner, "__dict__", {}))
    for base in type(owner).__mro__:
        slots = vars(base).get("__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.startswith("__") and hasattr(owner, name):
                found[name] = getattr(owner, name)
    return list(found.items())


def last_entries(value: object) -> list[tuple[object, object]]:
    if isinstance(value, dict):
        return list(islice(reversed(value.items()), MAX_ENTRIES))[::-1]
    if isinstance(value, SEQUENCES):
        last = range(max(len(value) - MAX_ENTRIES, 0), len(value))
        return [(index, value[index]) for index in last]
    return []


def sketch(value: object, depth: int = 4, scrub: Scrub = str) -> str:
    """A `repr` of bounded cost. It gives the size of what it shortens, so growth always shows.

    `scrub` takes paths out of a string, before shortening would hide where they begin.
    """
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, str | bytes):
        room = MAX_VALUE * 2 // 3
        if isinstance(value, str) and room < len(value) <= _LONGEST_PATH:
            value = scrub(value)
        return repr(value) if len(value) <= room else f"({len(value)} long) …{value[-room:]!r}"
    if isinstance(value, int) and value.bit_length() > 256:
        return f"<int of {value.bit_length()} bits>"
    if value is None or isinstance(value, int | float):
        return repr(value)
    if isinstance(value, re.Match):
        return f"<Match {value.start()}:{value.end()} {sketch(value[0])}>"
    if isinstance(value, set | frozenset):
        small = len(value) <= MAX_ENTRIES and depth
        members = sorted(sketch(item, depth - 1, scrub) for item in value) if small else []
        return "{" + ", ".join(members) + "}" if members else f"<set of {len(value)}>"
    if isinstance(value, (dict, *SEQUENCES)):
        return _sketch_entries(value, depth, scrub)
    return (
        _sketch_record(value, depth, scrub)
        if depth and is_record(value)
        else f"<{type(value).__name__}>"
    )


def is_record(value: object) -> bool:
    """Whether it is plain data, as engines' deltas and calls are."""
    kind = type(value)
    marks = ("__dataclass_fields__", "__pydantic_validator__", "__struct_fields__")
    return any(hasattr(kind, mark) for mark in marks) or kind.__name__.endswith("Result")


def _sketch_record(value: object, depth: int, scrub: Scrub) -> str:
    """Fields that are empty, or the same in every call, are left out."""
    said = [
        f"{name}={sketch(field, depth - 1, scrub)}"
        for name, field in fields(value)
        if name not in ("id", "type")
        and not name.startswith("_")
        and field is not None
        and not (isinstance(field, list | dict) and not field)
    ]
    shown = said[:MAX_ENTRIES] + ["…"] * (len(said) > MAX_ENTRIES)
    return f"{type(value).__name__}({', '.join(shown)})"


def _sketch_entries(value: Collection[object], depth: int, scrub: Scrub) -> str:
    keyed = isinstance(value, dict)
    parts = [
        (f"{sketch(key, 0)}: " if keyed else "") + sketch(entry, depth - 1, scrub)
        for key, entry in (last_entries(value) if depth else [])
    ]
    if len(parts) < len(value):
        parts.insert(0, f"…{len(value) - len(parts)} more")
    opener, closer = "{}" if keyed else "()" if isinstance(value, tuple) else "[]"
    return opener + ", ".join(parts) + closer


def clip(text: str, limit: int) -> str:
    head = limit // 3
    return text if len(text) <= limit else f"{text[:head]}…{text[head + 1 - limit :]}"
