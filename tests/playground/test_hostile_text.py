"""Every string of a saved trace is a user's text, in every file and on the terminal."""

import ast
import json
import re
from contextlib import suppress

import pytest
from markdown_it import MarkdownIt

from playground import exports
from playground.cli import main
from playground.model.errors import InputError
from playground.model.printable import plain_word
from tests.playground.hostile_traces import ACTIVE, HOSTILE, hostile, samples

# With these changed, some outputs are refused. So each is tried changed, and as it was.
_NAMES = (".engine.name", ".format", ".result.tool_calls[].arguments", ".custom_format")
COMMANDS = [
    "trace",
    "trace --json",
    "trace --reparse",
    "parse",
    "detect",
    "check",
    "compare --with-chunking whole",
    "export --as markdown",
    "export --as pytest",
]


@pytest.fixture(params=list(samples()))
def sample(request):
    return request.param


@pytest.fixture
def traces(sample):
    whole = hostile(sample)
    assert whole["engine"]["version"] == HOSTILE
    return [whole, hostile(sample, but=_NAMES)]


def check_markdown(text):
    for token in MarkdownIt().parse(text):
        assert token.type != "html_block"
        if token.type == "inline":
            assert [child.type for child in token.children] == ["text"]
            is_title = re.fullmatch(r"Tool-call parsing in [\w.+ -]*: [\w.+-]*", token.content)
            assert is_title or "pwned" not in token.content
            assert "www." not in token.content


def check_pytest(text):
    names = [node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)]
    assert "pwned" not in names


def check_html(text):
    before, _, rest = text.partition('<script type="application/json" id="trace">')
    data, _, after = rest.partition("<")
    assert json.loads(data)["engine"]["version"] == HOSTILE
    assert "pwned" not in before + after


CHECKS = {
    "markdown": check_markdown,
    "pytest": check_pytest,
    "html": check_html,
    "case": json.loads,
    "trace": json.loads,
}


def files_of(trace):
    files = {}
    for kind in exports.KINDS:
        with suppress(InputError):
            files[kind] = exports.export(trace, kind)
    return files


def test_in_an_export_and_its_name(sample, traces):
    for files in map(files_of, traces):
        for kind, (name, text) in files.items():
            assert re.fullmatch(r"\w[\w.+-]{0,80}", name, re.ASCII)
            assert not ACTIVE.search(text)
            CHECKS[kind](text)
    assert files.keys() == files_of(samples()[sample]).keys()


def test_on_the_terminal(traces, tmp_path, capsys):
    for number, trace in enumerate(traces):
        file = tmp_path / f"\x1b[2J{number}.json"
        file.write_text(json.dumps(trace))
        for command in COMMANDS:
            main([*command.split(), str(file)])
            printed = "".join(capsys.readouterr())
            assert not ACTIVE.search(printed), command
            assert command.startswith("export") or "\npwned()" not in printed, command
            assert command != "trace" or "pwned" in printed


@pytest.mark.parametrize("name", ["vllm", "0.35.0", "0.6.1.dev3+g1a2b", "granite_20b_fc", "a-b"])
def test_a_real_name_stays_as_it_is(name):
    assert plain_word(name) == name
