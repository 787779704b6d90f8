"""Damages a format's output in the ways that models and captures do."""

import re
from functools import cache
from itertools import pairwise

from parsers import write
from parsers.detection.signs import tags_of
from parsers.inspection import get_format, spell
from tests.parsers.support import TIDE

CALL = [{"name": TIDE[0], "arguments": TIDE[1]}]


@cache
def clean_call(name):
    """One call and nothing else, after a prompt that left thinking closed."""
    return write(name, tool_calls=CALL, starts_in_reasoning=False)


def markers_in(text, name):
    """Each place where one of the format's tags stands in its first call."""
    format = get_format(name)
    tags = [*tags_of(format), *(part for part in format.spelling.begin[:1] if part.isalpha())]
    pattern = "|".join(map(re.escape, sorted(tags, key=len, reverse=True)))
    return list(re.finditer(pattern, text))


def misspelled(marker):
    letters = [at for at, char in enumerate(marker) if char.isascii() and char.isalpha()]
    at = letters[len(letters) // 2] if letters else 1
    return marker[:at] + marker[at + 1 :]


def damaged(name):
    """Pairs of what was done and the text that it gives."""
    format, text = get_format(name), clean_call(name)
    markers = markers_in(text, name)
    for number, found in enumerate(markers):
        before, marker, after = text[: found.start()], found[0], text[found.end() :]
        yield f"drop {number}", before + after
        yield f"double {number}", before + marker + marker + after
        yield f"misspell {number}", before + misspelled(marker) + after
    for number, (first, second) in enumerate(pairwise(markers)):
        if first[0] != second[0]:
            between = text[first.end() : second.start()]
            swapped = second[0] + between + first[0]
            yield f"swap {number}", text[: first.start()] + swapped + text[second.end() :]
    bare = re.sub("|".join(map(re.escape, format.tokens)), "", text)
    if bare != text:
        yield "strip", f"Checking.{bare}"
        yield "fence", f"Checking.\n```\n{bare}\n```"
        yield "wrong tag", f"<tools>{bare}</tools>"
    if format.thinking and not format.layout.between:
        opener, closer = spell(format.thinking.opener), spell(format.thinking.closer)
        yield "in thinking", f"{opener}\nHm.\n{text}\n{closer}"
        yield "in open thinking", f"{opener}\nHm.\n{text}"
