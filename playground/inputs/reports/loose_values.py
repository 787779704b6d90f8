"""JSON as reporters show it: shortened, commented, escaped, or as Python or JavaScript."""

import json
import re
from contextlib import suppress

from parsers.inspection import load_loosely
from playground.inputs.forms.python_source import LONGEST_SOURCE
from playground.inputs.reports.extents import value_end

_STRING = r"""("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)"""
_LEFT_OUT_VALUE = re.compile(rf"{_STRING}|(?<=: )(?:\.\.\.|…)")
_LEFT_OUT_ITEMS = re.compile(rf"{_STRING}|(?:\.\.\.|…)\s*+,?|(?:<-|←).*")
_BARE_KEY = re.compile(rf"{_STRING}|\b(\w++)(?=: )")


def maybe_value_at(text: str, start: int) -> object:
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder(strict=False).raw_decode(text, start)[0]
    rest = text[start : start + LONGEST_SOURCE]
    rest = rest.replace('\\"', '"') if '\\"' in rest[:6] else rest
    spelled = rest[: value_end(rest, 0)]
    whole = _LEFT_OUT_VALUE.sub(lambda found: found[1] or "null", spelled)
    whole = _LEFT_OUT_ITEMS.sub(lambda found: found[1] or "", whole)
    quoted = _BARE_KEY.sub(lambda key: key[1] or f'"{key[2]}"', whole)
    for attempt in dict.fromkeys([whole, quoted]):
        with suppress(ValueError, RecursionError):
            return load_loosely(attempt, "the value")
    return None
