"""`chunkscope plugin`: what it writes, what it prints, and what it refuses."""

import json
import shlex

import pytest

from parsers import format_names
from playground.cli import main
from tests.playground.plugins.support import manifest_of

HERON = {"version": 2, "name": "heron", "extends": "hermes", "rename": {"<tool_call>": "<act>"}}


@pytest.fixture
def plugin(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: (main(["plugin", *map(str, args)]), *capsys.readouterr())


def flags_of(out):
    words = shlex.split(json.loads(out)["flags"])
    return dict(zip(words[1::2], words[2::2], strict=True))


def test_it_prints_the_flags_with_the_whole_path(plugin, tmp_path):
    status, out, _ = plugin("vllm", "--out", "my parsers.py", "--format", "qwen", "--json")
    path = str(tmp_path / "my parsers.py")
    assert (status, json.loads(out)["path"]) == (0, path)
    assert flags_of(out) == {
        "--tool-parser-plugin": path,
        "--tool-call-parser": "chunkscope_hermes",
        "--reasoning-parser-plugin": path,
        "--reasoning-parser": "chunkscope_hermes",
    }


def test_a_format_that_never_thinks_needs_no_reasoning_parser(plugin):
    _, out, _ = plugin("vllm", "--out", "p.py", "--format", "pythonic", "--json")
    assert [*flags_of(out)] == ["--tool-parser-plugin", "--tool-call-parser"]


def test_every_format_is_in_it_and_it_is_the_same_each_time(plugin, tmp_path):
    _, out, _ = plugin("vllm", "--out", "a.py")
    plugin("vllm", "--out", "elsewhere/b.py", "--format", "hermes")
    assert "--tool-call-parser chunkscope_FORMAT" in out
    assert (tmp_path / "a.py").read_bytes() == (tmp_path / "elsewhere/b.py").read_bytes()
    assert [*manifest_of(tmp_path / "a.py")] == [f"chunkscope_{n}" for n in format_names()]


@pytest.mark.parametrize(("name", "parser"), [("heron", "heron"), ("hermes", "custom_hermes")])
def test_a_definition_is_added_and_replaces_nothing(plugin, tmp_path, name, parser):
    definition = {**HERON, "name": name, "summary": '"""; raise SystemExit #'}
    (tmp_path / "mine.json").write_text(json.dumps(definition))
    _, out, _ = plugin("vllm", "--out", "p.py", "--format", "mine.json", "--json")
    formats = manifest_of(tmp_path / "p.py")
    assert flags_of(out)["--tool-call-parser"] == f"chunkscope_{parser}"
    assert (formats[f"chunkscope_{parser}"], formats["chunkscope_hermes"]) == (definition, "hermes")
    assert "SystemExit" not in (tmp_path / "p.py").read_text()


def test_a_template_gives_the_format(plugin, tmp_path):
    arguments = "{{ c.function.arguments | tojson }}"
    call = '<|act|>{"name": "{{ c.function.name }}", "arguments": ' + arguments + "}<|/act|>"
    turn = "{{ m.content or '' }}{% for c in m.tool_calls or [] %}" + call + "{% endfor %}"
    (tmp_path / "t.jinja").write_text(
        "{{ tools | tojson }}{% for m in messages %}<|im_start|>{{ m.role }}\n"
        + turn
        + "<|im_end|>{% endfor %}"
        "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )
    status, out, err = plugin("vllm", "--out", "p.py", "--chat-template", "t.jinja", "--json")
    assert status == 0, err
    added = manifest_of(tmp_path / "p.py")[flags_of(out)["--tool-call-parser"]]
    assert "<|act|>" in json.dumps(added)


@pytest.mark.parametrize(
    ("options", "is_said"),
    [((), True), (("--format", "harmony"), True), (("--format", "hermes"), False)],
)
def test_it_says_that_harmony_is_hard_wired(plugin, options, is_said):
    assert ("own Harmony code" in plugin("vllm", "--out", "p.py", *options)[2]) == is_said


@pytest.mark.parametrize("out", [".", "new/folder"])
def test_a_folder_gets_a_file(plugin, tmp_path, out):
    for _ in range(2):
        assert plugin("vllm", "--out", out)[0] == 0
    assert [path.name for path in (tmp_path / out).iterdir()] == ["chunkscope_plugin.py"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["vllm", "--out", "mine.py"], "is not a plugin that Chunkscope wrote"),
        (["vllm", "--out", "mine.py/p.py"], "cannot be written"),
        (["vllm", "--out", "p.txt"], "neither a folder nor a .py file"),
        (["vllm", "--out", "parsers.py"], "as the module parsers"),
        (["vllm", "--out", "json.py"], "as the module json"),
        (["vllm", "--out", ""], "is empty"),
        (["vllm", "--out", "p.py", "--format", "hermez"], "Unknown format"),
        (["vllm", "--out", "p.py", "--format", "hermes", "--chat-template", "t"], "not both"),
        (["ollama", "--out", "p.py"], "loads no parser plugin"),
    ],
)
def test_a_refusal_writes_nothing(plugin, tmp_path, arguments, says):
    (tmp_path / "mine.py").write_text("mine = 1")
    status, out, err = plugin(*arguments)
    assert (status, out) == (2, "")
    assert says in err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine.py": "mine = 1"}
