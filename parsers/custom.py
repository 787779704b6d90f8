"""A user's own format: a registered one with its markers renamed. Only literals are accepted."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from .buffer import MARK, NOT_MARK
from .format import Format
from .formats import get_format
from .renaming import renamed
from .tools import load

VERSION = 1
KEYS = ("version", "base", "markers", "starts_in_reasoning")
# Markers are held back while they arrive. The longest in the registry has 28 characters.
MAX_MARKER = 128

FormatSpec = str | Mapping[str, Any] | Format


def resolve_format(spec: FormatSpec) -> Format:
    """A format from its name, an engine's name for it, or a definition (as a mapping or JSON)."""
    if isinstance(spec, Format):
        return spec
    definition = maybe_definition(spec)
    return _build(json.dumps(definition)) if definition else get_format(spec)  # type: ignore[arg-type]


def maybe_definition(spec: FormatSpec) -> dict[str, Any] | None:
    """The checked definition, or `None` if `spec` is not meant as one."""
    if isinstance(spec, str) and spec.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        spec = load(spec, "the format's definition")
        if not isinstance(spec, Mapping):
            raise ValueError(f"A format's definition is a JSON object with: {', '.join(KEYS)}.")
    if not isinstance(spec, Mapping):
        return None
    for key in spec:
        if key not in KEYS:
            raise _mistake(key, f"is not a key. Choose from: {', '.join(KEYS)}")
    if type(spec.get("version")) is not int or spec["version"] != VERSION:
        raise _mistake("version", f"must be {VERSION}")
    base = _base(spec.get("base"))
    _check_markers(spec.get("markers", {}), base)
    _check_start(spec.get("starts_in_reasoning"), base)
    return {**spec, "base": base.name, "markers": dict(spec.get("markers", {}))}


def renamable(base: Format) -> list[str]:
    """Its markers, without the punctuation and keys of the JSON or Python inside them."""
    return [
        text
        for text in base.literals
        if text in base.tokens or (len(text) > 2 and not text.startswith(('"', " ")))
    ]


def _mistake(key: object, problem: str) -> ValueError:
    return ValueError(f"In the format's definition, {key!r} {problem}.")


def _base(name: object) -> Format:
    try:
        return get_format(name)  # type: ignore[arg-type]
    except ValueError as error:
        raise _mistake("base", f"must name a format. {str(error).removesuffix('.')}") from None


def _check_markers(markers: object, base: Format) -> None:
    choices = renamable(base)
    if not isinstance(markers, Mapping):
        raise _mistake(
            "markers", f"must map old markers to new ones. Choose from: {' '.join(choices)}"
        )
    for old, new in markers.items():
        if old not in choices:
            raise _mistake(
                "markers", f"has {old!r}, which {base.name} lacks. Choose from: {' '.join(choices)}"
            )
        if (
            not isinstance(new, str)
            or not 0 < len(new) <= MAX_MARKER
            or new != new.strip()
            or {MARK, NOT_MARK} & set(new)
        ):
            raise _mistake(
                "markers",
                f"must give {old!r} 1 to {MAX_MARKER} characters, with no blank at either end",
            )
    owners: dict[str, str] = {}
    for old in base.literals:
        new = markers.get(old, old)
        if owners.setdefault(new, old) != old:
            raise _mistake("markers", f"makes both {owners[new]!r} and {old!r} read {new!r}")


def _check_start(starts_in_reasoning: object, base: Format) -> None:
    if not isinstance(starts_in_reasoning, bool | None):
        raise _mistake("starts_in_reasoning", "must be true, false or null")
    if starts_in_reasoning and not base.thinking:
        raise _mistake("starts_in_reasoning", f"must be false: {base.name} has no thinking block")


# A page re-parses at every pause in typing, and a new format has to compile its terminals.
@lru_cache(maxsize=16)
def _build(definition_json: str) -> Format:
    definition = json.loads(definition_json)
    base = get_format(definition["base"])
    format = renamed(base, f"custom_{base.name}", definition["markers"], definition=definition)
    opened = definition.get("starts_in_reasoning")
    if format.thinking and opened is not None:
        return replace(format, thinking=format.thinking._replace(opened_by_prompt=opened))
    return format
