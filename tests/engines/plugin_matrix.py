"""The plugins, on every case and on a full audit of every format. `make plugin-matrix` runs it."""

import json

import pytest

from parsers import format_names
from playground.cli import main
from playground.cli.status import BAD_INPUT
from playground.engines import registry
from tests.engines.plugin_support import CASES, GALLERY, report_of, served, written

ENGINES = ["vllm", "vllm@0.36.0", "vllm@0.26.0", "vllm@0.13.0", "vllm@0.8.5", "sglang"]
# SGLang reads this format from token ids, before any parser, and its plugin says so.
REFUSED = {("sglang", "ergo")}


def named(key):
    """For `-k`, which takes no `@`: `vllm_usual`, or `vllm_0.13.0`."""
    return key.replace("@", "_") if "@" in key else f"{key}_usual"


@pytest.fixture(scope="module", params=ENGINES, ids=named)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def plugin(engine, tmp_path_factory):
    return written(engine, tmp_path_factory.mktemp("plugin"))


def options(engine, plugin, format):
    return "--engine", engine, "--plugin", plugin, "--tool-parser", f"chunkscope_{format}"


@pytest.mark.parametrize("format", sorted({case["format"] for case in CASES}))
def test_cases(engine, plugin, format, tmp_path, capsys):
    stock = ("engine", "tool_parser", "reasoning_parser")
    cases = [case for case in CASES if case["format"] == format]
    lines = (json.dumps({k: v for k, v in case.items() if k not in stock}) for case in cases)
    (file := tmp_path / "cases.jsonl").write_text("\n".join(lines))
    _, report = report_of(capsys, "check", file, *options(engine, plugin, format))
    assert report["passed"] == len(cases) * ((engine, format) not in REFUSED), report["failures"]


@pytest.mark.parametrize("entry", GALLERY, ids=lambda entry: entry["id"])
def test_gallery(engine, plugin, entry):
    stock = entry["trace"]
    ends = [step["end"] for step in stock["steps"]]
    chunks = [stock["text"][start:end] for start, end in zip([0, *ends], ends, strict=False)]
    same = {key: stock[key] for key in ("starts_in_reasoning", "finish_reason")}
    chunks = list(filter(None, chunks))
    trace = served(engine, plugin, chunks, stock["format"], body=stock["tools"], **same)
    assert (trace["verdict"], trace["findings"]) == ("sound", [])


@pytest.mark.parametrize("format", format_names())
def test_audit(engine, plugin, format, capsys):
    """Every case passes, so none that the stock parser passes is lost."""
    is_usual = "@" not in engine and format in registry.get(engine).formats()
    against = ("--against", engine) * is_usual
    arguments = *options(engine, plugin, format), *against, "--shrink", 0
    if (engine, format) in REFUSED:
        assert main(["audit", *map(str, arguments)]) == BAD_INPUT
        return
    status, report = report_of(capsys, "audit", *arguments)
    [result] = report["formats"]
    assert (result["failures"], result["reasons"]) == ([], {})
    assert (status, result["format"], result["passed"]) == (0, format, result["cases"])
