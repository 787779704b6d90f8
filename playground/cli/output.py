"""Write to a terminal or a pipe without letting the user's text act as control codes."""

import codecs
import json
import sys
from collections.abc import Iterable, Iterator, Mapping

from playground.model.printable import escape_controls

_ITEMS_A_PIECE = 2000


def visible(text: str) -> str:
    """`text` on one line, with every unprintable character as its Python escape."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def tell(label: str, sentence: str) -> None:
    """Print one line on standard error."""
    print(f"chunkscope: {label}: {visible(sentence)}", file=sys.stderr)


def print_lines(text: str) -> None:
    """Print a user's text under a heading, indented and with its line breaks."""
    for line in text.split("\n"):
        print(f"  {visible(line)}" if line else "")


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell("note", note)


def print_json(value: object, *, compact: bool = False) -> None:
    print(json_text(value, compact=compact))


def json_pieces(fields: Mapping[str, object]) -> Iterator[str]:
    """Compact JSON, with each list a slice at a time: the encoder takes many times its output."""
    for number, (key, value) in enumerate(fields.items()):
        yield f"{',' if number else '{'}{json_text(key)}:"
        if isinstance(value, list) and value:
            for start in range(0, len(value), _ITEMS_A_PIECE):
                items = json_text(value[start : start + _ITEMS_A_PIECE], compact=True)
                yield f"{',' if start else '['}{items[1:-1]}"
            yield "]"
        else:
            yield json_text(value, compact=True)
    yield "}" if fields else "{}"


def json_text(value: object, *, compact: bool = False) -> str:
    """JSON that reads back as `value`, whatever the console's encoding."""
    text = json.dumps(
        value,
        ensure_ascii=codecs.lookup(sys.stdout.encoding or "ascii").name != "utf-8",
        check_circular=False,
        indent=None if compact else 2,
        separators=(",", ":") if compact else None,
    )
    if text.isascii() and "\x7f" not in text:
        return text
    return escape_controls(text)
