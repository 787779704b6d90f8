"""Markers that were stripped, or spelled with look-alike characters, on their way to the user."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from ..format import Format
from ..machine.patterns import whole_pattern
from ..mentions import is_mention
from ..readers.scalars import excerpt
from .markers import Code
from .signs import signature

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
_WORDS = re.compile("[A-Za-z]+").findall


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


class LookAlikes:
    """Finds misspelled markers in one text. Formats share markers, and each is sought only once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._wrong: dict[str, re.Match[str] | None] = {}
        self._has: dict[str, bool] = {}

    def repair(self, format: Format) -> tuple[str, Damage | None]:
        """The text with the format's markers spelled properly, and the first that was not."""
        damage, repaired = None, self._text
        for marker in _markers(format):
            if marker not in self._wrong:
                self._wrong[marker] = self._maybe_wrong(marker)
            if wrong := self._wrong[marker]:
                damage = damage or Damage(_sentence(wrong[0], marker, format), *wrong.span())
                repaired = _pattern(marker).sub(marker.replace("\\", r"\\"), repaired)
        return repaired, damage

    def _maybe_wrong(self, marker: str) -> re.Match[str] | None:
        for part in _needed(marker):
            if part not in self._has:
                self._has[part] = part in self._text or self._has_look_alike(part)
            if not self._has[part]:
                return None
        return next((m for m in _pattern(marker).finditer(self._text) if m[0] != marker), None)

    def _has_look_alike(self, part: str) -> bool:
        return part in _LOOK_ALIKES and _pattern(part).search(self._text) is not None


@lru_cache(maxsize=128)
def _markers(format: Format) -> list[str]:
    return [
        marker
        for marker in format.literals
        if (marker in signature(format) or (marker[0] in "<[" and len(marker) > 3))
        and _WORDS(marker)
    ]


@lru_cache(maxsize=1024)
def _needed(marker: str) -> list[str]:
    """What any look-alike of it holds, which is far cheaper to look for."""
    signs = [char for char in marker if char in "<[]|｜"]
    return list(dict.fromkeys([*signs, *sorted(_WORDS(marker), key=len, reverse=True)]))


@lru_cache(maxsize=1024)
def _pattern(marker: str) -> re.Pattern[str]:
    return re.compile("".join(_LOOK_ALIKES.get(char) or re.escape(char) for char in marker))


def _sentence(wrong: str, marker: str, format: Format) -> str:
    odd = [char for char in dict.fromkeys(wrong + marker) if (char in wrong) != (char in marker)]
    points = ", ".join(f"{char} is U+{ord(char):04X}" for char in odd if not char.isalpha())
    return f"{wrong} only looks like {format.name}'s marker {marker}" + (
        f" ({points})." if points else "."
    )
