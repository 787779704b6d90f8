"""Traces of an imaginary engine, written out delta by delta."""

from playground.analysis.findings import add_findings
from playground.engines import registry
from playground.model.messages import assemble
from playground.model.recording import Recording
from playground.model.settings import Settings
from playground.model.trace import format_of
from playground.service.runs import trace_source


def call(arguments, name=None, index=0, id=None):
    function = {"arguments": arguments} | ({"name": name} if name else {})
    return {"tool_calls": [{"index": index, "function": function} | ({"id": id} if id else {})]}


def first(arguments, name="f", index=0):
    return call(arguments, name, index, f"id{index}")


def with_findings(trace):
    add_findings(trace, Recording.behind(trace, format_of(trace)), registry.maybe_engine_of(trace))
    return trace


def scripted(*steps, ends="tool_calls", whole=None, **settings):
    """Each step is a chunk and its delta. `whole` defaults to what was streamed."""
    text = "".join(chunk for chunk, _ in steps)
    trace = trace_source(text, Settings(**{"format": "hermes", "raw": True, **settings}))
    trace["steps"], end = [], 0
    for chunk, delta in (*steps, ("", None)):
        end += len(chunk)
        trace["steps"].append({"end": end} | ({"delta": delta} if delta else {}))
    parsers = {"tool_parser": trace["format"], "reasoning_parser": "qwen3"}
    trace["engine"] = {"name": "vllm", "version": "0", **parsers}
    trace["message"] = assemble(filter(None, (delta for _, delta in steps)), ends)
    trace["result"] = {**trace["message"], **(whole or {})}
    trace["findings"] = []
    del trace["spans"]
    return trace
