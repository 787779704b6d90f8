"""A whole `chunkscope parse` process beside one that does nothing."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

RUNS = 41
_OUTPUT = '<tool_call>\n{"name": "tide", "arguments": {"port": "Brest", "days": 2}}\n</tool_call>'


def _run(command, environment):
    began = perf_counter()
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return perf_counter() - began, printed


def measure():
    """The median seconds for each, with their bytecode cached as after an install."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "output.txt")
        file.write_text(_OUTPUT)
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        parse = [Path(sys.executable).with_name("chunkscope"), "parse", "--format", "hermes", file]
        assert json.loads(_run(parse, environment)[1])["tool_calls"][0]["name"] == "tide"
        commands = parse, [sys.executable, "-c", "pass"]
        times = [[_run(command, environment)[0] for command in commands] for _ in range(RUNS)]
    return tuple(map(median, zip(*times, strict=True)))
