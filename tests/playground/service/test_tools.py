"""Every operation reads the same tools, and says what it left out of them."""

import json

import pytest

from playground.learn.translate import translate
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import GrammarRequest
from playground.service.runs import detect_source, parse_source, trace_source

TOOLS = "```python\n[{'name': 'f'}, {'type': 'web_search'}]\n```"
SKIPPED = "Skipped entry 2 of the tools ('web_search'): it has no name."


def test_a_skipped_entry_is_named_everywhere():
    settings = Settings(tools=TOOLS)
    assert SKIPPED in trace_source("[f()]", settings)["notes"]
    assert SKIPPED in trace_source('{"role": "assistant", "content": "a"}', settings)["notes"]
    assert SKIPPED in parse_source("[f()]", settings)[1]
    assert SKIPPED in detect_source("[f()]", settings)[1]
    assert operations.GRAMMAR(GrammarRequest("hermes", TOOLS))["notes"] == [SKIPPED]


@pytest.mark.parametrize(
    ("schema", "value", "kinds"),
    [
        ({"type": "int"}, "1", []),
        ({"type": "int"}, "'a'", ["schema_violation"]),
        ({"type": "ARRAY", "items": {"type": "str"}}, "[1]", ["schema_violation"]),
        ({"type": "STRING", "nullable": True}, "None", []),
        ({"type": "any"}, "1", []),
        ({"type": "colour"}, "1", ["unchecked_schema"]),
    ],
)
def test_the_schema_check_knows_other_spellings_of_types(schema, value, kinds):
    tools = json.dumps([{"name": "f", "inputSchema": {"properties": {"v": schema}}}])
    findings = trace_source(f"[f(v={value})]", Settings("pythonic", tools))["findings"]
    assert [finding["kind"] for finding in findings] == kinds


def test_translate_keeps_a_calls_parameters_and_their_digits():
    (written,) = translate(["pythonic"], calls='[{"name": "f", "parameters": {"n": 1.10}}]')
    assert written["work"]["source"] == "[f(n=1.10)]"


def test_translate_refuses_arguments_under_a_key_that_it_does_not_read():
    with pytest.raises(InputError, match="'params', which is not read"):
        translate(["pythonic"], calls='[{"name": "f", "params": {"n": 1}}]')
