"""What a marker must be like, for the parsing rules to hold whatever a definition says.

A marker always consumes text, so the machine always moves on. It is short, and can be matched in
only a few ways, so trying it costs a bounded time.
"""

import re
import string
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..buffer import BLANKS, MARK, NOT_MARK
from .kinds import Marker
from .markers import FORMS, Placeholder, split
from .mistakes import choose_from, mistake, quoted
from .placeholders import CLASSES, FILLERS, FIXED_SLOTS, SLOTS

# Markers are held back while they arrive. The longest built-in piece of text has 28 characters.
MAX_LITERAL = 128
# Each part nests the marker's regular expression deeper, and `re` compiles by recursion.
MAX_PARTS = 32
MAX_TEXT = 512
MAX_NESTING = 4
# Enough for one slot that can run on into the text after it, and two optional parts.
MAX_WAYS = 1024

_RESERVED = {MARK, NOT_MARK}


class _Part(NamedTuple):
    """Text, a placeholder, or one of `FORMS` with its options, each a row of parts."""

    value: str | Placeholder | None
    form: str = ""
    options: tuple[tuple["_Part", ...], ...] = ()


_Row = tuple[_Part, ...]


def is_literal(value: object) -> bool:
    return (
        isinstance(value, str)
        and 0 < len(value) <= MAX_LITERAL
        and value == value.strip()
        and _RESERVED.isdisjoint(value)
    )


def check_literal(path: str, value: object) -> None:
    if not is_literal(value):
        raise mistake(path, f"must be 1 to {MAX_LITERAL} characters, with no blank at either end")


def check_marker(path: str, kind: Marker, value: object) -> None:
    row = _row(path, value, 0)
    parts = list(_all_parts(row))
    text = "".join(part.value for part in parts if isinstance(part.value, str))
    if len(parts) > MAX_PARTS or len(text) > MAX_TEXT:
        raise mistake(path, f"is over the limit of {MAX_PARTS} parts and {MAX_TEXT} characters")
    if not _RESERVED.isdisjoint(text):
        raise mistake(path, "holds U+FDD0 or U+FDD1, which the parser reserves")
    _check_slots(path, kind, row, parts)
    if _looks_ahead_too_early(row, is_last=kind.is_header):
        raise mistake(path, "may have 'followed_by' only at the end of a header")
    if not (kind.is_header or _starts_with_text(row)):
        raise mistake(path, "must start with text that is always there and is not blank")
    if _ways(row, frozenset(BLANKS), {*string.printable, *text, "é"})[0] > MAX_WAYS:
        raise mistake(
            path,
            "can be matched in too many ways. "
            "Follow each placeholder with text that its character class cannot hold",
        )


def _row(path: str, value: Any, depth: int) -> _Row:
    if depth > MAX_NESTING:
        raise mistake(path, f"nests deeper than the limit of {MAX_NESTING} levels")
    if isinstance(value, str):
        return tuple(_Part(_checked(path, part)) for part in split(value))
    if isinstance(value, list):
        rows = (_row(f"{path}[{n}]", item, depth + 1) for n, item in enumerate(value))
        return tuple(part for row in rows for part in row)
    if not isinstance(value, dict) or len(value) != 1:
        raise mistake(path, f"must be text, a list, or an object with one of: {', '.join(FORMS)}")
    [(form, inside)] = value.items()
    path = f"{path}.{form}"
    if form not in FORMS:
        raise mistake(path, f"is not a key, and no free pattern is. {choose_from(FORMS, form)}")
    if form == "text":
        if not (isinstance(inside, str) and inside):
            raise mistake(path, "must be some text")
        return (_Part(inside),)
    if form != "one_of":
        return (_Part(None, form, (_row(path, inside, depth + 1),)),)
    if not (isinstance(inside, list) and 0 < len(inside) <= MAX_PARTS):
        raise mistake(path, f"must be a list of 1 to {MAX_PARTS} markers")
    options = (_row(f"{path}[{n}]", item, depth + 1) for n, item in enumerate(inside))
    return (_Part(None, form, tuple(options)),)


def _checked(path: str, part: str | Placeholder) -> str | Placeholder:
    if isinstance(part, str):
        return part
    name, class_name = part
    if name not in SLOTS and name not in FILLERS:
        choices = choose_from([*SLOTS, *FILLERS], name)
        raise mistake(path, f"has {quoted(str(part))}, which is no placeholder. {choices}")
    if class_name and (name in FILLERS or name in FIXED_SLOTS):
        raise mistake(path, f"gives {{{name}}} a character class, but it takes none")
    if class_name and class_name not in CLASSES:
        choices = choose_from(CLASSES, class_name)
        raise mistake(path, f"has {quoted(class_name)}, which is no character class. {choices}")
    return part


def _all_parts(row: _Row) -> Iterator[_Part]:
    for part in row:
        yield part
        for option in part.options:
            yield from _all_parts(option)


def _slot_of(part: _Part) -> str | None:
    if isinstance(part.value, Placeholder) and part.value.name in SLOTS:
        return part.value.name
    return "id" if part.form == "id" else None


def _sure_slots(row: _Row) -> Iterator[str | None]:
    """The slots that every match fills."""
    for part in row:
        yield _slot_of(part)
        if part.form == "id":
            yield from _sure_slots(part.options[0])


def _check_slots(path: str, kind: Marker, row: _Row, parts: list[_Part]) -> None:
    allowed = (*kind.needs, *kind.allows)
    for slot, count in Counter(filter(None, map(_slot_of, parts))).items():
        if slot not in allowed:
            choices = choose_from([*allowed, *FILLERS])
            raise mistake(path, f"cannot hold {{{slot}}}. {choices}")
        if count > 1:
            raise mistake(path, f"holds {{{slot}}} twice")
    for slot in kind.needs:
        if slot not in _sure_slots(row):
            raise mistake(path, f"must hold {{{slot}}}, outside any optional part")


def _looks_ahead_too_early(row: _Row, is_last: bool) -> bool:
    """The hold-back reads on through a lookahead, which is only right if nothing comes after it."""
    for index, part in enumerate(row, 1):
        last = is_last and index == len(row)
        if part.form == "followed_by" and not last:
            return True
        if any(_looks_ahead_too_early(option, last) for option in part.options):
            return True
    return False


def _starts_with_text(row: _Row) -> bool:
    """One newline or space may come first, for a marker that a template sets apart."""
    if row and row[0].value in (Placeholder("newline"), Placeholder("space")):
        row = row[1:]
    if row and row[0].form == "one_of":
        return all(map(_starts_with_text, row[0].options))
    return bool(row) and isinstance(row[0].value, str) and not row[0].value[0].isspace()


def _ways(row: _Row, follows: frozenset[str], alphabet: set[str]) -> tuple[int, frozenset[str]]:
    """At most how many ways one text can be tried against `row`, and what it can start with."""
    ways = 1
    for part in reversed(row):
        if isinstance(part.value, str):
            follows = frozenset(part.value[0])
        elif isinstance(part.value, Placeholder):
            characters = part.value.character_class
            holds = frozenset(filter(re.compile(characters.characters).fullmatch, alphabet))
            ways *= 1 if holds.isdisjoint(follows) else max(characters.longest, 2)
            may_be_empty = re.fullmatch(characters.matcher("").source, "")
            follows = holds | follows if may_be_empty else holds
        else:
            options = (*part.options, ()) if part.form == "optional" else part.options
            counts, starts = zip(*(_ways(each, follows, alphabet) for each in options), strict=True)
            follows = frozenset().union(*starts)
            overlap = sum(map(len, starts)) > len(follows)
            ways *= sum(counts) if overlap else max(counts)
    return ways, follows
