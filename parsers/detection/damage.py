"""Markers that were stripped, or spelled with look-alike characters, on their way to the user."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from ..format import Format
from ..machine.patterns import whole_pattern
from ..mentions import is_mention
from ..readers.scalars import excerpt
from .fit import signature
from .markers import Code

# For each character of a marker, what copying, rendering or a model may put in its place.
_BARS = r"(?:\\?[|｜‖∣│¦]){1,2}"
_LOOK_ALIKES = {
    "|": _BARS,
    "｜": _BARS,
    "_": r"(?:\\?[_▁＿])",
    "▁": r"(?:\\?[_▁＿ ])",
    "<": "(?:[<＜‹〈⟨]|&lt;)[\u200b\u2060]?",
    ">": "(?:[>＞›〉⟩]|&gt;)",
    "/": "[/／∕]",
    "[": r"[\[［]",
    "]": r"[\]］]",
    '"': '["“”]',
}


class Damage(NamedTuple):
    sentence: str
    start: int
    end: int


def maybe_residue(
    text: str,
    format: Format,
    tools: list[dict[str, Any]] | None,
    start: int = 0,
    end: int | None = None,
) -> Damage | None:
    """Where a range looks like this format with the special tokens gone, outside any code."""
    names = {tool["function"]["name"] for tool in tools or ()}
    end = len(text) if end is None else end
    for terminal in format.residue:
        code = None
        for found in whole_pattern(terminal).finditer(text, start, end):
            code = code or Code(text, start, end)
            name = found.groupdict().get("name_")
            is_offered = not (names and name) or name in names
            if is_offered and not (code.around(found.start()) or is_mention(text, *found.span())):
                sentence = (
                    f"{excerpt(found[0])} looks like {format.name} with its markers stripped."
                )
                return Damage(sentence, *found.span())
    return None


@lru_cache(maxsize=128)
def call_tokens(format: Format) -> list[str]:
    spelling = format.spelling
    written = "".join(part for part in (*spelling.begin, *spelling.call) if isinstance(part, str))
    return [token for token in format.tokens if token in written]


def repair_look_alikes(text: str, format: Format) -> tuple[str, Damage | None]:
    """The text with the format's markers spelled properly, and the first that was not."""
    damage, repaired = None, text
    for marker, word in _markers(format):
        if word not in text:
            continue
        pattern = _pattern(marker)
        wrong = next((m for m in pattern.finditer(text) if m[0] != marker), None)
        if wrong:
            damage = damage or Damage(_sentence(wrong[0], marker, format), *wrong.span())
            repaired = pattern.sub(marker.replace("\\", r"\\"), repaired)
    return repaired, damage


@lru_cache(maxsize=128)
def _markers(format: Format) -> list[tuple[str, str]]:
    """Each marker, with its longest word: a text without that holds no look-alike of it."""
    markers = [
        m for m in format.literals if m in signature(format) or (m[0] in "<[" and len(m) > 3)
    ]
    words = {
        marker: max(re.findall("[A-Za-z]+", marker), key=len, default="") for marker in markers
    }
    return [(marker, word) for marker, word in words.items() if word]


@lru_cache(maxsize=1024)
def _pattern(marker: str) -> re.Pattern[str]:
    return re.compile("".join(_LOOK_ALIKES.get(char) or re.escape(char) for char in marker))


def _sentence(wrong: str, marker: str, format: Format) -> str:
    odd = [char for char in dict.fromkeys(wrong + marker) if (char in wrong) != (char in marker)]
    points = ", ".join(f"{char} is U+{ord(char):04X}" for char in odd if not char.isalpha())
    return f"{wrong} only looks like {format.name}'s marker {marker}" + (
        f" ({points})." if points else "."
    )
