"""Tests against other projects' real code. `make test-engines` installs it and runs them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from parsers.inspection import resolve_format
from playground.engines.host import config
from tests.engines.plugin_support import answer_of, start_in, written
from tests.engines.vllm_plugin_support import HERON

WORKER = Path(__file__).with_name("xgrammar_worker.py")
XGRAMMAR = Path(sys.prefix, "xgrammar")


@pytest.fixture(autouse=True)
def default_engine_settings():
    yield
    config.configure()


@pytest.fixture(scope="module", autouse=True)
def without_fixes():
    """They cost runs, and depend on which releases are installed. test_fixes.py turns them on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHUNKSCOPE_FIXES", "0")
        yield


@pytest.fixture(scope="session")
def accepts():
    """Whether xgrammar takes a text as a whole turn, under a structural tag or EBNF."""
    if not (XGRAMMAR / ".ready").exists():
        pytest.fail("xgrammar is not installed. Run these tests with: make test-engines")
    command = [sys.executable, WORKER, XGRAMMAR]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as worker:

        def ask(grammar, text):
            print(json.dumps([grammar, text]), file=worker.stdin, flush=True)
            line = worker.stdout.readline()
            assert line, "xgrammar crashed"
            verdict = json.loads(line)
            assert isinstance(verdict, bool), f"xgrammar refused the grammar: {verdict}"
            return verdict

        yield ask
        worker.kill()


@pytest.fixture(scope="session")
def probes(tmp_path_factory):
    """Each loads two different plugins, and each of those for both of its flags."""
    heron = written("vllm", tmp_path_factory.mktemp("heron"), resolve_format(HERON))
    plain = written("vllm", tmp_path_factory.mktemp("plain"))
    started = {}

    def probe(key):
        if key not in started:
            started[key] = start_in(key, "tests.engines.vllm_probe", heron, plain)
        return started[key]

    yield probe
    for process in started.values():
        process.communicate()


@pytest.fixture
def release(request, probes):
    """Asks `vllm_probe.py` a question, in the release that is the parameter."""
    return lambda *question: answer_of(probes(request.param), question)
