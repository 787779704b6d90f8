"""A faulty run's remedy names the plugin and a newer release, where each really gets it right."""

import json

import pytest

from playground.cli import main
from playground.engines import registry
from playground.engines.host.engine import HostedEngine
from playground.engines.host.pool import POOL
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import ExportRequest, RunRequest
from playground.service.runs import trace_source
from playground.service.verdicts import verdicts

# vLLM's usual release gets the first wrong. SGLang's gets the second wrong, as vLLM 0.26.0 does.
PROSE = 'Hello.[tide(port="Brest")]'
SIGN = "[f(n=-5)]"
COMMAND = "chunkscope plugin {} --format pythonic --out chunkscope-plugin"
REPORT = """\
### Describe the bug
A call with a negative number never arrives.

### Reproduction
```sh
python -m sglang.launch_server --model-path ./model --tool-call-parser pythonic
```

The model writes:

```
{}
```

### Environment
sglang: {}
"""


@pytest.fixture(autouse=True)
def with_fixes(without_fixes, monkeypatch):
    monkeypatch.delenv("CHUNKSCOPE_FIXES")
    monkeypatch.setattr(HostedEngine, "installed_versions", lambda self: [self.usual_version()])


def traced(engine, text, format="pythonic", **settings):
    return operations.TRACE(RunRequest(text, Settings(format, engine=engine, **settings)))["trace"]


@pytest.mark.parametrize(("engine", "text"), [("vllm", PROSE), ("sglang", SIGN)])
def test_the_plugin_is_offered_and_the_worker_stays_stock(engine, text):
    before = trace_source(text, Settings("pythonic", engine=engine))
    workers = POOL.workers()
    trace = traced(engine, text)
    lead = trace["findings"][trace["leading_finding"]]
    assert lead["plugin_command"] == COMMAND.format(engine)
    assert trace["summary"].startswith(before["summary"])
    assert trace["summary"].endswith(lead["remedy"])
    assert (COMMAND.format(engine) in lead["remedy"], "Upgrade" in lead["remedy"]) == (True, False)
    assert set(POOL.workers()) == set(workers)
    after = trace_source(text, Settings("pythonic", engine=engine))
    assert (after["findings"], after["lines"]) == (before["findings"], before["lines"])


def test_upgrade_comes_first_and_only_where_the_newer_release_is_right(monkeypatch):
    usual = registry.get("vllm").usual_version()
    monkeypatch.setattr(HostedEngine, "installed_versions", lambda _: ["0.26.0", usual])
    summary = traced("vllm@0.26.0", SIGN)["summary"]
    assert f"Upgrade: vLLM {usual} gets this run right. Chunkscope's plugin" in summary
    assert "right in vLLM 0.26.0" in summary
    assert "Upgrade" not in traced("vllm@0.26.0", PROSE)["summary"]


def test_a_plugin_that_gets_it_wrong_is_not_offered(monkeypatch):
    monkeypatch.setattr(HostedEngine, "maybe_record_on_our_plugin", HostedEngine.record)
    trace = traced("sglang", SIGN)
    assert (trace["verdict"], "plugin" in trace["summary"]) == ("faulty", False)


def test_it_is_not_offered_to_a_release_that_loads_no_plugins():
    trace = traced("sglang@0.5.9", SIGN)
    assert (trace["verdict"], "plugin" in trace["summary"]) == ("faulty", False)


def test_nothing_is_tried_for_a_sound_run_a_search_or_the_users_own_code(monkeypatch):
    monkeypatch.setattr(HostedEngine, "maybe_record_on_our_plugin", lambda *_: pytest.fail("tried"))
    assert traced("sglang", "[f(n=5)]")["verdict"] == "sound"
    assert trace_source(SIGN, Settings("pythonic", engine="sglang"))["verdict"] == "faulty"
    for own in ("has_plugin", "is_users_own"):
        with monkeypatch.context() as patch:
            patch.setattr(HostedEngine, own, lambda _: True)
            assert traced("sglang", SIGN)["verdict"] == "faulty"


def test_a_triage_has_it_in_its_summary_and_its_reply(tmp_path, capsys, monkeypatch):
    usual = registry.get("sglang").usual_version()
    monkeypatch.setattr(HostedEngine, "releases", lambda _: [usual])
    (file := tmp_path / "report.md").write_text(REPORT.format(SIGN, usual))
    assert main(["triage", str(file), "--json"]) == 0
    triage = json.loads(capsys.readouterr().out)
    assert all(COMMAND.format("sglang") in triage[part] for part in ("summary", "reply"))


def test_verdicts_and_the_export_have_it(monkeypatch):
    settings, command = Settings("pythonic", engine="sglang"), COMMAND.format("sglang")
    monkeypatch.setattr(registry, "all_engines", list)
    [verdict] = verdicts(SIGN, settings)
    assert command in verdict["summary"]
    [export] = operations.EXPORT(ExportRequest(SIGN, settings, "markdown"))
    assert command in " ".join(str(export).split())
