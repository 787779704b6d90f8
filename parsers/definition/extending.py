"""Fills in what a dialect inherits from the format that it extends."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from .kinds import Document, Kind, ListOf, Literal, Marker, Section, Variants
from .language import FORMAT, VERSION
from .markers import renamed_marker

# These describe one format's models, and say nothing about a dialect's.
NOT_INHERITED = ("name", "summary", "models", "special_tokens", "without_tokens", "engines")
# These say how to make a whole definition, and are not part of it.
DIRECTIVES = ("$schema", "version", "extends", "rename")


def inherited(base: Document, renames: Mapping[str, str], tokens: tuple[str, ...]) -> Document:
    kept = {key: value for key, value in base.items() if key not in NOT_INHERITED}
    return renamed(kept, renames, tokens)


def renamed(whole: Document, renames: Mapping[str, str], tokens: tuple[str, ...]) -> Document:
    """`renames` maps old to new. One of the `tokens` is also renamed inside longer markers."""
    old = sorted((text for text in renames if text in tokens), key=len, reverse=True)
    inside = re.compile("|".join(map(re.escape, old)) or "(?!)")

    def rename(text: str) -> str:
        return renames.get(text) or inside.sub(lambda match: renames[match[0]], text)

    return dict(_rewritten(FORMAT, whole, rename))


def merged(base: Document, changes: Document) -> Document:
    """`changes` laid over `base`: sections merge key by key, and `null` takes a key away."""
    return dict(_merged(FORMAT, base, {k: v for k, v in changes.items() if k not in DIRECTIVES}))


def in_order(whole: Document) -> Document:
    """With its version, and its keys in the order of the output that they describe."""
    return {"version": VERSION, **_rewritten(FORMAT, whole, str)}


def _merged(kind: Kind | None, base: Any, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes
    base = base or {}
    if isinstance(kind, Variants):
        selected = changes.get(kind.selector, base.get(kind.selector))
        # Another variant has other keys, so it starts afresh.
        base = base if selected == base.get(kind.selector) else {}
        kind = kind.sections.get(str(selected))
    if not isinstance(kind, Section):
        return changes
    kinds = {name: key.kind for name, key in kind.keys.items()}
    new = {name: _merged(kinds.get(name), base.get(name), v) for name, v in changes.items()}
    # A mistyped key stays, even as `null`, so that it is reported.
    return {name: v for name, v in (base | new).items() if v is not None or name not in kinds}


def _rewritten(kind: Kind, value: Any, rename: Callable[[str], str]) -> Any:
    match kind:
        case Literal():
            return rename(value)
        case Marker():
            return renamed_marker(value, rename)
        case ListOf():
            return [_rewritten(kind.item, item, rename) for item in value]
        case Variants():
            selected = value[kind.selector]
            return {kind.selector: selected, **_rewritten(kind.sections[selected], value, rename)}
        case Section():
            keys = kind.keys.items()
            return {n: _rewritten(key.kind, value[n], rename) for n, key in keys if n in value}
    return value
