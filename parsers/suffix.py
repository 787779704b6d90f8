"""A suffix that each checkpoint of a model may put on the names of its tokens."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# Those seen so far are a word or a short hash.
_WORD = r"[A-Za-z0-9_.-]{1,64}+"
_NAME = re.compile(r"(?s).*\w|.*").match


class Suffix(NamedTuple):
    """It stands after a token's last letter or digit: `<call>` becomes `<call:v2>`."""

    separator: str
    # The one in the format's own markers, without the separator.
    written: str = ""
    # Each token, as what stands before the suffix and what stands after it.
    tokens: tuple[tuple[str, str], ...] = ()

    def on(self, bare_tokens: tuple[str, ...]) -> "Suffix":
        names = (_NAME(token)[0] for token in bare_tokens)  # type: ignore[index]
        pairs = zip(names, bare_tokens, strict=True)
        return self._replace(tokens=tuple((name, token[len(name) :]) for name, token in pairs))

    @property
    def spellings(self) -> dict[str, str]:
        """Each bare token, as it is written."""
        suffix = self.written and self.separator + self.written
        return {head + tail: head + suffix + tail for head, tail in self.tokens}

    @property
    def pattern(self) -> str:
        """A regular expression for any suffix, or none. It matches a text in only one way."""
        return f"(?:{re.escape(self.separator)}{_WORD})?+"

    def places_in(self, marker: str) -> Iterator[tuple[int, int]]:
        """The range of each suffix in one of the format's own markers. It may be empty."""
        return (match.span(match.lastindex or 0) for match in _finder(self).finditer(marker))

    def usual_in(self, text: str) -> str:
        """The one that most of the text's tokens have. With no tokens, it is the written one."""
        found = Counter(match[match.lastindex or 0] for match in _finder(self).finditer(text))
        return found.most_common(1)[0][0][len(self.separator) :] if found else self.written

    def removed_from(self, text: str) -> str:
        def bare(match: re.Match[str]) -> str:
            start, end = match.span(match.lastindex or 0)
            return text[match.start() : start] + text[end : match.end()]

        return _finder(self).sub(bare, text)


@lru_cache(maxsize=32)
def _finder(suffix: Suffix) -> re.Pattern[str]:
    """Finds a token. The last group of a match is its suffix, with the separator."""
    longest_first = sorted(suffix.tokens, key=lambda token: -len("".join(token)))
    options = (f"{re.escape(a)}({suffix.pattern}){re.escape(b)}" for a, b in longest_first)
    return re.compile("|".join(options) or "(?!)")
