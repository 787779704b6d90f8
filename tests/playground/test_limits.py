"""A saved trace has a limit of its own, and whatever is over a limit is refused unread."""

import json
import resource
import subprocess
import sys

import pytest

from playground.cli import main
from playground.exports.html import html
from playground.model import limits
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.playground.page_requests import ask_for_lines

SMALL = trace_source("ab", Settings())
OVER = "a" * (limits.MAX_TEXT_BYTES + 1)
# Room for Python and the largest trace's bytes, and half of what the files below hold.
MEMORY_CAP = 500_000_000


@pytest.mark.parametrize(
    ("source", "settings", "message"),
    [
        (SMALL | {"text": OVER}, Settings(), "output in this trace is over the limit of 2 MB"),
        (SMALL | {"steps": [{"end": 0}] * 250_001}, Settings(), "limit of 250,000 steps"),
        (SMALL | {"notes": [OVER]}, Settings(raw=True), "input is over the limit of 2 MB"),
        ({"version": 1, "engine": OVER}, Settings(), "input is over the limit of 2 MB"),
    ],
    ids=["text", "steps", "raw", "no trace"],
)
def test_a_trace_is_no_way_around_the_limits(source, settings, message):
    with pytest.raises(InputError, match=message):
        trace_source(json.dumps(source), settings)


def test_a_trace_that_would_not_reopen_is_not_saved(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TRACE_BYTES", 1000)
    answers = ask_for_lines("export", source="ab")
    errors = {each["kind"]: each["file"].get("error") for each in answers}
    assert [kind for kind, error in errors.items() if error] == ["html", "trace"]
    assert "Choose larger chunks" in errors["trace"]
    with pytest.raises(InputError, match="This trace is over the limit"):
        html(SMALL)
    with pytest.raises(InputError, match="saved trace is over the limit"):
        trace_source(json.dumps(SMALL), Settings())


@pytest.mark.parametrize("command", [["trace", "--json"], ["export", "--as", "trace"]])
def test_the_command_line_saves_no_such_trace_either(command, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(limits, "MAX_TRACE_BYTES", 1000)
    (file := tmp_path / "output.txt").write_text("ab")
    assert main([*command, str(file)]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "This trace is over the limit" in printed.err


@pytest.mark.slow
@pytest.mark.parametrize("piped", [False, True], ids=["named", "piped"])
@pytest.mark.parametrize(
    ("start", "limit"), [(b"text", "2 MB"), (b'{"version":1,"engine":', "250 MB")]
)
def test_a_huge_file_is_refused_under_a_memory_cap(start, limit, piped, tmp_path, pytestconfig):
    path = tmp_path / "huge"
    with path.open("wb") as file:
        file.write(start)
        file.truncate(2 * MEMORY_CAP)  # A hole, which takes no room on the disk.
    with path.open("rb") as stdin:
        done = subprocess.run(
            [sys.executable, "-m", "playground", "trace", "-" if piped else path],
            stdin=stdin,
            capture_output=True,
            text=True,
            cwd=pytestconfig.rootpath,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
            check=False,
        )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"over the limit of {limit}" in done.stderr
