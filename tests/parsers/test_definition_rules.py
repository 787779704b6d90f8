"""Any definition that is accepted keeps the parsing rules, and any other is refused cleanly."""

import random
from contextlib import suppress

import jsonschema
import pytest
import regex

from parsers import ebnf, format_names, structural_tag
from parsers.inspection import definition_of, definition_schema, diagram, resolve_format
from parsers.machine.patterns import Patterns, Vocabulary
from parsers.terminals import BLANKS, Capture, Choice, End, Offered, Pattern
from tests.parsers.random_definitions import accepted_definition, check_rules, random_output
from tests.parsers.support import TOOLS

SCHEMA = jsonschema.Draft202012Validator(definition_schema())
ODD_VALUES = [None, True, 0, 1.5, "", " ", "x", "{name}", [], [[]], [None], {}, {"x": {}}]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_random_definition_keeps_the_rules(seed):
    rng = random.Random(seed)
    for _ in range(5):
        format = accepted_definition(rng)
        SCHEMA.validate(format.definition)
        assert format.start in diagram(format)["states"]
        for grammar in (structural_tag, ebnf):
            with suppress(ValueError):  # It has a reason for having none.
                grammar(format, TOOLS)
        for _ in range(12):
            check_rules(rng, format)


def with_each_value_replaced(value, rng):
    yield rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: new} for new in with_each_value_replaced(item, rng))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            for new in with_each_value_replaced(item, rng):
                yield [*value[:at], new, *value[at + 1 :]]


@pytest.mark.slow
@pytest.mark.parametrize("name", format_names())
def test_a_damaged_definition_is_refused_or_keeps_the_rules(name):
    rng, refusals = random.Random(name), []
    for damaged in list(with_each_value_replaced(definition_of(name), rng))[1:]:
        try:
            format = resolve_format(damaged)
        except ValueError as error:
            refusals.append(str(error))
        else:
            check_rules(rng, format)
    assert refusals
    assert all(refusal.startswith("In the format's definition, '") for refusal in refusals)


def as_regex(terminal, stops):
    """The terminal for `regex`, written apart from the core's. A lookahead reads its text."""
    return "".join(piece_as_regex(piece, stops) for piece in terminal)


def piece_as_regex(piece, stops):
    match piece:
        case Pattern():
            # Every path is tried, so laziness means nothing here, and `regex` misreports it.
            return f"(?:{piece.source.replace('}?', '}')})"
        case Capture():
            return as_regex(piece.terminal, stops)
        case Choice():
            return f"(?:{'|'.join(as_regex(each, stops) for each in piece.options) or '(?!)'})"
        case Offered():
            return "(?:moon|tide)"
        case End():
            stop = "|".join(map(regex.escape, stops)) or r"[^\s\S]"
            return rf"(?:{BLANKS.source}(?:{stop})){{0,4}}{BLANKS.source}[^\s\S]"
    return regex.escape(piece)


@pytest.mark.parametrize("source", [*format_names(), *range(20)])
def test_the_hold_back_agrees_with_partial_matching(source):
    rng = random.Random(source)
    format = resolve_format(source) if isinstance(source, str) else accepted_definition(rng)
    vocabulary = Vocabulary(format.stops, format.headers, ("moon", "tide"))
    terminals = tuple({edge.terminal: None for state in format.states for edge in state.edges})
    ours = Patterns(terminals, vocabulary, "_")
    # Failing at the end makes it try every path, so it reports any that runs out of text.
    theirs = [regex.compile(as_regex(each, format.stops) + "(*FAIL)") for each in terminals]
    waits = 0
    for _ in range(6):
        text = random_output(rng, format)
        starts = [n for n in range(len(text)) if text.startswith(format.literals, n)] or [0]
        for start in rng.choices(starts, k=30):
            if held := text[start : start + rng.choice([1, 2, 3, 5, 8, 13, 21, 40])]:
                expected = [bool(each.match(held, partial=True)) for each in theirs]
                assert [flag is not None for flag in ours.awaited(held, 0)] == expected, held
                waits += any(expected)
    assert waits
