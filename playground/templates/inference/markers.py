"""Spells rendered text as a definition's markers."""

import re
from typing import Any

from playground.templates.adapting import Json

from .lexemes import ID, INDEX, KEY, NAME, NUMBER, SLOTS, TYPE, pieces

_PLACEHOLDERS = {NAME: "name", KEY: "key", ID: "id", INDEX: "index", NUMBER: "number", TYPE: "type"}
_READS_AS_PLACEHOLDER = re.compile(r"\{[a-z_]+(?::[a-z_]+)?\}")
_NAME_CHARACTER = re.compile(r"[\w.:/@-]")


def marker(text: str, key_class: str = "") -> Any:
    """Without the blanks around it. Each slot becomes a placeholder that stops where it should."""
    parts = re.split(f"([{SLOTS}])", text.strip())
    spelled: list[Any] = []
    for index, part in enumerate(parts):
        if index % 2:
            spelled.append(_placeholder(part, parts[index + 1][:1], key_class))
        elif _READS_AS_PLACEHOLDER.search(part):
            spelled.append({"text": part})
        elif part:
            spelled.append(part)
    if not all(isinstance(part, str) for part in spelled):
        return spelled if len(spelled) > 1 else spelled[0]
    # A plain string would be taken for a single token.
    return [spelled[0]] if len(parts) == 1 and len(pieces(text)) > 1 else "".join(spelled)


def pair(opener: str, closer: str) -> Json:
    return {"open": marker(opener), "close": marker(closer)}


def _placeholder(slot: str, following: str, key_class: str) -> str:
    name = _PLACEHOLDERS.get(slot, "unknown")
    if slot == KEY:
        classes = {'"': "quoted_text", "'": "attribute_text", ">": "tag_text", "": "word"}
        return f"{{key:{key_class or classes.get(following, 'element_text')}}}"
    if slot in (NAME, ID) and _NAME_CHARACTER.match(following):
        return f"{{{name}:shortest_tool_name}}"
    return f"{{{name}}}"


def given(**keys: Any) -> Json:
    """Only the keys that say something."""
    return {key: value for key, value in keys.items() if value}
