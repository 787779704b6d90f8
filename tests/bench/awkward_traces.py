"""Traces that are awkward for the findings, at any size."""

import json

from parsers.tools import read_tools
from tests.bench.awkward_outputs import run_of
from tests.playground.analysis.scripted import call, first, scripted

_CALL = '<tool_call>{"name": "f", "arguments": %s}</tool_call>'


def _one_call(arguments, schema=None, sent=None):
    tools = schema and [{"name": "f", "parameters": {"properties": {"a": schema}}}]
    return scripted((_CALL % arguments, first(sent or arguments))) | {"tools": read_tools(tools)}


def _value(value, schema):
    return _one_call(json.dumps({"a": value}), schema)


def _calls(size, delta, text=_CALL % "{}"):
    return scripted(*((text, delta(n)) for n in range(size // len(text))))


def _tools(size):
    tools = [{"name": f"f{n}", "parameters": {"type": "object"}} for n in range(size // 50)]
    return _calls(size, lambda n: first("{}", f"f{n}", n)) | {"tools": read_tools(tools)}


def _doubling(size):
    """Each definition refers twice to the next."""
    levels = size // 200
    chain = {str(n): {"allOf": [{"$ref": f"#/properties/a/{n + 1}"}] * 2} for n in range(levels)}
    return _value(1, {"$ref": "#/properties/a/0", **chain, str(levels): {}})


_BACKTRACKS = {"pattern": "^(a|aa)+$"}

TRACES = {
    "calls": lambda size: _calls(size, lambda n: first("{}", index=n)),
    "calls in one chunk": lambda size: scripted(
        (run_of("a", size), {"tool_calls": [{"index": n} for n in range(size // 12)]})
    ),
    "calls with one id": lambda size: _calls(size, lambda n: call("{}", "f", n, "id")),
    "calls that skip indices": lambda size: _calls(size, lambda n: first("{", index=2 * n)),
    "unfinished calls": lambda size: _calls(size, lambda n: first("{", "g", n), _CALL % "{?"),
    "calls to as many tools": _tools,
    "leaked markers": lambda size: _calls(size, lambda n: {"content": "</think>"}, "</think>"),
    "lost content": lambda size: _calls(size, lambda n: {"content": "abc"}, "abcd"),
    "lone surrogates": lambda size: _calls(size, lambda n: {"content": "\ud83d"}, "\udc00"),
    "digits": lambda size: _one_call('{{"a": {}}}'.format(run_of("1", size)), {"type": "integer"}),
    "digits that differ": lambda size: _one_call(
        '{{"a": {}}}'.format(run_of("1", size)), sent='{{"a": {}2}}'.format(run_of("1", size))
    ),
    "escapes that differ": lambda size: _one_call(
        '{{"a": "{}"}}'.format(run_of("\\\\", size)),
        sent='{{"a": "{}?"}}'.format(run_of("\\\\", size)),
    ),
    "brackets": lambda size: _one_call("{}", sent='{"a": ' + run_of("[", size)),
    "unique items": lambda size: _value([{"n": n} for n in range(size // 12)], {"uniqueItems": 1}),
    "unevaluated items": lambda size: _value(
        [1] * (size // 3), {"items": True, "unevaluatedItems": False}
    ),
    "unevaluated keys": lambda size: _value(
        dict.fromkeys(range(size // 12), 1),
        {"additionalProperties": True, "unevaluatedProperties": False},
    ),
    "items that all fail": lambda size: _value([1] * (size // 3), {"items": {"type": "string"}}),
    "branches that all fail": lambda size: _value(
        run_of("a", size), {"anyOf": [False] * (size // 8)}
    ),
    "a schema that doubles": _doubling,
    "a pattern that backtracks": lambda size: _value(run_of("a", size) + "?", _BACKTRACKS),
    "a pattern under another draft": lambda size: _value(
        run_of("a", size) + "?",
        {"$schema": "http://json-schema.org/draft-07/schema#", **_BACKTRACKS},
    ),
    "a pattern of nested repeats": lambda size: _value(
        run_of("a", size), {"pattern": "(" * (size // 200) + "a" + ")+" * (size // 200)}
    ),
    "a pattern with large counts": lambda size: _value(
        run_of("a", size), {"pattern": f"(?:a{{{size // 20}}}){{{size // 20}}}"}
    ),
}
