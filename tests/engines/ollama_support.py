"""A real Ollama of our own, as a user would have it running, with models that recite."""

from contextlib import contextmanager

from parsers.inspection import get_format
from playground.engines import registry
from playground.engines.ollama import models
from playground.engines.servers.pool import POOL
from playground.engines.servers.script import script_for
from playground.model.settings import Settings
from playground.service.runs import trace_source

QUESTION = "When is high tide?"
TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "tide",
            "parameters": {"type": "object", "properties": {"port": {"type": "string"}}},
        },
    }
]
CALL = [
    *("<tool_call>", "\n<function", "=tide>", "\n<parameter", "=port>\n", "Mál", "aga"),
    *("\n</parameter>", "\n</function>", "\n", "</tool_call>"),
]
UNCLOSED = [chunk for chunk in CALL if chunk != "\n</parameter>"]
THOUGHT = ["Ask", " the table.", "</think>", "\n\n", "Looking.", "\n"]
XML_ERROR = "XML syntax error on line 5: element <parameter> closed by </function>"


def run(text, engine="ollama", **settings):
    return trace_source(text, Settings(engine=engine, **settings))


def calls_of(message):
    return [(call["name"], call["arguments"]) for call in message["tool_calls"]]


def steps_with(trace, key):
    return [number for number, step in enumerate(trace["steps"]) if key in step]


@contextmanager
def running_ollama(**chunks_by_parser):
    """Gives the server, and for each keyword a model that answers `QUESTION` with those chunks."""
    binary = registry.get("ollama").binary()
    with POOL.borrow(binary, models.prepare, "Ollama", warm=False) as server:
        names = {}
        for key, (parser, chunks) in chunks_by_parser.items():
            job = {"chunks": chunks, "stop": "<|im_end|>", "finish_reason": "stop"}
            script = script_for(job, get_format("qwen3_coder"))
            modelfile = {"parser": parser, "template": models.BARE_TEMPLATE}
            names[key] = models.store(server, script, len(QUESTION), modelfile)
        yield server, names
