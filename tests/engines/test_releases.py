"""Releases and checkouts of the real engines, through the commands that people use."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from playground.cli import main
from playground.engines import registry
from playground.engines.host import config, environments
from playground.engines.host.install import size_of
from playground.model.errors import EngineError, UndrivableError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import BisectRequest
from playground.service.runs import trace_source

NO_ARGUMENTS = '<tool_call>\n{"name": "now", "arguments": {}}\n</tool_call>'
DETECTOR = "python/sglang/srt/function_call/base_format_detector.py"


@pytest.fixture
def command(tmp_path, capsys):
    def run(name, *options):
        (tmp_path / "in").write_text(NO_ARGUMENTS)
        assert main([name, str(tmp_path / "in"), *options]) == 0
        return capsys.readouterr().out

    return run


def test_a_bisection_installs_what_it_needs_and_leads_with_the_line_that_was_fixed():
    request = BisectRequest(NO_ARGUMENTS, Settings(engine="sglang"), "0.5.10.post1", "0.5.11")
    *_, last = operations.BISECT(request)
    (change,) = last["report"]["changes"]
    assert (change["before"]["verdict"], change["after"]["verdict"]) == ("faulty", "sound")
    removed = (line for line in change["diff"][0]["lines"] if line.startswith("-"))
    assert next(removed).split() == ["-", "if", "cur_arguments:"]


def test_a_checkout_is_named_patched_and_compared_with_its_release(tmp_path, command):
    top = tmp_path / "my-fix"
    source = registry.get("sglang@0.5.9").source_root()
    shutil.copytree(
        source / "sglang", top / "python/sglang", ignore=shutil.ignore_patterns("*.json")
    )
    git = ["git", "-C", top, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", DETECTOR], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)[:7]
    sides = "--engine", f"sglang@{top}", "--with-engine", "sglang@0.5.9"
    assert "They never conflict." in command("compare", *sides)

    text = (top / DETECTOR).read_text()
    (top / DETECTOR).write_text(text.replace("if cur_arguments:", "if cur_arguments is not None:"))
    left, right = map(json.loads(command("compare", *sides, "--json")).get, ("left", "right"))
    assert (left["verdict"], right["verdict"]) == ("sound", "faulty")
    assert "Bisect the releases" in right["summary"]
    assert left["engine"]["version"] == f"my-fix ({commit}, edited)"
    assert str(tmp_path) not in json.dumps(left)
    assert registry.maybe_engine_of(left).key == f"sglang@{top}"

    (top / DETECTOR).write_text("\nraise KeyError('nonesuch')")
    with pytest.raises(EngineError, match=r"my-fix.*nonesuch"):
        trace_source(NO_ARGUMENTS, Settings(engine=f"sglang@{top}"))


def test_a_release_is_installed_once_checked_and_removed(tmp_path, monkeypatch):
    shared = environments.find(registry.get("sglang").package).folder
    receipt = config.engines_folder() / "sglang.json"
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))
    (home := config.engines_folder()).mkdir()
    shutil.copy(receipt, home)
    (home / shared.name).symlink_to(shared)
    engine = registry.get("sglang@0.5.1")

    with monkeypatch.context() as patch:
        patch.setattr("playground.engines.host.proof.maybe_problem", lambda _: "It was content.")
        with pytest.raises(UndrivableError, match=r"cannot drive SGLang 0\.5\.1\. It was content"):
            list(engine.install())
    assert ("It was content." in engine.status()["install_hint"], engine.installed_versions()) == (
        True,
        ["1.0.1"],
    )

    with ThreadPoolExecutor() as threads:
        said = sum(threads.map(lambda _: list(engine.install()), "ab"), [])  # noqa: RUF017
    assert sum("Downloading" in sentence for sentence in said) == 1
    assert engine.installed_versions() == ["0.5.1", "1.0.1"]
    (folder,) = home.glob("sglang@0.5.1-*")
    assert size_of(environments.Environment(folder, {})) < 50_000_000
    assert trace_source(NO_ARGUMENTS, Settings(engine=engine.key))["engine"]["version"] == "0.5.1"

    assert main(["engines", "remove", engine.key]) == 0
    assert (folder.exists(), engine.installed_versions()) == (False, ["1.0.1"])
