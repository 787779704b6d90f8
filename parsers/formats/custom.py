"""A user's own format, from a definition of any version."""

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..definition.checking import check
from ..definition.compiling import compile_format
from ..definition.extending import DIRECTIVES, in_order
from ..definition.kinds import Document
from ..definition.language import FORMAT, VERSION
from ..definition.marker_rules import MAX_LITERAL, is_literal
from ..definition.mistakes import choose_from, mistake, quoted
from ..format import Format
from ..loading import check_depth, load
from .built_in import definition_of, get_format, is_format_name, with_base

# As compact JSON. The longest built-in definition has under 2,000 characters.
MAX_DEFINITION = 100_000

_WHAT = "the format's definition"
_VERSION_1_KEYS = ("version", "base", "markers", "starts_in_reasoning")


def custom_format(definition: str | Mapping[str, Any]) -> Format:
    """Raises `ValueError` for a mistake, naming the key and the valid choices."""
    loaded = load(definition, _WHAT)
    if not isinstance(loaded, Mapping):
        raise ValueError("A format's definition is a JSON object with a version.")
    check_depth(dict(loaded), _WHAT)
    try:
        text = json.dumps(dict(loaded), ensure_ascii=False, separators=(",", ":"), default=dict)
    except (TypeError, ValueError):
        raise ValueError("A format's definition can hold only JSON values.") from None
    if len(text) > MAX_DEFINITION:
        raise ValueError(
            f"The format's definition is over the limit of {MAX_DEFINITION:,} characters."
        )
    return _compiled(text)


# A page re-parses at every pause in typing, and a new format has to compile its terminals.
@lru_cache(maxsize=16)
def _compiled(text: str) -> Format:
    definition = json.loads(text)
    version = definition.get("version")
    if type(version) is not int or version not in (1, VERSION):
        raise mistake("version", f"must be 1 or {VERSION}")
    if version == 1:
        definition = _checked_version_1(definition)
        whole = with_base(_upgraded(definition))
    else:
        whole = _checked_whole(definition)
    return replace(compile_format(whole), definition=definition)


def _checked_whole(definition: Document) -> Document:
    keys = [*DIRECTIVES, *FORMAT.keys]
    for key in definition:
        if key not in keys:
            raise mistake(key, f"is not a key. {choose_from(keys, key)}")
    name = "custom"
    if definition.get("extends") is not None:
        base = _base("extends", definition["extends"])
        if definition.get("rename") is not None:
            _check_renames("rename", definition["rename"], base)
        name = f"custom_{base.name}"
    elif definition.get("rename") is not None:
        raise mistake("rename", "needs 'extends', to say whose markers are renamed")
    whole = {"name": name} | with_base(definition)
    check(whole)
    name = whole["name"]
    if is_format_name(name) and in_order(whole) != definition_of(name):
        # An edited copy is another format, which the engines' parsers were not written for.
        return whole | {"name": f"custom_{name}", "engines": {}}
    return whole


def _base(key: str, name: Any) -> Format:
    try:
        return get_format(name)
    except ValueError as error:
        raise mistake(key, f"must name a format. {str(error).removesuffix('.')}") from None


def _check_renames(
    key: str, renames: object, base: Format, unchecked: Collection[str] = ()
) -> None:
    choices = f"Choose from: {' '.join(base.markers)}"
    if not isinstance(renames, dict):
        raise mistake(key, f"must map old markers to new ones. {choices}")
    for old, new in renames.items():
        if old not in base.markers:
            raise mistake(key, f"has {quoted(old)}, which {base.name} lacks. {choices}")
        if not is_literal(new):
            length = f"1 to {MAX_LITERAL} characters, with no blank at either end"
            raise mistake(key, f"must give {old!r} {length}")
    owners: dict[str, str] = {}
    for old in base.literals:
        if old in unchecked and old not in renames:
            continue
        new = renames.get(old, old)
        if owners.setdefault(new, old) != old:
            raise mistake(key, f"makes both {owners[new]!r} and {old!r} read {new!r}")


# Version 1 could only rename a built-in format's markers. It keeps its own, looser rules.


# A stored definition may have renamed a marker to one of these, before the format had it.
_ADDED_SINCE_VERSION_1 = {
    "hermes": ("<|end_of_text|>", "<|start_of_role|>"),
    "llama3_json": ("<|python_start|>", "<|python_end|>"),
    "glm45": ("</assistant>", "〈|EOS|〉", "<assistant>"),
    "glm47": ("<|role_end|>", "<｜end▁of▁sentence｜>", "<role>", "<｜start▁of▁sentence｜>"),
    "granite": ("<think>", "</think>", "<response>", "</response>"),
    "longcat": ("<longcat_think>", "</longcat_think>", "</longcat_s>"),
}


def _checked_version_1(definition: Document) -> Document:
    for key in definition:
        if key not in _VERSION_1_KEYS:
            raise mistake(key, f"is not a key. {choose_from(_VERSION_1_KEYS, key)}")
    base, markers = _base("base", definition.get("base")), definition.get("markers", {})
    _check_renames("markers", markers, base, _ADDED_SINCE_VERSION_1.get(base.name, ()))
    opened = definition.get("starts_in_reasoning")
    if not isinstance(opened, bool | None):
        raise mistake("starts_in_reasoning", "must be true, false or null")
    if opened and not base.thinking:
        raise mistake("starts_in_reasoning", f"must be false: {base.name} has no thinking block")
    return definition | {"base": base.name, "markers": markers}


def _upgraded(definition: Document) -> Document:
    base, opened = definition["base"], definition.get("starts_in_reasoning")
    upgraded = {"name": f"custom_{base}", "extends": base, "rename": definition["markers"]}
    return upgraded if opened is None else upgraded | {"starts_in_reasoning": opened}
