"""Refuses a definition that is not in the language, before any output is read with it."""

import re
from collections.abc import Iterator
from typing import Any

from .channel_language import SYNTAXES_IN_MESSAGES
from .kinds import (
    Document,
    Flag,
    Kind,
    ListOf,
    Literal,
    MapOf,
    Marker,
    Number,
    Option,
    Section,
    Text,
    Variants,
)
from .language import CHANNEL_FORMAT_LACKS, FORMAT
from .marker_rules import check_literal, check_marker
from .mistakes import choose_from, mistake, quoted

MAX_ENGINES = 16

# A value's path, its kind and the value.
Found = tuple[str, Kind, Any]


def check(whole: Document) -> None:
    """Raises `ValueError`. `whole` has all that it inherits filled in."""
    found = []
    for path, kind, value in _walk("", FORMAT, whole):
        _check_value(path, kind, value)
        found.append((path, kind, value))
    _check_distinct(found)
    _check_turn(whole)
    _check_json_body(whole["calls"])
    _check_keys(whole["calls"].get("keys", {}))


def _walk(path: str, kind: Kind, value: Any) -> Iterator[Found]:
    """Each value before those inside it, so that it is checked before it is looked into."""
    yield path, kind, value
    match kind:
        case ListOf():
            for index, item in enumerate(value):
                yield from _walk(f"{path}[{index}]", kind.item, item)
        case MapOf():
            for name, item in value.items():
                yield _join(path, name), kind.key, name
                yield from _walk(_join(path, name), kind.value, item)
        case Variants():
            rest = {name: item for name, item in value.items() if name != kind.selector}
            yield from _walk(path, kind.sections[value[kind.selector]], rest)
        case Section():
            for name, item in value.items():
                yield from _walk(_join(path, name), kind.keys[name].kind, item)


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _check_value(path: str, kind: Kind, value: object) -> None:
    match kind:
        case Literal():
            check_literal(path, value)
        case Marker():
            check_marker(path, kind, value)
        case Section():
            _check_section(path, kind, value)
        case Variants():
            if not isinstance(value, dict):
                raise mistake(path, f"must be an object with a {kind.selector!r}")
            selector = _join(path, kind.selector)
            _check_value(selector, Option(kind.sections), value.get(kind.selector))
        case _:
            if problem := _maybe_problem(kind, value):
                raise mistake(path, problem)


def _maybe_problem(kind: Kind, value: object) -> str | None:
    match kind:
        case Flag() if not isinstance(value, bool):
            return "must be true or false"
        case Number(least, most) if type(value) is not int or not least <= value <= most:
            return f"must be a whole number from {least} to {most}"
        case Text() if not (isinstance(value, str) and re.fullmatch(kind.pattern, value)):
            return f"must be {kind.expected}"
        case Option() if not (isinstance(value, str) and value in kind.meanings):
            given = "is missing" if value is None else f"cannot be {quoted(value)}"
            return f"{given}. {choose_from(kind.meanings, value)}"
        case ListOf(_, least, most) if not (
            isinstance(value, list) and least <= len(value) <= most
        ):
            return f"must be a list of {least} to {most} entries"
        case MapOf() if not (isinstance(value, dict) and len(value) <= MAX_ENGINES):
            return f"must be an object with up to {MAX_ENGINES} keys"
    return None


def _check_section(path: str, section: Section, value: object) -> None:
    if not isinstance(value, dict):
        raise mistake(path, f"must be an object. Its keys are: {', '.join(section.keys)}")
    for name in value:
        if name not in section.keys:
            raise mistake(_join(path, name), f"is not a key. {choose_from(section.keys, name)}")
    for name, key in section.keys.items():
        if key.required and name not in value:
            raise mistake(_join(path, name), f"is missing. {key.description.removesuffix('.')}")


def _check_distinct(found: list[Found]) -> None:
    """Of two markers that read the same, one would never match. A pair may open as it closes."""
    owners: dict[str, str] = {}
    for path, kind, value in found:
        if isinstance(kind, Marker) or (isinstance(kind, Literal) and kind.distinct):
            owner = owners.setdefault(repr(value), path)
            if owner != path and not _is_pair(owner, path):
                raise mistake(path, f"reads the same as {owner!r}, so they cannot be told apart")


def _is_pair(*paths: str) -> bool:
    parents, _, names = zip(*(path.rpartition(".") for path in paths), strict=True)
    return parents[0] == parents[1] and set(names) == {"open", "close"}


def _check_turn(whole: Document) -> None:
    syntax = whole["calls"]["syntax"]
    if "messages" in whole:
        if syntax not in SYNTAXES_IN_MESSAGES:
            choices = choose_from(SYNTAXES_IN_MESSAGES)
            raise mistake("calls.syntax", f"cannot be {syntax!r} beside 'messages'. {choices}")
        for name in whole.keys() & CHANNEL_FORMAT_LACKS:
            raise mistake(name, "has no place beside 'messages', which covers the turn")
        if whole.get("starts_in_reasoning") and "thinking" not in whole["messages"]:
            raise mistake("starts_in_reasoning", "needs a header in 'messages.thinking'")
    elif syntax == "channels":
        for name in whole.keys() & CHANNEL_FORMAT_LACKS:
            raise mistake(name, "has no place beside the channels syntax, which covers the turn")
    elif "thinking" not in whole:
        for name in ("starts_in_reasoning", "other_thinking"):
            if whole.get(name):
                raise mistake(name, "needs a 'thinking' block, and this format has none")


def _check_json_body(calls: Document) -> None:
    if "json_body" in calls and calls["syntax"] == "nested_tags" and "wrapper" not in calls:
        raise mistake("calls.json_body", "needs a 'wrapper' to stand in")


def _check_keys(keys: Document) -> None:
    if keys.get("name_is_key") and len(keys) > 1:
        raise mistake("calls.keys.name_is_key", "leaves no room for any other key")
    if keys.get("id_is_written") and not keys.get("id"):
        raise mistake("calls.keys.id_is_written", "needs a key for the id in 'calls.keys.id'")
    spellings = [key for field in ("name", "arguments", "id") for key in keys.get(field, ())]
    for key in spellings:
        if spellings.count(key) > 1:
            raise mistake("calls.keys", f"lists {key!r} twice")
