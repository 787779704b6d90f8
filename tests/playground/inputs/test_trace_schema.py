"""The compiled check of a saved trace, against `jsonschema`."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from playground.inputs.forms.saved import check_against_schema, maybe_trace
from playground.model.assets import ASSETS
from playground.model.errors import InputError

SCHEMA = json.loads((ASSETS / "trace.schema.json").read_text("utf-8"))
STORED = sorted((Path(__file__).parents[2] / "frozen").glob("trace-v1-*.json"))
OTHER_VALUES = [None, True, -1, 0.5, "x", [], [1], {}]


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
        check_against_schema(value)
    except InputError:
        return False
    return True


@pytest.mark.slow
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


def stored(**changes):
    return json.loads(STORED[0].read_text("utf-8")) | changes


@pytest.mark.parametrize(
    ("changes", "place"),
    [
        ({"steps": [{"end": 1.0}]}, "$.steps[0].end: it must be integer"),
        ({"steps": [{"end": 0, "moves": [["a", "b", 3]]}]}, "$.steps[0].moves[0][2]: it must be"),
        ({"steps": [{"end": 0, "changed": {"{a}": 1}}]}, "$.steps[0].changed.{a}: it must be"),
        ({"result": stored()["result"] | {"content": 1}}, "$.result.content: it must be"),
        ({"message": None}, "$.message: it must be"),
        ({"version": True}, "$.version: it must be"),
    ],
)
def test_damage_is_named_by_its_path(changes, place):
    with pytest.raises(InputError) as refusal:
        maybe_trace(json.dumps(stored(**changes)))
    assert place in str(refusal.value)


def test_lone_surrogates_and_unknown_keys_are_kept():
    trace = stored(notes=["\ud800"], later={"\udc00": [1.5]})
    trace["steps"][0] |= {"\ud800": 1, "changed": {"\ud800": "\udc00"}}
    trace["steps"][1]["moves"] = [["a", "b", "c", {"a fourth": "item"}]]
    trace["steps"] = trace["steps"][:2]
    trace["findings"] = []
    assert maybe_trace(json.dumps(trace)).trace == trace
