"""A new engine is a folder and a line in the registry, and works wherever an engine is named."""

import ast
import json
import re
import sys
from pathlib import Path

import pytest

from playground import engines
from playground.cli import main
from playground.engines import registry
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import EmptyRequest, RunRequest
from tests.playground.page_requests import ask, ask_for_lines

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "adding-an-engine.md").read_text("utf-8")
ECHO = re.findall(r"(?ms)^```py\n(.*?)^```", MANUAL)[0]

# Its parser is another program. Version 1 of that has a fault, and version 2 does not.
TR = """
import subprocess

from playground.engines.echo.engine import Echo
from playground.model.engine import Capabilities


class Tr(Echo):
    name = title = "tr"
    capabilities = Capabilities(installable=True)

    def install(self, *, force=False):
        yield f"Fetched tr {self.version}."

    def record(self, recording, **options):
        command = ["tr", "a", {"1": "A", "2": "a"}[self.version]]
        text = subprocess.check_output(command, input=recording.text, text=True)
        trace = super().record(recording._replace(text=text))
        return trace | {"text": recording.text}


ENGINE = Tr
"""


@pytest.fixture(autouse=True)
def toys(tmp_path, monkeypatch):
    for name, source in {"echo": ECHO, "tr": TR}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").touch()
        (tmp_path / name / "engine.py").write_text(source)
    monkeypatch.setattr(engines, "__path__", [*engines.__path__, str(tmp_path)])
    # The other real engines would only slow the verdicts down.
    monkeypatch.setattr(registry, "KEYS", ["builtin", "echo", "tr@1", "tr@2"])
    yield
    for name in list(sys.modules):
        if re.match(r"playground\.engines\.(echo|tr)\b", name):
            del sys.modules[name]


@pytest.fixture
def command(tmp_path, capsys):
    def run(name, text, *options, status=0):
        (file := tmp_path / "input").write_text(text)
        assert main([name, str(file), *options]) == status
        return capsys.readouterr().out

    return run


def test_the_manuals_engine_is_traced_and_held_against_ours(command):
    shown = command("trace", "[moon()]", "--engine", "echo")
    assert "Engine: echo 1.0." in shown
    assert "The call to 'moon' was never sent." in shown


def test_every_command_runs_it(command):
    on = "--engine", "tr@1"
    assert json.loads(command("parse", "banana", *on))["content"] == "bAnAnA"
    assert "No chunking changed the result" in command("hunt", "banana", *on)
    assert "in tr 1: hermes" in command("export", "banana", *on, "--as", "markdown")
    case = command("export", "banana", *on, "--as", "case")
    assert "got 'bAnAnA'" in command("check", case, *on, status=1)
    assert "1 passed" in command("check", case, "--engine", "tr@2")
    assert command("export", "banana", *on, "--as", "pytest", status=2) == ""


def test_two_versions_are_compared_and_each_trace_knows_its_engine(command):
    sides = "--engine", "tr@1", "--with-engine", "tr@2", "--json"
    comparison = json.loads(command("compare", "banana", *sides))
    assert "the left sent 'bAnA" in comparison["conflict"]["message"]
    made_by = [registry.maybe_engine_of(comparison[side]).key for side in ("left", "right")]
    assert made_by == ["tr@1", "tr@2"]


def test_it_is_listed_and_installed(capsys):
    assert main(["engines", "install", "tr@2", "--json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["version"], err) == ("2", "chunkscope: tr@2: Fetched tr 2.\n")
    assert [status["name"] for status in ask("engines")["engines"]] == registry.KEYS


def test_the_service_and_the_page_run_it():
    trace = operations.TRACE(RunRequest("banana", Settings(engine="tr@1")))["trace"]
    assert ask("trace", source="banana", engine="tr@1") == {"trace": trace}
    verdicts = [line["verdict"] for line in ask_for_lines("verdicts", source="banana")]
    assert [each["engine"] for each in verdicts if each["verdict"] != "sound"] == ["tr@1"]
    described = operations.CATALOG(EmptyRequest())["engines"]["tr@2"]
    assert (described["name"], described["capabilities"]["installable"]) == ("tr", True)


def test_an_engine_is_named_only_in_its_folder_and_the_registry():
    folder = ROOT / "playground" / "engines"
    names = {path.parent.name for path in folder.glob("*/driver.py")}
    named = {
        (path.relative_to(ROOT / "playground").as_posix(), node.value)
        for path in (ROOT / "playground").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
        if folder / node.value not in path.parents and path != folder / "registry.py"
    }
    assert named == {
        ("model/settings.py", "builtin"),  # the default
        ("engines/host/worker/no_torch.py", "transformers"),  # the library, which others import
        ("engines/vllm/release.py", "transformers"),  # the library again
        ("engines/vllm/adapter.py", "transformers"),  # and as a name that a plugin must not take
        ("engines/sglang/adapter.py", "transformers"),
    }
