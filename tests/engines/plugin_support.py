"""Runs Chunkscope's own plugin inside a server's code."""

import json
import os
import subprocess
from pathlib import Path

from playground.cli import main
from playground.engines import registry
from playground.engines.host import config
from playground.model.settings import Settings
from playground.plugins.writing import write_plugin
from playground.service.runs import trace_source

ROOT = Path(__file__).parents[2]


def lines_of(*paths):
    return [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]


CASES = lines_of(*sorted((ROOT / "tests/cases").glob("*.jsonl")))
GALLERY = lines_of(ROOT / "assets/gallery.jsonl")


def written(server, folder, format=None):
    return write_plugin(registry.get(server).adapter(), str(folder), format).path


def served(engine, plugin, text, format, *, body=None, **settings):
    """The trace of `text`, which may be a list of chunks. `body` is tools, or a whole request."""
    config.configure(plugins={engine: plugin})
    settings = {"tool_parser": f"chunkscope_{format}", "raw": isinstance(text, str), **settings}
    settings = Settings(format, body and json.dumps(body), engine=engine, **settings)
    return trace_source(text if isinstance(text, str) else json.dumps(text), settings)


def start_in(engine, module, *arguments):
    """One of our modules, in the engine's own environment. It answers a line with a line."""
    launch = registry.get(engine).launch()
    path = os.pathsep.join(map(str, filter(None, [launch.source, ROOT])))
    return subprocess.Popen(
        [launch.python, "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, "PYTHONPATH": path},
    )


def answer_of(process, question):
    print(json.dumps(question), file=process.stdin, flush=True)
    line = process.stdout.readline()
    assert line, "It crashed, and its standard error says why."
    return json.loads(line)


def report_of(capsys, *arguments):
    status = main([*map(str, arguments), "--json"])
    out, err = capsys.readouterr()
    assert out, err
    return status, json.loads(out)
