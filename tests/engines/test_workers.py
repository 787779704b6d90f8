"""Real workers that hang, crash, are shared, load plugins and lose their parent."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from playground.engines import registry
from playground.engines.host import config, environments
from playground.engines.host.pool import POOL
from playground.model.errors import EngineError
from tests.engines.samples_support import both, run

THIRTY_CALLS = "[" + ", ".join(f"tide(port='number {n}', days={n})" for n in range(30)) + "]"

PLUGIN = """
import os
from vllm.entrypoints.generate.base.protocol import DeltaMessage
from vllm.tool_parsers import ToolParserManager
from vllm.tool_parsers.pythonic_tool_parser import PythonicToolParser


@ToolParserManager.register_module("mine")
class Mine(PythonicToolParser):
    def extract_tool_calls_streaming(self, previous_text, current_text, delta_text, *rest):
        print("Printing must not disturb the worker.")
        if delta_text == "crash":
            os._exit(9)
        if delta_text == "raise":
            raise KeyError("no such call")
        return DeltaMessage(content=delta_text.upper())
"""

IMPORT = "from beside import change"

# Sends the job that hangs, says so, and waits to be killed.
PARENT = """
import sys, time
from playground.engines import registry
from playground.engines.host.pool import POOL
from playground.model.settings import Settings
from playground.inputs.recordings import make_recording

registry.get("sglang").record(make_recording("Hi.", Settings(format="pythonic")))
(worker,) = POOL.workers()
recording = make_recording(sys.argv[1], Settings("pythonic", chunking="whole"))
sglang = registry.get("sglang")
job = sglang.plan(recording, sglang.inventory()).job
worker.send({"job": job, "inspect": False, "timeout": 1})
assert "started" in worker.receive(time.monotonic() + 60)
print(worker.pid, flush=True)
sys.stdin.read()
"""


@pytest.fixture
def plugin(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(PLUGIN)
    config.configure(plugins={"vllm": path})
    return path


def pids(engine):
    return {worker.pid for worker in POOL.workers() if worker.launch.engine == engine}


def on_plugin(*chunks):
    return run("vllm", list(chunks), "pythonic", tool_parser="mine")


def assert_answers(engine, port="Brest"):
    for side in both(run(engine, f'[tide(port="{port}")]', "pythonic")):
        assert side["tool_calls"] == [{"name": "tide", "arguments": {"port": port}}]


def test_a_hang_costs_that_run_only():
    POOL.shutdown()
    assert_answers("sglang")
    before = pids("sglang")
    trace = run("sglang", ["Checking.", THIRTY_CALLS, " Done."], "pythonic", timeout=2)
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("timeout", 1)
    assert [step["end"] for step in trace["steps"]] == [9, 9 + len(THIRTY_CALLS)]
    assert (trace["message"]["content"], trace["message"]["finish_reason"]) == ("Checking.", None)
    assert trace["result"] is None
    assert_answers("sglang")
    assert pids("sglang").isdisjoint(before)


def test_the_command_prints_a_hung_run_and_exits_with_3():
    options = ["--engine", "sglang", "--format", "pythonic", "--timeout", "2", "--json"]
    command = [sys.executable, "-m", "playground", "trace", "-", *options]
    done = subprocess.run(command, input=THIRTY_CALLS, capture_output=True, text=True, check=False)
    assert done.returncode == 3
    assert json.loads(done.stdout)["failure"]["kind"] == "timeout"
    assert "time limit of 2 s" in done.stderr


def test_concurrent_runs_never_see_each_other_and_outlast_a_hang():
    with ThreadPoolExecutor(6) as threads:
        hung = threads.submit(run, "sglang", THIRTY_CALLS, "pythonic", timeout=2)
        others = [threads.submit(assert_answers, "sglang", f"port {n}") for n in range(40)]
    assert hung.result()["failure"]["kind"] == "timeout"
    assert [other.exception() for other in others] == [None] * 40


def test_a_crash_or_an_exception_costs_that_run_only(plugin):
    trace = on_plugin("ab", "raise", "cd")
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("exception", 1)
    assert "KeyError: 'no such call' (mine.py:15)" in trace["failure"]["message"]
    assert trace["result"]["content"] == "abraisecd"
    trace = on_plugin("ab", "crash", "cd")
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("crash", 1)
    assert "status 9" in trace["failure"]["message"]
    assert trace["message"]["content"] == "AB"
    assert on_plugin("ab", "cd")["message"]["content"] == "ABCD"


def test_a_plugin_is_loaded_again_after_an_edit(plugin, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(plugin.parent))
    (beside := plugin.with_name("beside.py")).write_text("change = str.upper")
    plugin.write_text(PLUGIN.replace("delta_text.upper()", "change(delta_text)") + IMPORT)
    assert "mine" in registry.get("vllm").status()["tool_parsers"]
    assert on_plugin("Ab")["message"]["content"] == "AB"
    beside.write_text("change = str.lower")
    assert on_plugin("Ab")["message"]["content"] == "ab"
    plugin.write_text("\nimport nonesuch")
    with pytest.raises(EngineError, match=r"with the plugin .*nonesuch.*mine\.py:2"):
        on_plugin("Ab")


def test_an_environment_of_the_users_own(tmp_path, monkeypatch):
    config.configure(places={"sglang": environments.find(registry.get("sglang").package).folder})
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))
    assert "pythonic" in registry.get("sglang").status()["tool_parsers"]
    assert_answers("sglang")


def test_a_hung_worker_ends_when_its_parent_is_killed():
    command = [sys.executable, "-c", PARENT, THIRTY_CALLS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        parent.kill()
    for _ in range(600):
        state = subprocess.run(
            ["ps", "-o", "stat=", "-p", str(worker)], capture_output=True, check=False
        )
        if state.stdout.strip()[:1] in (b"", b"Z"):
            return
        time.sleep(0.1)
    os.kill(worker, signal.SIGKILL)
    pytest.fail("The worker outlived its parent.")
