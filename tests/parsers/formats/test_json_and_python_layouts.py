"""The keys of the JSON and Python syntaxes that only users' definitions use."""

import pytest

from parsers import write
from tests.parsers.support import MOON, TIDE, TOOLS, expect

A = '{"name": "tide", "arguments": {"port": "Brest", "days": 2}}'
B = '{"name": "moon", "arguments": {}}'
PYTHON = '[tide(port="Brest", days=2), moon()]'
CALL = {"open": "<c>", "close": "</c>"}
ALL = {"open": "<all>", "close": "</all>"}
NESTED = {"syntax": "json_in_tags", "call": CALL, "keys": {"nested_under": "fn", "id": ["id"]}}

LAYOUTS = [
    ({"syntax": "json_in_tags", "call": CALL, "wrapper": ALL}, f"<all><c>{A}</c><c>{B}</c></all>"),
    ({"syntax": "json_in_tags", "call": CALL, "separator": ","}, f"<c>{A}</c>,<c>{B}</c>"),
    (NESTED, f'<c>{{"fn": {A}}}</c><c>{{"fn": {B}}}</c>'),
    ({"syntax": "array_in_tags", "wrapper": ALL}, f"<all>[{A}, {B}]</all>"),
    ({"syntax": "array_in_tags", "wrapper": ALL, "no_brackets": True}, f"<all>{A}{B}</all>"),
    ({"syntax": "array_after_marker", "markers": ["<m>"]}, f"<m>[{A}, {B}]"),
    ({"syntax": "json_after_marker", "marker": "<m>"}, f"<m> {A}<m> {B}"),
    (
        {"syntax": "array_or_header", "marker": "<m>", "header": "{name}="},
        '<m>tide={"port": "Brest", "days": 2}<m>moon={}',
    ),
    ({"syntax": "bare_json"}, f"{A}; {B}"),
    ({"syntax": "bare_array"}, f"[{A}, {B}]"),
    ({"syntax": "python_in_tags", "wrapper": ALL, "in_list": True}, f"<all>{PYTHON}</all>"),
]


def defined(calls):
    return {"version": 2, "calls": calls}


@pytest.mark.parametrize(("calls", "text"), [*LAYOUTS, ({"syntax": "python_in_prose"}, PYTHON)])
def test_a_layout_is_written_and_read(calls, text):
    given = [{"name": name, "arguments": arguments} for name, arguments in (TIDE, MOON)]
    assert write(defined(calls), content="Hi.", tool_calls=given) == "Hi." + text
    expect("Hi." + text, defined(calls), TIDE, MOON, content="Hi.", tools=TOOLS)


@pytest.mark.parametrize(("calls", "text"), LAYOUTS)
def test_framing_drops_the_newlines_around_calls(calls, text):
    format = defined(calls | {"framing": "newlines"})
    expect(f"Hi.\n\n{text}\n", format, TIDE, MOON, content="Hi.", every_split=False)


@pytest.mark.parametrize("syntax", ["bare_json", "bare_array"])
def test_json_that_names_no_tool_stays_content_where_no_marker_is_needed(syntax):
    text = 'See [1],\n{"depth": 4} and [{"depth": 5}].'
    expect(text, defined({"syntax": syntax, "framing": "newlines"}), content=text)


def test_an_id_may_stand_beside_the_inner_object():
    text = f'<c>{{"id": "k7", "type": "function", "fn": {A}}}</c>'
    assert expect(text, defined(NESTED), TIDE).tool_calls[0].id == "k7"


def test_a_call_outside_its_wrapper_is_kept_and_reported():
    expect(f"<c>{A}</c>", defined(LAYOUTS[0][0]), TIDE, kinds=["missing_opener"])
