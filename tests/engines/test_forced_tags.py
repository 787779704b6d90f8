"""The real xgrammar holds a turn to what a request's `tool_choice` or `response_format` asks."""

import pytest

from parsers import write
from parsers.inspection import all_formats, forced_tag

TIDE = {
    "name": "tide",
    "parameters": {
        "type": "object",
        "properties": {"port": {"type": "string"}},
        "required": ["port"],
    },
}
CALL = {"name": "tide", "arguments": {"port": "Brest"}}
ANSWER = {"type": "object", "properties": {"m": {"type": "integer"}}, "required": ["m"]}
FORMATS = [format for format in all_formats() if not format.needs_token_ids]
each_format = pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)


def turn(format, *calls, opened=False, **message):
    return write(format, tool_calls=calls, starts_in_reasoning=opened, **message)


@each_format
def test_a_call_is_forced(accepts, format):
    tag = forced_tag(format, [TIDE], thinking="model")
    assert accepts(tag, turn(format, CALL))
    assert not accepts(tag, turn(format, content="No."))
    assert not accepts(tag, turn(format, {**CALL, "name": "moon"}))
    assert not accepts(tag, "")


@each_format
def test_one_call_or_several(accepts, format):
    one = forced_tag(format, [TIDE], one_call=True, thinking="model")
    assert accepts(one, turn(format, CALL))
    assert not accepts(one, turn(format, CALL, CALL))
    assert accepts(forced_tag(format, [TIDE], thinking="model"), turn(format, CALL, CALL))


@pytest.mark.parametrize("format", [f for f in FORMATS if f.thinking], ids=lambda f: f.name)
@pytest.mark.parametrize("thinking", ["open", "model"])
def test_the_model_may_think_first(accepts, format, thinking):
    options = {"reasoning": "Hm.", "opened": thinking == "open"}
    calls = forced_tag(format, [TIDE], thinking=thinking)
    assert accepts(calls, turn(format, CALL, **options))
    assert not accepts(calls, turn(format, content="No.", **options))
    answer = forced_tag(format, None, answer=ANSWER, thinking=thinking)
    assert accepts(answer, turn(format, content='{"m": 1}', **options))
    assert not accepts(answer, turn(format, content='{"m": "1"}', **options))


def test_markers_with_no_text_are_refused():
    [format] = [format for format in all_formats() if format.needs_token_ids]
    with pytest.raises(ValueError, match="its markers have no text"):
        forced_tag(format, [TIDE])
