"""Exported tests, run by pytest in each engine's own environment."""

import ast
import importlib.metadata
import json
import os
import runpy
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest

from parsers import parse, write
from playground.engines import registry
from playground.engines.host import config, environments
from playground.exports.pytest_file import pytest_file
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.engines.samples_support import CALLS, plain, run
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS

ENGINES = ("builtin", "vllm", "sglang", "transformers")
PYTEST_PACKAGES = ("pytest", "pluggy", "iniconfig", "packaging", "pygments")
PASSED = {"test_streaming": None, "test_whole_text": None}
AWKWARD = "a \"\"\" ''' \\ \\n \\N{x} \0 \r \u2028 \x0c $job ${x} {y} # \u202e 👋 \ud83d z"

PLUGIN = """\
from vllm.tool_parsers import ToolParserManager

ToolParserManager.register_module("mine", module=ToolParserManager.get_tool_parser("hermes"))
"""


def ours(trace):
    options = {key: trace[key] for key in ("tools", "starts_in_reasoning", "finish_reason")}
    message = parse(trace["text"], trace.get("custom_format") or trace["format"], **options)
    return plain(message.to_dict())


def last_error(failure):
    """The lines that pytest marks as the error, without the source that it quotes."""
    return "\n".join(line for line in failure.text.split("\n") if line.startswith("E "))


@pytest.fixture(scope="module")
def lent_pytest(tmp_path_factory):
    """A folder with pytest and nothing else of our environment."""
    folder = tmp_path_factory.mktemp("lent")
    for package in map(importlib.metadata.distribution, PYTEST_PACKAGES):
        for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            (folder / name).symlink_to(package.locate_file(name))
    return folder


@pytest.fixture
def outcomes(tmp_path, lent_pytest):
    """Export a trace and run the file. Gives each test's failure, or `None` if it passed."""

    def run_exported(trace, expected=None, *, release=None, as_recorded=True):
        source = pytest_file(trace, expected or ours(trace))
        (tmp_path / "test_case.py").write_text(source, encoding="utf-8")
        engine = trace["engine"]["name"]
        installed = registry.get(engine).capabilities.installable
        python = (
            environments.find(registry.get(engine).package).python if installed else sys.executable
        )
        path = os.pathsep.join(map(str, filter(None, [release, lent_pytest])))
        variables = {"PYTHONPATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [python, "-m", "pytest", "-vv", "--junitxml=report.xml"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | variables, timeout=900, check=False)
        cases = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
        found = {case.get("name"): last_error(case[0]) if len(case) else None for case in cases}
        claim = ast.get_docstring(ast.parse(source)).split("\n")[2]
        if as_recorded:
            assert ("Both tests pass" in claim) == (found == PASSED)
            assert all(found[name] for name in PASSED if name in claim)
        return found

    return run_exported


@pytest.fixture
def configure():
    yield config.configure
    config.configure()


@pytest.mark.parametrize("engine", ENGINES)
def test_it_passes_on_a_sound_input(engine, outcomes):
    assert outcomes(run(engine, SAMPLES["hermes"], "hermes")) == PASSED


@pytest.mark.parametrize(
    ("engine", "format", "body", "skips", "calls"),
    [
        ("vllm", "hermes", {"parallel_tool_calls": False}, None, 1),
        ("vllm", "lfm2", {"tool_choice": "none"}, None, 0),
        ("sglang", "hermes", {"tool_choice": "none"}, None, 0),
        ("sglang", "deepseek_v4", {}, None, 2),
        ("builtin", "hermes", {}, True, 0),
    ],
)
def test_it_replays_the_request(engine, format, body, skips, calls, outcomes):
    tools = json.dumps({"tools": TOOLS, **body})
    settings = Settings(format, tools, engine=engine, skip_special_tokens=skips)
    trace = trace_source(write(format, tool_calls=CALLS), settings)
    assert len(trace["result"]["tool_calls"]) == calls
    assert outcomes(trace, plain(trace["result"])) == PASSED


def test_vllm_fails_only_in_the_stream_with_the_arguments_that_it_sent(outcomes):
    tools = [{"type": "function", "function": {"name": "f"}}]
    trace = run("vllm", '[f(d={"a": {"b": -0.25}})]', "pythonic", tools=tools)
    found = outcomes(trace)
    assert found["test_whole_text"] is None
    [call] = trace["message"]["tool_calls"]
    assert (sent := json.loads(call["arguments"])) != {"d": {"a": {"b": -0.25}}}
    assert f"'arguments': {sent!r}" in found["test_streaming"]


def test_an_old_releases_fault_fails_by_its_version_and_passes_after_an_upgrade(outcomes, capfd):
    trace = run("vllm@0.13.0", write("hermes", tool_calls=CALLS[1:]), "hermes")
    found = outcomes(trace, release=registry.get("vllm@0.13.0").source_root())
    assert ("not JSON: " in found["test_streaming"], found["test_whole_text"]) == (True, None)
    assert "TESTING vllm 0.13.0, recorded with 'vllm 0.13.0'" in capfd.readouterr().out
    assert outcomes(trace, as_recorded=False) == PASSED


def test_sglang_fails_both_ways_with_the_call_that_it_lost(outcomes):
    found = outcomes(run("sglang", "[tide(days=-5)]", "pythonic"))
    lost = "{'tool_calls': []} != {'tool_calls': [{'name': 'tide', 'arguments': {'days': -5}}]}"
    assert [lost in found[name] for name in PASSED] == [True, True]


def test_transformers_fails_with_the_exception_that_it_raised(outcomes):
    trace = run("transformers", '<tool_call>\n{"name": "ti', "hermes", finish_reason="length")
    found = outcomes(trace)
    assert found["test_streaming"] is None
    assert "ValueError: json parser could not parse" in found["test_whole_text"]


def test_a_models_fault_passes_and_says_so(outcomes):
    tools = [{"type": "function", "function": {"name": "f", "parameters": {"required": ["n"]}}}]
    trace = trace_source("[f(m=1)]", Settings("pythonic", json.dumps(tools), engine="vllm"))
    assert ([each["cause"] for each in trace["findings"]], outcomes(trace)) == (["model"], PASSED)


def test_a_hang_fails_at_the_time_limit_and_shows_where(outcomes, configure):
    configure(timeout=3)
    calls = ", ".join(f"tide(port='city number {n}', days={n})" for n in range(30))
    found = outcomes(run("sglang", f"[{calls}]", "pythonic"))
    for name in PASSED:
        assert "The parser did not finish in 3 s" in found[name]
        assert "pythonic_detector.py" in found[name]


def test_a_plugin_is_loaded_from_beside_the_file(outcomes, configure, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    configure(plugins={"vllm": tmp_path / "mine.py"})
    assert outcomes(run("vllm", SAMPLES["hermes"], "hermes", tool_parser="mine")) == PASSED
    assert str(tmp_path) not in (tmp_path / "test_case.py").read_text(encoding="utf-8")


def test_a_value_of_another_type_fails_though_python_takes_it_for_equal(outcomes):
    trace = run("builtin", "[tide(days=1)]", "pythonic")
    found = outcomes(
        trace, ours(trace) | {"tool_calls": [CALLS[0] | {"arguments": {"days": True}}]}
    )
    assert ['"days": true' in found[name] for name in PASSED] == [True, True]


def test_the_start_of_a_call_that_was_cut_off_is_no_fault(outcomes):
    trace = run("builtin", '[moon(), tide(port="Bre', "pythonic", finish_reason="length")
    assert len(trace["message"]["tool_calls"]) == 2
    assert outcomes(trace) == PASSED


def test_a_format_of_your_own_goes_with_the_file(outcomes):
    markers = {"<tool_call>": "<do>", "</tool_call>": "</do>"}
    own = json.dumps({"version": 1, "base": "hermes", "markers": markers})
    trace = run("builtin", write(own, tool_calls=CALLS), own)
    assert outcomes(trace, {"reasoning": None, "content": None, "tool_calls": CALLS}) == PASSED


def test_text_stays_text(outcomes, tmp_path):
    tools = [{"type": "function", "function": {"name": "f", "description": "x"}}]
    deep = json.loads("[" * 230 + "]" * 230)
    arguments = json.dumps({AWKWARD: AWKWARD, "deep": deep})[:-1] + ', "big": 1e999}'
    text = f'<tool_call>{{"name": "f", "arguments": {arguments}}}</tool_call>'
    trace = run("builtin", text, "hermes", tools=tools, chunking="whole")
    # A lone surrogate is put in afterwards, since it cannot be pasted.
    trace["tools"][0]["function"]["description"] = trace["engine"]["version"] = AWKWARD
    trace["text"] += AWKWARD
    trace["message"]["content"] = trace["result"]["content"] = AWKWARD
    assert outcomes(trace) == PASSED
    names = runpy.run_path(str(tmp_path / "test_case.py"))
    assert names["CHUNKS"] == [text, AWKWARD]
    assert (names["TOOLS"], names["EXPECTED"]) == (trace["tools"], ours(trace))


@pytest.mark.parametrize("engine", ENGINES)
def test_the_file_stands_alone_and_defines_nothing_twice(engine):
    trace = run(engine, SAMPLES["hermes"], "hermes")
    source = pytest_file(trace, ours(trace))
    nodes = list(ast.walk(module := ast.parse(source)))
    imported = [node.module or "." for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    foreign = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert foreign <= {"parsers" if engine == "builtin" else engine}
    defined = Counter(getattr(node, "name", None) for node in module.body)
    defined.update(node.targets[0].id for node in module.body if isinstance(node, ast.Assign))
    assert [name for name, count in defined.items() if name and count > 1] == []
    assert source.index("CHUNKS =") < source.index("def test_") < source.index("class Driver")
