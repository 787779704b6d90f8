"""Engines run side by side. A script stands in for each, and goes on only when it is let."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from playground.engines import registry
from playground.engines.host import config
from playground.engines.host.pool import POOL
from playground.model.settings import Settings
from playground.service.verdicts import judge, verdicts
from tests.browser.server import processes, wait_until

TEXT = '["one ", "two ", "three"]'
SETTINGS = Settings("pythonic")
EVERY_ENGINE = list(registry.KEYS)
VERSIONS = {"vllm": "0.35.0", "sglang": "1.0.1", "transformers": "5.27.1"}

# It stops half-way until there is a file with its own name and `.go`.
INTERPRETER = """
import json, os, sys, time

def send(**reply):
    print(json.dumps(reply), flush=True)

names = dict(tool_parsers=["pythonic"], reasoning_parsers=[])
send(ready=dict(version=VERSION, **names), version=VERSION)
for line in sys.stdin:
    chunks = json.loads(line)["job"]["chunks"]
    send(started=True)
    for number, chunk in enumerate(chunks):
        while number == 2 and not os.path.exists(sys.argv[0] + ".go"):
            time.sleep(0.01)
        send(step={"delta": {"content": chunk}}, finish_reason=None)
    send(step={}, finish_reason="stop")
    send(result=dict(reasoning=None, content="".join(chunks), tool_calls=[], finish_reason="stop"))
"""


@pytest.fixture(autouse=True)
def let_go(tmp_path, monkeypatch):
    for name, version in VERSIONS.items():
        path = tmp_path / name
        path.write_text(f"#!{sys.executable}\nVERSION = {version!r}{INTERPRETER}")
        path.chmod(0o755)
        monkeypatch.setenv(f"CHUNKSCOPE_{name.upper()}_PYTHON", str(path))
    monkeypatch.setenv("CHUNKSCOPE_TIMEOUT", "600")
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))  # No other engine is installed.
    monkeypatch.setattr(registry, "KEYS", ["builtin", *VERSIONS])
    config.configure()
    POOL.shutdown()
    yield lambda *names: [(tmp_path / f"{name}.go").touch() for name in names]
    POOL.shutdown()


def until_all_are_half_way(replies):
    next(reply for reply in replies if reply["running"] == dict.fromkeys(VERSIONS, 0.5))


def next_engine(replies):
    return next(reply["verdict"]["engine"] for reply in replies if "verdict" in reply)


def test_verdicts_come_as_they_are_reached(let_go):
    with closing(judge(TEXT, SETTINGS)) as replies:
        assert next_engine(replies) == "builtin"
        until_all_are_half_way(replies)
        for name in reversed(VERSIONS):
            let_go(name)
            assert next_engine(replies) == name
        assert list(replies) == []


def test_the_list_keeps_the_registrys_order(let_go):
    let_go(*VERSIONS)
    found = [(each["engine"], each["verdict"]) for each in verdicts(TEXT, SETTINGS)]
    assert found == [(key, "sound") for key in registry.KEYS]


def test_closing_ends_the_runs_and_the_next_are_not_harmed(let_go):
    with closing(judge(TEXT, SETTINGS)) as replies:
        until_all_are_half_way(replies)
        assert len(POOL.workers()) == len(VERSIONS)
    wait_until(lambda: not POOL.workers())
    let_go(*VERSIONS)
    assert {each["verdict"] for each in verdicts(TEXT, SETTINGS)} == {"sound"}


def test_a_bug_in_a_run_is_raised_and_not_waited_for(monkeypatch, let_go):
    let_go(*VERSIONS)
    monkeypatch.setattr(type(registry.get("sglang")), "record", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        list(verdicts(TEXT, SETTINGS))


def start(tmp_path, pytestconfig, *flags, stderr):
    (tmp_path / "output.txt").write_text(TEXT)
    command = ["verdicts", tmp_path / "output.txt", "--format", "pythonic", *flags]
    return subprocess.Popen(
        [sys.executable, "-m", "playground", *command],
        cwd=pytestconfig.rootpath,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "100"},
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
    )


def test_rows_reach_a_pipe_progress_a_terminal_and_ctrl_c_ends_all(tmp_path, pytestconfig, let_go):
    screen, terminal = pty.openpty()
    with start(tmp_path, pytestconfig, stderr=terminal) as command:
        os.close(terminal)
        try:
            let_go("sglang")
            names = (line.split()[0] for line in command.stdout if line.strip())
            rows = (name for name in names if name in ("builtin", *VERSIONS))
            assert [next(rows), next(rows)] == ["builtin", "sglang"]
            shown = b""
            while b"vllm 50%, transformers 50%" not in shown:
                shown += os.read(screen, 4096)
            workers = {each.pid for each in processes() if each.parent == command.pid}
            command.send_signal(signal.SIGINT)
            with suppress(OSError):  # Linux's word for the end of a terminal
                while more := os.read(screen, 4096):
                    shown += more
            assert command.wait(60) == 130
        finally:
            command.kill()
            os.close(screen)
    assert b"Traceback" not in shown
    assert len(workers) == len(VERSIONS)
    assert workers.isdisjoint(each.pid for each in processes())


def test_json_is_one_list_with_nothing_on_a_piped_stderr(tmp_path, pytestconfig, let_go):
    let_go(*VERSIONS)
    out, err = start(tmp_path, pytestconfig, "--json", stderr=subprocess.PIPE).communicate()
    assert ([each["engine"] for each in json.loads(out)], err) == (EVERY_ENGINE, "")
