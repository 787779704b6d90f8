import json
from itertools import islice

import pytest

from parsers import format_names
from parsers.inspection import get_format
from playground.analysis.audit.generating import generate
from playground.analysis.audit.shrinking import simpler_cases
from playground.analysis.audit.traits import traits_of
from playground.analysis.audit.turns import Writer
from playground.model.markup import any_of


def cases(format, count=150, seed=0):
    return list(islice(generate(Writer(get_format(format)), seed), count))


def test_a_seed_decides_the_cases_and_a_short_audit_begins_a_long_one():
    assert cases("hermes", 20) == cases("hermes", 200)[:20] != cases("hermes", 20, seed=1)
    assert len({case.key for case in cases("hermes", 200)}) == 200


def test_the_usual_cases_have_each_awkward_thing():
    format = get_format("hermes")
    found = set().union(*(traits_of(case.turn, format) for case in cases("hermes")))
    assert found >= {
        "a negative number",
        "an exponent",
        "a backslash in a string",
        "a character outside ASCII in a string",
        "a nested object",
        "an empty string",
        "a marker in a string",
        "several calls",
        "no arguments",
        "text before a call",
        "text after a call",
        "reasoning",
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_python_call_is_python(seed):
    for case in cases("pythonic", 50, seed):
        if case.turn.calls and not (case.turn.before or case.turn.after):
            assert compile(case.text, "call", "eval")


def test_no_cut_falls_inside_a_marker_even_while_shrinking(toy, audit):
    engine = toy("a", lambda text, _: text.replace("Brest", "Crest"))
    assert audit("--engine", "a")[0] == 1
    assert len(engine.recordings) > 20
    for recording in engine.recordings:
        for marker in any_of(recording.format.tokens).finditer(recording.text):
            assert not any(marker.start() < cut < marker.end() for cut in recording.cuts)


def test_shrinking_ends_even_if_every_step_is_taken():
    writer = Writer(get_format("hermes"))
    for case in cases("hermes", 50)[::7]:
        path = [case]
        while case := next(simpler_cases(case, writer), None):
            assert case not in path
            path.append(case)


@pytest.mark.slow
def test_the_built_in_engine_passes_in_every_format(run):
    """`make scoreboard` runs all the cases."""
    status, out, _ = run("audit", "--cases", 10, "--seed", 1, "--json")
    passed = {each["format"]: each["passed"] for each in json.loads(out)["formats"]}
    assert (status, passed) == (0, dict.fromkeys(format_names(), 10))
