"""Replies as a server spells them, and what a run makes of them."""

import json

from playground.model.settings import Settings
from playground.service.runs import trace_source

DONE = "data: [DONE]\n\n"


def chunk(finish=None, id=None, **choice):
    fields = {"choices": [{"index": 0, **choice, "finish_reason": finish}]}
    return f"data: {json.dumps({'id': id, **fields} if id else fields)}\n\n"


def calls(*entries, **more):
    return chunk(delta={"tool_calls": list(entries)}, **more)


def entry(name=None, arguments="", **fields):
    return {**fields, "function": {"name": name, "arguments": arguments}}


def run(source, **settings):
    return trace_source(source, Settings(**settings))


def kinds(trace):
    return [finding["kind"] for finding in trace["findings"]]


def cause_of(trace, kind):
    (found,) = [finding for finding in trace["findings"] if finding["kind"] == kind]
    return found["cause"]


def sent_calls(trace):
    return [(call["name"], call["arguments"]) for call in trace["message"]["tool_calls"]]
