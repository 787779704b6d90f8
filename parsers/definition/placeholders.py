"""What may stand in braces inside a marker: slots, named character classes and blanks.

These are the only patterns that a definition can use. Each has a bounded length and no lookbehind,
which is what keeps a parse linear and independent of chunking.
"""

from typing import NamedTuple

from ..terminals import (
    BLANKS,
    MAX_BLANKS,
    MAX_NAME,
    NAME_CHARACTER,
    ONE_NEWLINE,
    ONE_SPACE,
    SPACES,
    Pattern,
)


class CharacterClass(NamedTuple):
    """A run of text. `characters` matches each one that it can hold."""

    description: str
    characters: str
    longest: int = MAX_NAME
    # How it is matched, where that is not as the longest run of those characters.
    pattern: Pattern | None = None
    # (as written, meaning) pairs, undone in this order.
    escapes: tuple[tuple[str, str], ...] = ()

    def matcher(self, label: str) -> Pattern:
        pattern = self.pattern or Pattern(f"{self.characters}{{1,{self.longest}}}")
        return Pattern(pattern.source, pattern.label or label, pattern.written)


def _shortest(description: str, characters: str) -> CharacterClass:
    return CharacterClass(
        description, characters, pattern=Pattern(f"{characters}{{1,{MAX_NAME}}}?")
    )


CLASSES = {
    "tool_name": CharacterClass("letters, digits and `_ . : / @ -`", NAME_CHARACTER),
    "shortest_tool_name": _shortest("the same, but as few as will do", NAME_CHARACTER),
    "word": CharacterClass("letters, digits and `_ . -`", r"[\w.-]", 64),
    "identifier": CharacterClass(
        "a letter or `_`, then letters, digits, `_` and `-`",
        r"[\w-]",
        64,
        Pattern(r"[a-zA-Z_][\w-]{0,63}"),
    ),
    "digits": CharacterClass("`0` to `9`", "[0-9]", 9, Pattern("[0-9]{1,9}", "N")),
    "boolean": CharacterClass("`true` or `false`", "[tf]", 5, Pattern("true|false", "BOOL")),
    "tag_word": CharacterClass("anything but `<`, `>` and blanks", r"[^<>\s]"),
    "tag_text": CharacterClass("anything but `<`, `>` and a newline", r"[^<>\n]"),
    "tag_name": CharacterClass(
        "the same as `tag_text`, with no `/` first",
        r"[^<>\n]",
        pattern=Pattern(rf"[^<>\n/][^<>\n]{{0,{MAX_NAME - 1}}}"),
    ),
    "attribute_word": CharacterClass("the same as `tag_word`, with no quotes", r"""[^"'<>\s]"""),
    "attribute_text": CharacterClass("the same as `tag_text`, with no quotes", r"""[^"'<>\n]"""),
    "element_text": _shortest("anything but `<` and a newline, as few as will do", r"[^<\n]"),
    "quoted_text": CharacterClass('anything but `"` and a newline', r'[^"\n]'),
    "quoted_tag_text": CharacterClass('anything but `"`, `<`, `>` and a newline', r'[^"<>\n]'),
    "escaped_text": CharacterClass(
        "the same as `quoted_text`, with `&quot;` and `&amp;` decoded",
        r'[^"\n]',
        escapes=(("&quot;", '"'), ("&amp;", "&")),
    ),
}

# A call's id and the indices of its results: 0:[0,2],1:[0]
_SOURCES = Pattern(r"(?:\w{1,64}: ?\[[0-9, ]{0,512}\],? ?){0,64}")

# Each slot, with the class that it has unless another is named.
SLOTS = {
    "name": CLASSES["tool_name"],
    "id": CLASSES["tool_name"],
    "index": CLASSES["digits"],
    "number": CLASSES["digits"],
    "key": CLASSES["tag_text"],
    "type": CLASSES["word"],
    "sources": CharacterClass("sources, as in `0:[0,2],1:[0]`", r"[\w:\[\], ]", 256, _SOURCES),
    "start": CharacterClass("the start of the output", "(?!)", 0, Pattern("^")),
}
# These take no other class.
FIXED_SLOTS = ("sources", "start")

# These capture nothing, and may match no text at all.
FILLERS = {
    "spaces": CharacterClass("any spaces and tabs", r"[ \t]", MAX_BLANKS, SPACES),
    "blanks": CharacterClass("any spaces, tabs and line ends", r"[ \t\r\n]", MAX_BLANKS, BLANKS),
    "newline": CharacterClass("a newline, or none", r"\n", 1, ONE_NEWLINE),
    "space": CharacterClass("a space, or none; a space is written", " ", 1, ONE_SPACE),
    "attributes": CharacterClass(
        "a blank and the rest of a tag up to its `>`, or nothing",
        r"[ \t\n]",
        MAX_NAME,
        Pattern(rf"(?:[ \t\n][^<>]{{0,{MAX_NAME - 1}}})?"),
    ),
    "quote": CharacterClass(
        'either quote, or none; `"` is written', "[\"']", 1, Pattern("[\"']?", '"', written='"')
    ),
}
