"""Schemas that are large, circular, or not quite JSON."""

import pytest

from parsers.schema import Parameters, resolve
from parsers.tools import read_tools


def test_every_key_on_a_long_circle_of_references_has_all_its_types():
    count = 20_000
    links = [{"$ref": f"#/links/{(n + 1) % count}"} for n in range(count)]
    links[5]["type"], links[-5]["nullable"] = "integer", True
    parameters = Parameters({"links": links, "properties": dict(enumerate(links))})
    assert {parameters.allowed_types(key) for key in range(count)} == {
        frozenset({"integer", "null"})
    }


def test_what_one_key_adds_to_a_shared_schema_stays_its_own():
    shared = {"$ref": "#/shared"}
    properties = {"a": {"anyOf": [shared, {"type": "array"}]}, "b": shared, "c": {"nullable": True}}
    parameters = Parameters({"shared": {"type": "integer"}, "properties": properties})
    assert [parameters.allowed_types(key) for key in "abcd"] == [
        {"integer", "array"},
        {"integer"},
        set(),
        set(),
    ]
    assert [parameters.declares(key) for key in "cd"] == [True, False]


@pytest.mark.parametrize("step", ["2", "-1", "01", "", "١", "9" * 5000], ids=lambda s: ascii(s[:2]))
def test_a_reference_into_a_list_needs_a_plain_index(step):
    root = {"list": ["a", "b"]}
    assert (resolve("#/list/1", root), resolve(f"#/list/{step}", root)) == ("b", None)


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999", "9" * 5000], ids=lambda n: n[:9])
def test_a_number_that_cannot_be_written_back_is_refused(number):
    with pytest.raises(ValueError, match="NaN, Infinity or too large a number"):
        read_tools(f'[{{"name": "f", "parameters": {{"maximum": {number}}}}}]')


def test_nesting_is_limited_beside_the_parameters_too():
    with pytest.raises(ValueError, match="deeper than 256"):
        read_tools('[{"name": "f", "description": %s}]' % ("[" * 300 + "]" * 300))
