"""The limits hold on every command, from a file and from standard input."""

import json
import resource
import subprocess
import sys
from contextlib import suppress

import pytest

from playground.cli import COMMANDS, main
from playground.model import limits

pytestmark = pytest.mark.slow

# Each command that reads a model's output or cases, up to that file's name.
READERS = {
    "parse": ["parse"],
    "trace": ["trace"],
    "detect": ["detect"],
    "check": ["check"],
    "hunt": ["hunt"],
    "compare": ["compare", "--with-format", "pythonic"],
    "verdicts": ["verdicts"],
    "bisect": ["bisect", "--engine", "vllm"],
    "export": ["export", "--as", "case"],
    "triage": ["triage"],
}
GRAMMAR = ["grammar", "--format", "hermes"]
# Every way to name a file. Standard input stands in for it as `-`.
FILES = {
    **READERS,
    "infer": ["infer"],
    "template": ["parse", __file__, "--chat-template"],
    "tools": ["parse", __file__, "--tools"],
    "check's tools": ["check", __file__, "--tools"],
    **{
        f"grammar {option}": [*GRAMMAR, option]
        for option in ("--tools", "--response-format", "--structured-outputs")
    },
}
MEMORY_CAP = 400 * 2**20


def each(table, *names):
    return pytest.mark.parametrize(
        "command", [table[n] for n in names or table], ids=names or table
    )


def call(arguments):
    return f'<tool_call>{{"name": "f", "arguments": {arguments}}}</tool_call>'


def nested(levels):
    return '{"items":' * (levels - 1) + "{}" + "}" * (levels - 1)


def assert_refused(status, out, err, limit):
    assert (status, out) == (2, "")
    assert err.count("\n") == 1
    assert limit in err


@pytest.fixture
def run(capsys):
    return lambda *args: (main([*map(str, args)]), *capsys.readouterr())


@pytest.fixture
def file(tmp_path):
    def write(text, name="input.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def test_every_command_that_reads_is_covered():
    assert COMMANDS.keys() - READERS.keys() == {
        "audit",
        "serve",
        "proxy",
        "formats",
        "engines",
        "grammar",
        "plugin",
        "site",
        "infer",
    }


@each(FILES)
def test_a_file_just_over_the_limit_is_refused(run, file, command):
    assert_refused(*run(*command, file("é" * (limits.MAX_TEXT_BYTES // 2) + "a")), "2 MB")


@each(FILES)
def test_standard_input_just_over_the_limit_is_refused(chunkscope, command):
    done = chunkscope(*command, "-", stdin="a" * (limits.MAX_TEXT_BYTES + 1))
    assert_refused(done.returncode, done.stdout, done.stderr, "2 MB")


@each(FILES)
def test_endless_standard_input_is_refused_under_a_memory_cap(pytestconfig, command):
    with subprocess.Popen(
        [sys.executable, "-m", "playground", *command, "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        cwd=pytestconfig.rootpath,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),  # noqa: PLW1509
    ) as process:
        with suppress(BrokenPipeError):
            while True:
                process.stdin.write(b"a\n" * 32_768)
        out, err = process.stdout.read().decode(), process.stderr.read().decode()
    assert_refused(process.returncode, out, err, "2 MB")


@pytest.mark.parametrize("command", [["parse", __file__], ["grammar"]], ids=["parse", "grammar"])
def test_a_definition_over_the_limit_is_refused(run, file, command):
    definition = '{"version": 1, "base": "hermes"}'.ljust(limits.MAX_TEXT_BYTES + 1)
    assert_refused(*run(*command, "--format", file(definition)), "2 MB")


def test_a_file_at_the_limit_is_read(run, file):
    status, out, _ = run("parse", file("a" * limits.MAX_TEXT_BYTES))
    assert (status, len(json.loads(out)["content"])) == (0, limits.MAX_TEXT_BYTES)


@each(READERS, "trace", "compare", "verdicts", "export")
def test_too_many_steps_are_refused(run, file, command):
    path = file("a" * limits.MAX_STEPS)
    assert_refused(*run(*command, path, "--chunking", "chars:1"), "250,000")


def test_check_cuts_a_long_case_no_finer_than_the_limit_allows(run, file, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 100)
    cases = [{"output": "a" * n, "expected": {"content": "a" * n}} for n in (99, 100, 199, 5000)]
    path = file("\n".join(map(json.dumps, cases)))
    assert run("check", path)[:2] == (0, "4 passed, 0 failed\n")
    status, out, _ = run("check", path, "--chunking", "chars:1", "--json")
    problems = [failure["problem"] for failure in json.loads(out)["failures"]]
    assert (status, ["over the limit" in problem for problem in problems]) == (1, [True] * 3)


@pytest.mark.parametrize(
    "command",
    [*([*command, __file__] for command in READERS.values()), GRAMMAR],
    ids=[*READERS, "grammar"],
)
@pytest.mark.parametrize("levels", [257, 100_000])
def test_a_schema_that_nests_too_deeply_is_refused(run, file, command, levels):
    tools = file(f'[{{"name": "f", "parameters": {nested(levels)}}}]')
    assert_refused(*run(*command, "--tools", tools), "256")


@each(READERS, "parse", "trace", "export")
def test_arguments_and_a_schema_at_the_deepest_are_read(run, file, command):
    """The object that holds the arguments does not count as a level."""
    tools = file(f'[{{"name": "f", "parameters": {nested(256)}}}]', "tools.json")
    status, out, _ = run(*command, file(call(nested(257))), "--tools", tools, "--json")
    printed = json.loads(out)
    message = printed.get("result") or printed.get("expected") or printed
    assert (status, len(message["tool_calls"])) == (0, 1)


@pytest.mark.parametrize("levels", [258, 5_000])
def test_arguments_that_nest_too_deeply_get_a_diagnostic(run, file, levels):
    path = file(call(nested(levels)))
    message = json.loads(run("parse", path)[1])
    trace = json.loads(run("trace", path, "--json")[1])
    assert (message["tool_calls"], len(message["unfinished"])) == ([], 1)
    assert "256" in message["diagnostics"][0]["message"]
    assert "256" in trace["findings"][0]["message"]
