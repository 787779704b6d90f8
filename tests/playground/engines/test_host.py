"""The machinery around the engines, with a script in place of an engine's interpreter."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from playground.cli import main
from playground.engines import registry
from playground.engines.host import config, environments
from playground.engines.host.pool import POOL
from playground.inputs.recordings import make_recording
from playground.model.errors import EngineError, InputError, UndrivableError
from playground.model.settings import Settings

# Speaks the worker's protocol. It echoes each chunk, but for those that tell it to misbehave.
INTERPRETER = """
import json, sys, time

def send(**reply):
    print(json.dumps(reply), flush=True)

catalog = {"version": "0.35.7", "tool_parsers": ["pythonic"], "reasoning_parsers": []}
send(ready=catalog, version=catalog["version"])
for line in sys.stdin:
    chunks = json.loads(line)["job"]["chunks"]
    send(started=True)
    for chunk in chunks:
        if chunk == "hang":
            time.sleep(600)
        if chunk == "crash":
            sys.exit("Out of luck")
        held = {"[": "[", "!": "elsewhere", "long": "x" * 9999 + "y"}.get(chunk, "")
        logs = [{"level": "error", "message": "Odd", "file": "a.py", "line": 3}] * (chunk == "!")
        step = {"state": "S", "held": held, "delta": {"content": chunk}, "logs": logs}
        send(step=step, finish_reason=None)
    send(step={}, finish_reason="stop")
    if "late" in chunks:
        time.sleep(600)
    text = "".join(chunks)
    send(result={"reasoning": None, "content": text, "tool_calls": [], "finish_reason": "stop"})
"""


@pytest.fixture(autouse=True)
def nothing_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))
    POOL.shutdown()  # An earlier test's hunt may have left its worker idle in the pool.
    yield
    config.configure()
    POOL.shutdown()


@pytest.fixture
def python(tmp_path):
    path = tmp_path / "python"
    path.write_text(f"#!{sys.executable}{INTERPRETER}")
    path.chmod(0o755)
    config.configure(places={"vllm": path})
    return path


def record(*chunks, engine="vllm", **options):
    recording = make_recording(json.dumps(chunks), Settings("pythonic"))
    return registry.get(engine).record(recording, **options)


def pids():
    return [worker.pid for worker in POOL.workers()]


def test_listing_the_engines_starts_no_worker():
    found = {engine.key: engine.status() for engine in registry.all_engines()}
    assert [name for name, status in found.items() if status["installed"]] == [
        "builtin",
        "transformers",
    ]
    assert "chunkscope engines install sglang" in found["sglang"]["install_hint"]
    assert "ernie45" in found["vllm"]["formats"]
    assert "ernie45" not in found["sglang"]["formats"]
    assert pids() == []


@pytest.mark.parametrize(("version", "works"), [("0.35.0", True), ("0.34.0", False)])
def test_an_environment_from_before_the_pins_changed_works_if_its_release_is_the_usual_one(
    version, works
):
    (config.engines_folder() / "vllm-old/bin").mkdir(parents=True)
    (config.engines_folder() / "vllm-old/bin/python").touch()
    catalog = {"version": version, "tool_parsers": [], "reasoning_parsers": []}
    receipt = {"folder": "vllm-old", "pins": "earlier", "catalog": catalog}
    (config.engines_folder() / "vllm.json").write_text(json.dumps(receipt))
    assert registry.get("vllm").status()["installed"] == works
    assert not environments.is_installed(registry.get("vllm").package, exact=True)


def test_a_missing_or_unknown_engine_is_named():
    with pytest.raises(EngineError, match=r"vLLM is not installed.*engines install vllm"):
        record("a", "b")
    with pytest.raises(InputError, match=r"Unknown engine 'tgi'.*sglang"):
        record("a", "b", engine="tgi")


def test_an_unsupported_version_is_refused_with_those_that_work(tmp_path, monkeypatch):
    (tmp_path / "vllm-0.6.2.dist-info").mkdir()
    (tmp_path / "vllm-0.6.2.dist-info/METADATA").write_text("Name: vllm\nVersion: 0.6.2\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("CHUNKSCOPE_VLLM_PYTHON", sys.executable)
    with pytest.raises(UndrivableError, match=r"It is 0\.6\.2.*written for 0\.8\.5 and later"):
        record("a", "b")


def test_sticky_keys_appear_when_they_change(python):
    steps = record("a", "[", "!", "b")["steps"]
    assert [step.get("state") for step in steps] == ["S", None, None, None, None]
    assert [step.get("held_from", "same") for step in steps] == [None, 1, None, "same", "same"]
    assert [step.get("held_text", "same") for step in steps[:4]] == [
        "same",
        "same",
        "elsewhere",
        None,
    ]


def test_a_long_buffer_is_shortened_to_its_end(python):
    assert record("long", "a")["steps"][0]["held_text"] == "…" + "x" * 399 + "y"


def test_a_worker_is_kept_until_shutdown(python):
    record("a", "b")
    before = pids()
    assert record("c", "d")["message"]["content"] == "cd"
    assert pids() == before != []
    POOL.shutdown()
    assert pids() == []


@pytest.mark.parametrize(
    ("chunk", "kind", "step", "said"),
    [
        ("hang", "timeout", 1, "time limit of 1 s"),
        ("late", "timeout", None, "time limit of 1 s"),
        ("crash", "crash", 1, "status 1. Its last line was: Out of luck"),
    ],
)
def test_a_failure_keeps_the_steps_so_far_and_costs_that_run_only(python, chunk, kind, step, said):
    trace = record("a", chunk, "b", timeout=1 if kind == "timeout" else None)
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == (kind, step)
    assert said in trace["failure"]["message"]
    assert len(trace["steps"]) == (2 if step else 4)
    assert trace["message"]["finish_reason"] == (None if step else "stop")
    assert trace["result"] is None
    assert record("c", "d")["result"]["content"] == "cd"


def test_concurrent_runs_get_their_own_replies(python):
    with ThreadPoolExecutor(8) as threads:
        traces = list(threads.map(lambda n: record(str(n), "x"), range(60)))
    assert [trace["message"]["content"] for trace in traces] == [f"{n}x" for n in range(60)]
    assert len(pids()) <= 2


def test_the_trace_command_shows_logs_and_a_crash(python, tmp_path, capsys):
    (tmp_path / "in").write_text('["!", "crash"]')
    options = ["--engine", "vllm", "--format", "pythonic", "--python", str(python)]
    assert main(["trace", str(tmp_path / "in"), *options]) == 3
    out, err = capsys.readouterr()
    for shown in ("step 1, error at a.py:3: Odd", "'crash'", "no bracket stack", "step 2, crash"):
        assert shown in out
    assert "(finish)" not in out
    assert "Out of luck" in err


def test_the_engines_command_lists_a_users_own(python, capsys):
    assert main(["engines", "--json", "--python", f"vllm={python}"]) == 0
    versions = {each["name"]: each["version"] for each in json.loads(capsys.readouterr().out)}
    assert (versions["vllm"], versions["sglang"]) == ("0.35.7", None)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["engines", "install"], 2, "vllm or sglang"),
        (["engines", "--python", "python3"], 2, "--python vllm=python3"),
        (["engines", "--python", "vllm=nowhere"], 2, "not a Python interpreter"),
        (["engines", "--plugin", "nowhere.py"], 2, "'nowhere.py' is not a file"),
        (["engines", "--timeout", "0"], 2, "number of seconds"),
        (["engines", "--timeout", "soon"], 2, "number of seconds"),
        (["trace", __file__, "--tool-parser", "hermes"], 2, "need --engine"),
        (["trace", __file__, "--engine", "sglang"], 3, "engines install sglang"),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, cause, capsys):
    assert main(arguments) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
