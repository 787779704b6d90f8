"""A trace as a pytest file that stands alone: the case and its tests, then the engine's driver."""

from pathlib import Path
from string import Template

from playground.engines import registry
from playground.engines.host import config
from playground.exports.python_text import literal, split_module
from playground.model.engine import Standalone
from playground.model.errors import InputError
from playground.model.messages import TEXT_FIELDS, Expected
from playground.model.recording import Recording
from playground.model.trace import Trace, format_of

_TEMPLATE = Path(__file__).with_name("pytest_file.txt")
_IMPORTS = ("import faulthandler", "import json", "import subprocess", "import sys")


def pytest_file(trace: Trace, expected: Expected) -> str:
    name, engine = trace["engine"]["name"], registry.maybe_engine_of(trace)
    if engine is None:
        raise InputError(f"No test can be written for the unknown engine {name!r}.")
    recording = Recording.behind(trace, format_of(trace))
    standalone = engine.standalone(recording)
    job = dict(standalone.job)
    return Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        title=standalone.title,
        needs=f"`{standalone.package}`",
        version=literal(f"{name} {trace['engine']['version']}"),
        chunks=literal(job.pop("chunks")),
        tools=literal(job.pop("tools")),
        expected=literal(_expectation(trace, expected)),
        unfinished=literal([call.name for call in recording.reference_parse().unfinished]),
        job=literal(job),
        time_limit=f"{config.time_limit():g}",
        **_code(standalone),
    )


def _expectation(trace: Trace, expected: Expected) -> dict[str, object]:
    calls = [{key: call[key] for key in ("name", "arguments")} for call in expected["tool_calls"]]
    called = calls and trace["finish_reason"] == "stop"
    return {
        **{key: (expected[key] or "").strip() or None for key in TEXT_FIELDS},
        "tool_calls": calls,
        "finish_reason": "tool_calls" if called else trace["finish_reason"],
    }


def _code(standalone: Standalone) -> dict[str, str]:
    """The parts of the file that load and drive the engine."""
    imports, setting = list(_IMPORTS), ""
    if plugin := standalone.plugin:
        setting = f"\n# The parser plugin. Keep it beside this file.\nPLUGIN = {plugin.name!r}\n"
        imports.append("from pathlib import Path")
    modules = [split_module(path) for path in standalone.modules]
    imports += [line for lines, _ in modules for line in lines]
    return {
        "imports": "\n".join(sorted(set(imports), key=lambda line: (line[0] == "f", line))),
        "plugin": setting,
        "start": "".join(f"    {line}\n" for line in standalone.start),
        "sources": "\n\n\n".join(body for _, body in modules),
    }
