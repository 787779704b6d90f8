"""Write to a terminal or a pipe without letting the user's text act as control codes."""

import codecs
import json
import sys
from collections.abc import Iterable

from playground.model.printable import escape_controls


def visible(text: str) -> str:
    """`text` on one line, with every unprintable character as its Python escape."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def tell(label: str, sentence: str) -> None:
    """Print one line on standard error."""
    print(f"chunkscope: {label}: {visible(sentence)}", file=sys.stderr)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell("note", note)


def print_json(value: object, *, compact: bool = False) -> None:
    print(json_text(value, compact=compact))


def json_text(value: object, *, compact: bool = False) -> str:
    """JSON that reads back as `value`, whatever the console's encoding."""
    text = json.dumps(
        value,
        ensure_ascii=codecs.lookup(sys.stdout.encoding or "ascii").name != "utf-8",
        indent=None if compact else 2,
        separators=(",", ":") if compact else None,
    )
    if text.isascii() and "\x7f" not in text:
        return text
    return escape_controls(text)
