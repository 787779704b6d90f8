"""A trace as a pytest file that stands alone: the case and its tests, then the engine's driver."""

from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path
from string import Template
from typing import Any

from parsers import parse
from playground.engines.host import config, worker
from playground.engines.host.jobs import NO_PARSER, make_plan
from playground.engines.host.worker.driver import Catalog
from playground.engines.specs import TITLES
from playground.exports.python_text import literal, split_module
from playground.model.errors import InputError
from playground.model.recording import Recording
from playground.model.trace import Trace, chunks_of

_HERE = Path(__file__).parent
_WORKER = Path(worker.__file__).parent
_IMPORTS = ("import faulthandler", "import json", "import subprocess", "import sys")
# These import PyTorch, which a parser-only environment lacks.
_NEED_TORCH = ("vllm", "sglang")


def pytest_file(trace: Trace, expected: Mapping[str, Any]) -> str:
    """`expected` has `reasoning`, `content`, and `tool_calls` as `name` and `arguments` values."""
    engine = trace["engine"]["name"]
    if engine != "builtin" and engine not in TITLES:
        raise InputError(f"No test can be written for the unknown engine {engine!r}.")
    job = _job(trace)
    return Template((_HERE / "pytest_file.txt").read_text(encoding="utf-8")).substitute(
        title=TITLES.get(engine, "Chunkscope's parser"),
        needs=f"`{'parsers' if engine == 'builtin' else engine}`",
        version=literal(f"{engine} {trace['engine']['version']}"),
        chunks=literal(job.pop("chunks")),
        tools=literal(job.pop("tools")),
        expected=literal(_expectation(trace, expected)),
        unfinished=literal(_unfinished(trace)),
        job=literal(job),
        time_limit=f"{config.time_limit():g}",
        **_code(engine),
    )


def _job(trace: Trace) -> dict[str, Any]:
    """What the driver was given. The engine need not be installed to work that out."""
    engine = trace["engine"]
    if engine["name"] == "builtin":
        return {
            "format": trace.get("custom_format") or trace["format"],
            "starts_in_reasoning": trace["starts_in_reasoning"],
            "finish_reason": trace["finish_reason"],
            "chunks": chunks_of(trace),
            "tools": trace["tools"],
        }
    recording = _recording(trace)
    catalog: Catalog = {
        "version": engine["version"],
        "tool_parsers": [recording.tool_parser or NO_PARSER],
        "reasoning_parsers": [recording.reasoning_parser or NO_PARSER],
    }
    return dict(make_plan(engine["name"], recording, catalog).job)


def _recording(trace: Trace) -> Recording:
    engine = trace["engine"]
    no_parser = None if engine["name"] == "transformers" else NO_PARSER
    return Recording(
        text=trace["text"],
        cuts=tuple(accumulate(map(len, chunks_of(trace)))),
        format=trace["format"],
        tools=trace["tools"],
        starts_in_reasoning=trace["starts_in_reasoning"],
        finish_reason=trace["finish_reason"],
        chunking=trace["chunking"],
        tokenizer=trace["tokenizer"],
        notes=(),
        custom_format=trace.get("custom_format"),
        tool_parser=engine.get("tool_parser") or no_parser,
        reasoning_parser=engine.get("reasoning_parser") or no_parser,
    )


def _expectation(trace: Trace, expected: Mapping[str, Any]) -> dict[str, Any]:
    calls = [{key: call[key] for key in ("name", "arguments")} for call in expected["tool_calls"]]
    called = calls and trace["finish_reason"] == "stop"
    return {
        **{key: (expected[key] or "").strip() or None for key in ("reasoning", "content")},
        "tool_calls": calls,
        "finish_reason": "tool_calls" if called else trace["finish_reason"],
    }


def _unfinished(trace: Trace) -> list[str | None]:
    ours = parse(
        trace["text"],
        trace.get("custom_format") or trace["format"],
        tools=trace["tools"],
        starts_in_reasoning=trace["starts_in_reasoning"],
        finish_reason=trace["finish_reason"],
    )
    return [call.name for call in ours.unfinished]


def _code(engine: str) -> dict[str, str]:
    """The parts of the file that load and drive the engine."""
    paths = [(_HERE if engine == "builtin" else _WORKER) / f"{engine}_driver.py"]
    imports, start, setting = list(_IMPORTS), [], ""
    if engine in _NEED_TORCH:
        paths.append(_WORKER / "no_torch.py")
        start.append("install()")
    if plugin := config.plugin_for(engine):
        setting = f"\n# The parser plugin. Keep it beside this file.\nPLUGIN = {plugin.name!r}\n"
        imports.append("from pathlib import Path")
        start.append("load(str(Path(__file__).with_name(PLUGIN)))")
    elif engine != "builtin":
        start.append("load()")
    modules = [split_module(path) for path in paths]
    imports += [line for lines, _ in modules for line in lines]
    return {
        "imports": "\n".join(sorted(set(imports), key=lambda line: (line[0] == "f", line))),
        "plugin": setting,
        "start": "".join(f"    {line}\n" for line in start),
        "sources": "\n\n\n".join(body for _, body in modules),
    }
