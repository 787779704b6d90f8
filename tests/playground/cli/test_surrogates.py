"""A lone surrogate, which UTF-8 cannot hold, is printed as its escape by every command."""

import json

import pytest

from playground.exports import KINDS

LONE = "\ud83d"
OUTPUT = f'{LONE}<tool_call>{{"name": "f{LONE}", "arguments": {{"{LONE}": "{LONE}"}}}}</tool_call>'
TOOLS = [{"name": f"f{LONE}", "parameters": {"properties": {LONE: {"enum": [f"a{LONE}"]}}}}]
COMMANDS = [
    ["parse"],
    ["trace"],
    ["trace", "--json"],
    ["compare", "--with-format", "pythonic", "--json"],
    *(["export", "--as", kind] for kind in KINDS),
]


@pytest.fixture
def tools(tmp_path):
    (tmp_path / "tools.json").write_text(json.dumps(TOOLS))
    return tmp_path / "tools.json"


def assert_escaped(done, status=0):
    assert done.returncode == status, done.stderr
    assert "\\ud83d" in done.stdout


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@pytest.mark.slow
def test_in_the_output_and_the_tools(chunkscope, tools, command):
    assert_escaped(chunkscope(*command, "-", "--tools", tools, stdin=json.dumps(OUTPUT)))


@pytest.mark.parametrize("options", [["--format", "hermes"], ["--ebnf"]], ids=" ".join)
def test_in_a_grammar(chunkscope, options):
    tools = [{"name": "f", "parameters": {"properties": {"a": {"enum": [LONE]}}}}]
    assert_escaped(chunkscope("grammar", *options, "--tools", "-", stdin=json.dumps(tools)))


@pytest.mark.parametrize("options", [[], ["--json"]], ids=["table", "json"])
def test_in_a_case_that_fails(chunkscope, options):
    case = {"id": LONE, "output": OUTPUT, "chunks": list(OUTPUT), "expected": {"content": "a"}}
    assert_escaped(chunkscope("check", "-", *options, stdin=json.dumps(case)), status=1)


def test_in_a_conflict(chunkscope):
    source = json.dumps(f"{LONE}[f()]")
    options = ["--format", "hermes", "--with-format", "pythonic"]
    assert_escaped(chunkscope("compare", "-", *options, stdin=source))


def test_in_a_refusal(chunkscope):
    done = chunkscope("parse", "-", stdin=json.dumps({"error": LONE}))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "\\ud83d" in done.stderr


def test_in_a_page_that_is_written(chunkscope, tmp_path):
    done = chunkscope("trace", "-", "--html", tmp_path / "out.html", stdin=json.dumps(OUTPUT))
    assert done.returncode == 0
    assert "\\ud83d" in (tmp_path / "out.html").read_text("utf-8")
