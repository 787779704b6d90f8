"""The parts of a structural tag, as xgrammar spells them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..schema import Schema

Node = dict[str, Any]
Part = str | Node

BLANKS = " \t\r\n"


class Tag(NamedTuple):
    """Once the model has written `trigger`, it must go on to one of the tags that have it."""

    trigger: str
    begin: str
    content: Node
    end: str


def whitespace() -> Node:
    return regex(r"[ \t\r\n]*")


def regex(pattern: str) -> Node:
    return {"type": "regex", "pattern": pattern}


def json_schema(schema: Schema, style: str | None = None) -> Node:
    return {"type": "json_schema", "json_schema": schema, **({"style": style} if style else {})}


def joined(parts: Iterable[Part]) -> list[Part]:
    """The same parts, with neighbouring texts as one."""
    result: list[Part] = []
    for part in filter(None, parts):
        if result and isinstance(result[-1], str) and isinstance(part, str):
            result[-1] += part
        else:
            result.append(part)
    return result


def sequence(*parts: Part) -> Node:
    elements = [
        {"type": "const_string", "value": part} if isinstance(part, str) else part
        for part in joined(parts)
    ]
    return elements[0] if len(elements) == 1 else {"type": "sequence", "elements": elements}


def either(options: list[Node]) -> Node:
    return options[0] if len(options) == 1 else {"type": "or", "elements": options}


def optional(node: Node) -> Node:
    return {"type": "optional", "content": node}


def separated(item: Node, separator: str, most: int | None = None) -> Node:
    """One or more items."""
    if most == 1:
        return sequence(whitespace(), item, whitespace())
    more = sequence(separator, whitespace() if separator else "", item, whitespace())
    times = {"type": "star"} if most is None else {"type": "repeat", "min": 0, "max": most - 1}
    return sequence(whitespace(), item, whitespace(), {**times, "content": more})


def triggered(tags: list[Tag], **options: bool) -> Node:
    """xgrammar wants exactly one trigger for each tag, so none may start with another."""
    triggers = list(dict.fromkeys(tag.trigger for tag in tags))
    shortest = [t for t in triggers if not any(t != u and t.startswith(u) for u in triggers)]
    return {
        "type": "triggered_tags",
        "triggers": shortest,
        "tags": [{"begin": tag.begin, "content": tag.content, "end": tag.end} for tag in tags],
        **{name: True for name, wanted in options.items() if wanted},
    }
