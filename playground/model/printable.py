"""A user's text, made unable to act on a terminal, an editor or a file system."""

import re

# What a terminal obeys or UTF-8 cannot hold: the controls but for tab and line feed, line
# separators, changes of writing direction, and lone surrogates.
_ACTIVE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_LONGEST_WORD = 64


def escape_controls(text: str) -> str:
    """The escapes are JSON's, so JSON text keeps its value."""
    return re.sub(_ACTIVE, lambda match: f"\\u{ord(match[0]):04x}", text)


def plain_word(text: str) -> str:
    """For a heading or a file name, where nothing can be quoted. Real names stay as they are."""
    parts = re.findall(r"[A-Za-z0-9]+(?:(?<!www)[.+-][A-Za-z0-9]+)*", text[:_LONGEST_WORD], re.I)
    return "_".join(parts)
