"""The inside of a call, as a parser logs it once it has taken off the outer markers."""

import re

from parsers.inspection import get_format, maybe_best_detection, spell_turn
from playground.inputs.reports.markers import marker

# Go prints a struct's fields with their names.
_IN_A_STRUCT = re.compile(r"(?s)\[?\{\w+:(\s*+<.*)\}\]?")
_LONGEST_SAMPLE = 5_000


def maybe_whole_call(logged: str) -> str | None:
    """A model that forgets the opener still writes the closer, so both must be missing."""
    inner = (found[1] if (found := _IN_A_STRUCT.fullmatch(logged)) else logged).strip()
    first = marker().match(inner)
    if not (first and (best := maybe_best_detection(inner[:_LONGEST_SAMPLE]))):
        return None
    sample = spell_turn(get_format(best.format), "", [{"name": "f", "arguments": {}}])
    opener, begins, rest = sample.partition(first[0])
    ends = [each for each in marker().finditer(rest) if inner.endswith(each[0])]
    closer = rest[ends[-1].end() :] if begins and ends else ""
    return opener + inner + closer if marker().match(opener) and closer.strip() else None
