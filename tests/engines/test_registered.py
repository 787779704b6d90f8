"""Each tool parser that an engine registers has a format. A release that adds one fails here."""

import pytest

from parsers.formats import all_formats
from playground.engines import registry

# These are no formats: they read the description that comes with a checkpoint.
SELF_DESCRIBING = {"vllm": "hf", "sglang": "response_template"}

every_engine = pytest.mark.parametrize("engine", SELF_DESCRIBING)


@every_engine
def test_the_formats_name_exactly_the_registered_tool_parsers(engine):
    named = {name for format in all_formats() for name in format.parsers_in(engine).tool_parsers}
    assert named | {SELF_DESCRIBING[engine]} == set(registry.get(engine).status()["tool_parsers"])


@every_engine
def test_each_formats_reasoning_parser_is_registered(engine):
    named = {format.parsers_in(engine).reasoning_parser for format in all_formats()} - {None}
    assert named <= set(registry.get(engine).status()["reasoning_parsers"])
