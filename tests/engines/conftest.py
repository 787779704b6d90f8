"""Tests against other projects' real code. `make test-engines` installs it and runs them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from playground.engines.host import config

WORKER = Path(__file__).with_name("xgrammar_worker.py")
XGRAMMAR = Path(sys.prefix, "xgrammar")


@pytest.fixture(autouse=True)
def default_engine_settings():
    yield
    config.configure()


@pytest.fixture(autouse=True)
def without_fixes(monkeypatch):
    """They cost runs, and depend on which releases are installed. test_fixes.py turns them on."""
    monkeypatch.setenv("CHUNKSCOPE_FIXES", "0")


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
