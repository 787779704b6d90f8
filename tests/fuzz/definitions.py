"""Fuzzes format definitions. Run as `python -m tests.fuzz.definitions`, with libFuzzer's flags.

The promise: a definition is refused with a `ValueError`, or it keeps the parsing rules.
An input is a definition's JSON. Each one also seeds a definition that is made from the language's
table, since few mutations of the text leave it valid.
"""

import random

import atheris

with atheris.instrument_imports(include=["parsers"]):
    from parsers import format_names
    from parsers.definition.placeholders import CLASSES, FILLERS, SLOTS
    from parsers.formats.custom import custom_format
    from parsers.inspection import definition_of, definition_text

from tests.fuzz import seeds
from tests.fuzz.runner import fuzz
from tests.parsers.random_definitions import check_rules, random_definition


def check(data):
    rng = random.Random(data)
    for definition in (seeds.as_text(data), random_definition(rng)):
        try:
            format = custom_format(definition)
        except ValueError:
            continue
        for _ in range(4):
            check_rules(rng, format)


if __name__ == "__main__":
    texts = [definition_text(definition_of(name)) for name in format_names()]
    texts.append('{"version": 2, "extends": "hermes", "rename": {"<think>": "<t>"}}')
    texts.append('{"version": 1, "base": "gemma4", "markers": {"call": "do"}}')
    words = [*(f"{{{name}}}" for name in SLOTS | FILLERS), *(f":{name}" for name in CLASSES)]
    fuzz("definitions", check, [text.encode() for text in texts], words, max_length=4096)
