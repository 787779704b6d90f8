"""Arguments and schemas on which the findings once never ended, or were wrong."""

import json

import pytest

from playground.analysis import schemas
from playground.analysis.patterns import compile_pattern
from playground.analysis.schemas import SchemaChecker
from playground.model.json_values import is_json_object, maybe_parting


def verdict(value, schema):
    """The violation, and why the call went unchecked."""
    parameters = {"properties": {"a": schema}}
    checker = SchemaChecker([{"function": {"name": "f", "parameters": parameters}}])
    return checker.maybe_violation("f", json.dumps({"a": value})), checker.unchecked.get("f")


def test_numbers_of_any_size_are_json_and_are_compared_exactly():
    digits = "1" * 1_000_000
    assert is_json_object(f'{{"a": 1e{digits}}}')
    assert maybe_parting(f'{{"a": {digits}, "b": 1}}', f'{{"b": 1, "a": {digits}}}') is None
    assert maybe_parting('{"a": 1}', '{"a": 1.0}') == (7, 7)


@pytest.mark.parametrize(
    ("items", "unique"),
    [
        ([{"n": n} for n in range(20_000)], True),
        ([1, True, "1", [1], [True], 1.5], True),
        ([{"a": 1, "b": [2]}, {"b": [2.0], "a": 1}], False),
    ],
    ids=["many", "alike", "equal"],
)
def test_unique_items(items, unique):
    violation, unchecked = verdict(items, {"uniqueItems": True})
    assert (violation is None, unchecked) == (unique, None)


@pytest.mark.parametrize(
    ("keyword", "make"),
    [("unevaluatedItems", list), ("unevaluatedProperties", dict.fromkeys)],
)
def test_a_quadratic_keyword_is_checked_only_on_few_members(keyword, make):
    assert "not allowed" in verdict(make(range(2)), {keyword: False})[0]
    assert "more than 2,000 members" in verdict(make(range(2001)), {keyword: False})[1]


def test_a_subschema_that_names_its_draft_is_still_stopped(monkeypatch):
    monkeypatch.setattr(schemas, "SECONDS", 0.05)
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "pattern": "^(a|aa)+$"}
    violation, unchecked = verdict("a" * 200 + "?", schema)
    assert violation is None
    assert unchecked == "it takes too long"


def test_a_key_that_is_called_schema_is_still_checked():
    assert "'string'" in verdict({"$schema": 1}, {"properties": {"$schema": {"type": "string"}}})[0]


@pytest.mark.parametrize(
    "pattern",
    ["a{999999999}", "(?:a{9999}){9999}", "(" * 40 + "a" + ")+" * 40, "(?x)a{ 999999999}"],
)
def test_a_pattern_that_would_fill_the_memory_is_not_compiled(pattern):
    assert verdict("a", {"pattern": pattern}) == (None, "a pattern is too large or complex")


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", "01234567" + "-89ab" * 4 + "cdef0123"),
        (r"^([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}$", "1:2:3:4:5:6:7:8"),
        (r"^(\w+\.)+\w{2,100000}$", "a.b.cd"),
    ],
)
def test_an_honest_pattern_is_compiled(pattern, text):
    assert compile_pattern(pattern)(text, 60)
