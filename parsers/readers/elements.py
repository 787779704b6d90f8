"""Rewrites elements that are named after their keys as JSON that only grows.

An element is a raw value until another opens inside it, which makes it an object or a list. The
tool's schema says which. Where it does not, a first key other than the one for entries means an
object. Otherwise the element is held until it closes, and is a list if it has only entries.
"""

from dataclasses import dataclass, field
from itertools import takewhile
from json.encoder import encode_basestring

from ..schema import Parameters
from ..terminals import Lexeme

_CONTAINERS = frozenset({"array", "object"})


@dataclass(slots=True)
class Element:
    tag: Lexeme
    # The JSON that goes before its value, such as a comma and the key.
    lead: str
    types: frozenset[str]
    # For what is inside it.
    schema: Parameters | None
    # The bracket that it owes, once it has sent the opening one.
    closer: str = ""
    keys: set[str] = field(default_factory=set)
    size: int = 0
    # While it may be an object or a list: each key in it, with the JSON of its value.
    held: list[tuple[str, list[str]]] | None = None

    @property
    def key(self) -> Lexeme:
        return self.tag.captures["key"]


class ElementTree:
    """The open elements of one argument. Each method returns the JSON that can now be sent."""

    def __init__(self, argument: Element, item: str) -> None:
        self.open = [argument]
        self._item = item
        # Those of them that are held.
        self._holders: list[list[tuple[str, list[str]]]] = []

    @property
    def holds(self) -> bool:
        return bool(self._holders)

    @property
    def suffix(self) -> str:
        """The brackets that would close what has been sent."""
        sent = takewhile(lambda element: element.held is None, self.open)
        return "".join(element.closer for element in sent)[::-1]

    def enter(self, tag: Lexeme) -> str:
        """Open an element inside the innermost one."""
        parent, key = self.open[-1], tag.captures["key"].text
        opening = "" if parent.size else self._start(parent, key)
        lead, is_entry = ", " * bool(parent.size), parent.closer == "]"
        if parent.held is not None:
            lead, is_entry = "", key == self._item and "array" in parent.types
            parent.held.append((key, []))
        elif not is_entry:
            lead += f"{encode_basestring(key)}: "
        place, schema = parent.size if is_entry else key, parent.schema
        types = schema.allowed_types(place) if schema else frozenset()
        self.open.append(Element(tag, lead, types, schema and schema.inside(place)))
        parent.size += 1
        parent.keys.add(key)
        return opening

    def repeats(self, key: str) -> bool:
        """Whether the innermost element is an object that already has the key."""
        parent = self.open[-1]
        is_entry = parent.closer == "]" or (parent.held is not None and key == self._item)
        return key in parent.keys and not is_entry

    def leave(self, value: str = "") -> str:
        """Close the innermost element. `value` is the rest of its JSON, if it is a raw value."""
        element = self.open.pop()
        if element.held is None:
            return self._send(value + element.closer)
        members = [(key, "".join(parts)) for key, parts in self._holders.pop()]
        if element.keys == {self._item}:
            return self._send(f"{element.lead}[{', '.join(json for _, json in members)}]")
        pairs = (f"{encode_basestring(key)}: {json}" for key, json in members)
        return self._send(f"{element.lead}{{{', '.join(pairs)}}}")

    def _start(self, element: Element, first_key: str) -> str:
        kinds = element.types & _CONTAINERS or _CONTAINERS
        if kinds == _CONTAINERS and first_key == self._item:
            element.held = []
            self._holders.append(element.held)
            return ""
        opener, element.closer = ("{", "}") if "object" in kinds else ("[", "]")
        return self._send(element.lead + opener)

    def _send(self, json: str) -> str:
        if not self._holders:
            return json
        _, parts = self._holders[-1][-1]
        parts.append(json)
        return ""
