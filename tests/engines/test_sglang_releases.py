"""Two old releases of SGLang, each through its own serving code."""

import json
import shutil
import subprocess

import pytest

from parsers import parse, write
from playground.engines import registry
from playground.engines.host import config
from playground.exports.pytest_file import pytest_file
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.engines.samples_support import CALLS, both, held_after, plain, run, states
from tests.parsers.support import TOOLS

OLDEST, MIDDLE, USUAL = "sglang@0.4.10", "sglang@0.5.9", "sglang"
SHARED = ["hermes", "llama3_json", "pythonic", "glm45", "kimi_k2", "qwen3_coder"]
LATER = ["mistral", "glm47", "deepseek_v31", "deepseek_v32", "minimax_m2", "mimo"]


def calls_in(message):
    return [(call["name"], call["arguments"]) for call in message["tool_calls"]]


def judged(engine, text, format, **settings):
    settings = Settings(engine=engine, format=format, tools=json.dumps(TOOLS), raw=True, **settings)
    return trace_source(text, settings, lines=False)


@pytest.mark.parametrize(
    ("engine", "format"),
    [*((OLDEST, each) for each in SHARED), *((MIDDLE, each) for each in SHARED + LATER)],
)
def test_a_plain_call_is_right(engine, format):
    text = write(format, tool_calls=CALLS[:1], starts_in_reasoning=False)
    expected = plain(parse(text, format, tools=TOOLS, starts_in_reasoning=False).to_dict())
    trace = run(engine, text, format, starts_in_reasoning=False)
    assert both(trace) == (expected, expected)
    assert "stand_in" not in trace


@pytest.mark.parametrize(
    ("format", "engine", "streamed"),
    [
        ("hermes", OLDEST, ["tide"]),
        ("hermes", MIDDLE, ["tide", "moon"]),
        ("qwen3_coder", OLDEST, ["tidemoon"]),
        ("qwen3_coder", MIDDLE, ["tide", "moon"]),
    ],
)
def test_the_oldest_loses_a_second_call_or_runs_it_into_the_first(format, engine, streamed):
    trace = run(engine, write(format, tool_calls=CALLS), format, chunking="markers:4")
    assert [name for name, _ in calls_in(trace["message"])] == streamed
    assert plain(trace["result"])["tool_calls"] == CALLS


@pytest.mark.parametrize(("engine", "arguments"), [(MIDDLE, "{}{}"), (USUAL, "{}")])
def test_the_check_for_unstreamed_arguments_once_sent_empty_ones_twice(engine, arguments):
    trace = judged(engine, write("glm45", tool_calls=CALLS[1:]), "glm45", chunking="markers:4")
    assert calls_in(trace["message"]) == [("moon", arguments)]
    assert trace["verdict"] == ("sound" if engine == USUAL else "faulty")
    assert ("delta" in trace["steps"][-1]) == (engine == MIDDLE)


@pytest.mark.parametrize(("engine", "rules"), [(OLDEST, []), (MIDDLE, ["not_json"]), (USUAL, [])])
def test_what_a_forced_call_is_read_as_depends_on_the_release(engine, rules):
    body = {"tools": TOOLS, "tool_choice": "required"}
    trace = run(engine, write("kimi_k2", tool_calls=CALLS[:1]), "kimi_k2", tools=body)
    assert trace.get("call_rules", []) == rules
    assert bool(trace["result"]["tool_calls"]) == (not rules)


def test_the_token_that_ends_a_harmony_call_reaches_the_parser():
    text = write("harmony", reasoning="Hm.", tool_calls=CALLS[:1])
    assert [each["tool_calls"] for each in both(run(MIDDLE, text, "harmony"))] == [CALLS[:1]] * 2


def test_each_server_decides_whether_special_tokens_are_skipped():
    body = {"tools": TOOLS, "tool_choice": "none"}
    text = "[THINK]Hm.[/THINK]Yes."
    assert run(MIDDLE, text, "mistral", tools=body, chunking="chars:3")["message"]["content"] == (
        "Hm.Yes."
    )
    assert run(USUAL, text, "mistral", tools=body)["message"]["reasoning"] == "Hm."


def test_an_open_block_that_a_release_cannot_be_told_of_is_not_its_fault():
    text = "Hm.</think>Yes."
    assert judged(OLDEST, text, "hermes")["verdict"] == "unchecked"
    assert judged(OLDEST, text, "hermes", reasoning_parser="deepseek-r1")["verdict"] == "sound"
    assert judged(MIDDLE, text, "hermes")["verdict"] == "sound"


@pytest.mark.parametrize("engine", [OLDEST, MIDDLE])
def test_reasoning_runs_with_no_tool_parser(engine):
    trace = run(engine, "<think>Hm.</think>Yes.", "hermes", tool_parser="none")
    assert [(each["reasoning"], each["content"]) for each in both(trace)] == [("Hm.", "Yes.")] * 2


@pytest.mark.parametrize("engine", [OLDEST, MIDDLE])
def test_state_and_held_text_are_read(engine):
    chunks = ["<think>", "Hm", "</think>", "[ti", 'de(port="x")]']
    trace = run(engine, chunks, "pythonic", reasoning_parser="qwen3")
    assert states(trace) == ["REASONING", "CONTENT", "BUFFERING", "CONTENT"]
    assert held_after(trace, 4) == "[ti"


def test_an_exported_test_stands_alone_and_shows_the_fault(tmp_path):
    text = write("qwen3_coder", tool_calls=CALLS)
    trace = judged(OLDEST, text, "qwen3_coder", chunking="markers:4")
    path = tmp_path / "test_case.py"
    path.write_text(pytest_file(trace, plain(trace["result"])), encoding="utf-8")
    launch = registry.get(OLDEST).launch()
    script = "import test_case as case; case.test_whole_text(); case.test_streaming()"
    done = subprocess.run(
        [launch.python, "-c", script],
        cwd=tmp_path,
        env={"PYTHONPATH": str(launch.source)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "in test_streaming" in done.stderr
    assert "assert observed == EXPECTED" in done.stderr


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """An unbuilt checkout, whose parsers each lean on something that only a server has."""
    folder = tmp_path_factory.mktemp("checkout")
    package = folder / "python/sglang"
    shutil.copytree(registry.get(MIDDLE).source_root() / "sglang", package)
    (package / "_version.py").unlink()
    (package / "srt/gpu_only.py").write_text("raise RuntimeError('No GPU')\n")
    serving = package / "srt/entrypoints/openai/serving_chat.py"
    serving.write_text(serving.read_text(encoding="utf-8") + LEANING, encoding="utf-8")
    return folder


LEANING = """
import absent_library
from sglang.srt import gpu_only

_process_tool_calls = OpenAIServingChat._process_tool_calls


def _leaning(self, text, *args):
    hasattr(self.tokenizer_manager, "probed")
    assert self.tokenizer_manager.server_args.log_level == "info"
    try:
        if "library" in text:
            absent_library.repair(text)
        if "module" in text:
            gpu_only.repair(text)
        if "attribute" in text:
            self.tokenizer_manager.novelty
        if "import" in text:
            import absent_late
    except Exception:
        pass
    return _process_tool_calls(self, text, *args)


OpenAIServingChat._process_tool_calls = _leaning
"""


@pytest.mark.parametrize(
    ("text", "lacked"),
    [
        ("library", "absent_library.repair"),
        ("module", "sglang.srt.gpu_only.repair"),
        ("attribute", "novelty from the tokenizer manager"),
        ("import", "absent_late"),
        ("nothing", None),
    ],
)
def test_a_run_that_leans_on_a_stand_in_is_unchecked(checkout, text, lacked):
    config.configure(places={"sglang@mine": checkout})
    trace = judged("sglang@mine", text, "hermes")
    assert trace["verdict"] == ("unchecked" if lacked else "sound")
    assert not lacked or f"SGLang used {lacked}, which" in trace["stand_in"]
