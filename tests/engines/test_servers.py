"""A server is ours alone, costs one run when it hangs or dies, and leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from playground.engines import registry
from playground.engines.host import config
from playground.engines.host.watch import StoppedError, Watch
from playground.engines.servers.pool import POOL
from playground.model.errors import UndrivableError
from playground.model.settings import Settings
from playground.service.investigations import hunt_source
from tests.browser.server import descendants, processes, wait_until
from tests.engines.ollama_support import CALL, run

SECRET = "Quimper-7319"
LONG = json.dumps([f"{number} " for number in range(20_000)])


def the_server():
    """The process of a server that is warm, which the next run will have."""
    POOL.shutdown()
    run(json.dumps(CALL))
    [server] = POOL.servers()
    return server, descendants(server.pid)[0].pid


def once_it_streams(act):
    watch = Watch()
    watch.watch_this_thread()
    threading.Thread(
        target=lambda: (wait_until(lambda: watch.done), act(watch)), daemon=True
    ).start()


@pytest.fixture(autouse=True)
def nobody_watches():
    yield
    Watch().watch_this_thread()


def test_it_has_none_of_the_users_settings_and_keeps_none_of_their_text(monkeypatch, tmp_path):
    monkeypatch.setenv("CHUNKSCOPE_OLLAMA_BINARY", str(registry.get("ollama").binary()))
    for name in ("OLLAMA_MODELS", "OLLAMA_ORIGINS", "HOME", "ALL_PROXY"):
        monkeypatch.setenv(name, str(tmp_path))
    server, pid = the_server()
    assert str(tmp_path) not in Path(f"/proc/{pid}/environ").read_text()
    assert run(json.dumps([SECRET]), format="qwen3_coder")["result"]["content"] == SECRET
    list(hunt_source(SECRET, Settings("qwen3_coder", engine="ollama"), budget=0.1))
    assert (POOL.servers(), list(tmp_path.iterdir())) == ([server], [])
    kept = b"".join(path.read_bytes() for path in server.home.rglob("*") if path.is_file())
    assert b"Quim" not in kept


def test_the_time_limit_keeps_the_steps_so_far_and_costs_one_run():
    server, _ = the_server()
    config.configure(timeout=1.5)
    trace = run(LONG, format="qwen3_coder")
    assert (trace["failure"]["kind"], server.home.exists()) == ("timeout", False)
    assert trace["text"].startswith(trace["message"]["content"] or "")
    config.configure()
    assert run(json.dumps(CALL))["verdict"] == "sound"


def test_a_crash_is_named_and_costs_one_run():
    _, pid = the_server()
    once_it_streams(lambda _: os.kill(pid, signal.SIGKILL))
    trace = run(LONG, format="qwen3_coder")
    assert (trace["verdict"], "ended by signal 9" in trace["summary"]) == ("failed", True)
    assert trace["message"]["content"].startswith("0")
    assert run(json.dumps(CALL))["verdict"] == "sound"


def test_a_dead_model_process_is_a_crash_and_not_the_parsers_error():
    _, pid = the_server()
    once_it_streams(lambda _: [os.kill(each.pid, signal.SIGKILL) for each in descendants(pid)])
    assert run(LONG, format="qwen3_coder")["verdict"] == "failed"


def test_a_template_that_writes_without_end_runs_out_of_memory():
    template = '{{ .Tools }}{{ range 9999999 }}{{ printf "%999999d" 1 }}{{ end }}{{ .ToolCalls }}'
    config.configure(timeout=120)
    trace = run("Hello.", format="hermes", chat_template=template)
    assert (trace["verdict"], "memory" in trace["summary"]) == ("failed", True)


def test_a_run_that_nobody_wants_is_stopped():
    once_it_streams(Watch.stop)
    with pytest.raises(StoppedError):
        run(LONG, format="qwen3_coder")


def test_all_is_gone_when_chunkscope_is_killed(tmp_path):
    (tmp_path / "output.json").write_text(LONG)
    (homes := tmp_path / "homes").mkdir()
    command = ["trace", tmp_path / "output.json", "--engine", "ollama", "--format", "qwen3_coder"]
    with subprocess.Popen(
        [sys.executable, "-m", "playground", *command],
        env=os.environ | {"TMPDIR": str(homes)},
        start_new_session=True,
    ) as chunkscope:
        wait_until(lambda: any(homes.glob("*/models/manifests/*")))
        wait_until(lambda: len(descendants(chunkscope.pid)) >= 3)
        started = {each.pid for each in descendants(chunkscope.pid)}
        os.killpg(chunkscope.pid, signal.SIGKILL)
    wait_until(lambda: started.isdisjoint(each.pid for each in processes()))
    assert list(homes.iterdir()) == []


def test_a_program_that_is_no_ollama_is_refused_with_its_last_line(tmp_path):
    (program := tmp_path / "ollama").write_text("#!/bin/sh\necho 'libggml.so: not found'\nexit 7\n")
    program.chmod(0o755)
    config.configure(places={"ollama": program})
    with pytest.raises(UndrivableError, match=r"status 7\. Its last line was: libggml"):
        registry.get("ollama").inventory()
