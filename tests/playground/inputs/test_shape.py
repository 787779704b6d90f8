"""The quick check of a trace's shape, against `jsonschema`."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from playground.inputs.forms.shape import ShapeError, checker
from playground.model.assets import ASSETS

SCHEMA = json.loads((ASSETS / "trace.schema.json").read_text("utf-8"))
STORED = sorted((Path(__file__).parents[2] / "frozen").glob("trace-v1-*.json"))
OTHER_VALUES = [None, True, -1, 0.5, "x", [], [1], {}]
check = checker(SCHEMA)


def one_place_of_each_kind(holder, path=(), seen=None):
    seen = set() if seen is None else seen
    in_list = isinstance(holder, list)
    for key, value in list(enumerate(holder) if in_list else holder.items()):
        # The first three items of a list can differ in kind, except in the list of steps.
        kind = (*path, key if not in_list or (key < 3 and path[-1] != "steps") else 0)
        if kind not in seen:
            seen.add(kind)
            yield holder, key
        if isinstance(value, dict | list):
            yield from one_place_of_each_kind(value, kind, seen)


def fits(value):
    try:
        check(value)
    except ShapeError:
        return False
    return True


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_it_agrees_with_jsonschema_on_each_kind_of_damage(path):
    trace, reference = json.loads(path.read_text("utf-8")), Draft202012Validator(SCHEMA)
    if "diagram" in trace:
        del trace["diagram"]["edges"][1:]
    verdicts = set()
    for holder, key in one_place_of_each_kind(trace):
        kept = holder[key]
        for holder[key] in OTHER_VALUES:
            verdicts.add(verdict := fits(trace))
            assert verdict == reference.is_valid(trace), (key, holder[key])
        if isinstance(holder, dict):
            del holder[key]
            assert fits(trace) == reference.is_valid(trace), key
        holder[key] = kept
    assert (fits(trace), verdicts) == (True, {True, False})


def test_a_keyword_that_it_does_not_know_is_not_passed_over():
    with pytest.raises(NotImplementedError, match="maxItems"):
        checker({"type": "array", "maxItems": 1})
