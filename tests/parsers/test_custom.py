"""Version 1 definitions, which rename a built-in format's markers."""

import json

import pytest

from parsers import format_names, parse, write
from parsers.formats import get_format
from tests.parsers.support import MOON, TIDE, TOOLS, expect

MESSAGE = {
    "content": "Checking.",
    "tool_calls": [{"name": n, "arguments": a} for n, a in (TIDE, MOON)],
}


def defined(base="hermes", **rest):
    return {"version": 1, "base": base, **rest}


@pytest.mark.parametrize("name", format_names())
@pytest.mark.slow
def test_any_formats_markers_can_all_be_renamed(name):
    old = [marker for marker in get_format(name).markers if marker.startswith(("<", "["))]
    format = defined(name, markers={marker: f"«{n}(.*)»" for n, marker in enumerate(old)})
    text = write(format, **MESSAGE)
    assert not any(marker in text for marker in old)
    expect(text, format, TIDE, MOON, content="Checking.", tools=TOOLS, every_split=False)


def test_old_markers_become_text_and_two_can_swap():
    markers = {"<tool_call>": "<go>", "<think>": "</think>", "</think>": "<think>"}
    format = json.dumps(defined(markers=markers, starts_in_reasoning=True))
    text = 'a<think><tool_call><go>{"name": "moon"}</tool_call>'
    expect(text, format, MOON, reasoning="a", content="<tool_call>")


def test_a_marker_may_take_a_name_that_its_base_gained_later():
    format = defined("llama3_json", markers={"<|python_tag|>": "<|python_start|>"})
    expect('a<|python_start|>{"name": "moon", "parameters": {}}', format, MOON, content="a")
    format = defined(markers={"<|im_end|>": "<|end_of_text|>"})
    expect("a<|end_of_text|>", format, content="a")


def test_a_token_is_renamed_inside_the_tags_that_hold_it():
    format = defined("deepseek_v4", markers={"｜DSML｜": "｜GCML｜"})
    assert write(format, **MESSAGE) == write("deepseek_v4", **MESSAGE).replace("DSML", "GCML")


@pytest.mark.parametrize(
    ("format", "message"),
    [
        ("{", "Invalid JSON"),
        ({}, "'version' must be 1"),
        (defined(version=3), "'version' must be 1 or 2"),
        (defined(marker={}), "'marker' is not a key. Choose from: version, base, markers"),
        (defined("hermez"), "'base' must name a format.*'hermez'.*Choose from: .*hermes"),
        (defined(markers=[]), "'markers' must map"),
        (defined(markers={"<tool>": "x"}), "'<tool>', which hermes lacks.*<tool_call>"),
        (defined(markers={"<think>": ""}), "must give '<think>' 1 to 128"),
        (defined(markers={"<think>": {"regex": "."}}), "must give '<think>'"),
        (defined(markers={"<think>": "</think>"}), "makes both"),
        (defined(starts_in_reasoning="yes"), "'starts_in_reasoning' must be true, false or null"),
        (defined("pythonic", starts_in_reasoning=True), "no thinking block"),
    ],
)
def test_mistakes_name_the_key_and_the_choices(format, message):
    with pytest.raises(ValueError, match=message):
        parse("", format)
