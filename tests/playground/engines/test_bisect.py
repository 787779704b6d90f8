"""Bisection, on an engine whose releases behave as a string of letters says."""

import json
import random
import threading
from itertools import pairwise
from typing import ClassVar

import pytest

from playground.analysis.bisection import Outcome, story
from playground.cli import main
from playground.engines import registry
from playground.engines.builtin.engine import ENGINE as BUILT_IN
from playground.inputs.cases import read_case
from playground.model.engine import Capabilities, Engine
from playground.model.errors import EngineError, InputError, MissingParserError, UndrivableError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import BisectRequest, Caller, ExportRequest, InstallRequest
from playground.service.runs import trace_source

CALL = "[tide(days=1)]"


class Toy(Engine):
    """`r` is right, `2` and `3` send that number, `-` lacks the parser, and `?` will not run."""

    name = title = "toy"
    capabilities = Capabilities(releases=True, installable=True)
    history = ""
    installed: ClassVar[set] = set()
    size = 0

    def inventory(self):
        return {"version": self.version, "tool_parsers": [], "reasoning_parsers": []}

    def reads(self, format):
        return True

    def releases(self):
        return [str(number) for number in range(len(self.history))]

    def installed_versions(self):
        return sorted(self.installed, key=int)

    def install_size(self):
        return self.size

    def install(self, *, force=False):
        yield "Fetching"
        if self.history[int(self.version)] == "?":
            raise UndrivableError("It will not run.")
        self.installed.add(self.version)

    def record(self, recording, **_):
        letter = self.history[int(self.version)]
        if letter == "-":
            raise MissingParserError("It has no such parser.")
        text = recording.text.replace("1", "1" if letter == "r" else letter)
        trace = BUILT_IN().record(recording._replace(text=text))
        return trace | {"text": recording.text, "engine": {"name": "toy", "version": self.version}}


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    kind = registry._kind
    monkeypatch.setattr(registry, "_kind", lambda name: Toy if name == "toy" else kind(name))
    monkeypatch.setattr(registry, "KEYS", ["builtin", "toy"])
    monkeypatch.setattr(Toy, "installed", set())


def bisect(history, engine="toy", caller=Caller.OPERATOR, **fields):
    Toy.history = history
    *_, last = operations.BISECT(BisectRequest(CALL, Settings(engine=engine), **fields), caller)
    assert last["report"]["done"]
    return last["report"]


def changes(report):
    return [(int(c["before"]["version"]), int(c["after"]["version"])) for c in report["changes"]]


@pytest.mark.parametrize(
    ("history", "summary"),
    [
        ("rr22rr" + "r" * 8 + "22", "Wrong since 14, and still in 15."),
        ("2222333rrr", "Wrong since 0 or earlier, fixed in 7."),
        ("rrrr" + "2" * 14 + "rrrr", "Wrong since 4, fixed in 18."),
        ("--22rr", "Wrong since 2, fixed in 4. The parser is missing up to 1."),
        ("r?22?r", "Wrong since 2 or earlier, fixed after 3 and by 5."),
        ("rrrr", "No release that was run, of 0 to 3, is at fault."),
        ("2", "Wrong in 0."),
        ("??", "No release could be run. It will not run."),
        ("22--", "Wrong since 0 or earlier, and still in 1. The parser is missing from 3."),
    ],
)
def test_the_story(history, summary):
    assert bisect(history, engine="toy@2" if "?2" in history else "toy")["summary"] == summary


def test_running_all_finds_a_fault_that_the_search_assumes_away():
    history = "rr22" + "r" * 10 + "33"
    searched = bisect(history)
    assert [each["assumed"] for each in searched["releases"][2:4]] == [True, True]
    whole = bisect(history, all=True)
    assert whole["summary"] == "Wrong since 2, fixed in 4. Wrong again since 14, and still in 15."
    assert whole["coverage"] == "16 of 16 releases were run."


@pytest.mark.parametrize("seed", range(8))
def test_every_change_between_unlike_spells_is_found_and_nothing_is_assumed_wrongly(seed):
    rng = random.Random(seed)
    history = "".join(letter * rng.randint(1, 15) for letter in rng.sample("r234", 4))
    Toy.installed |= set(map(str, rng.sample(range(len(history)), 3)))
    report = bisect(history)
    assert changes(report) == [(n, n + 1) for n, (a, b) in enumerate(pairwise(history)) if a != b]
    for letter, release in zip(history, report["releases"], strict=True):
        (call,) = report["results"][release["result"]]["message"]["tool_calls"]
        assert json.loads(call["arguments"]) == {"days": 1 if letter == "r" else int(letter)}


def test_a_range_installs_nothing_outside_it():
    assert changes(bisect("2222rrrr", first="2", last="v5")) == [(3, 4)]
    assert Toy.installed <= {"2", "3", "4", "5"}
    with pytest.raises(InputError, match=r"in that range\. They go from 0 to 7"):
        bisect("2222rrrr", first="8")
    with pytest.raises(InputError, match="backwards: 6 is newer than 3"):
        bisect("2222rrrr", first="6", last="3")


def test_an_empty_output_gets_no_all_clear():
    with pytest.raises(InputError, match="nothing to bisect"):
        list(operations.BISECT(BisectRequest(" \n", Settings(engine="toy"))))


def test_it_says_that_a_plugin_takes_no_part(monkeypatch):
    monkeypatch.setattr(Toy, "plugin_name", lambda self: None if self.version else "mine.py")
    assert bisect("r")["notes"] == [
        "Each release runs as it was published, without the plugin mine.py."
    ]


def test_a_change_that_is_no_releases_fault_is_still_told():
    def outcome(content):
        message = {"reasoning": None, "content": content, "tool_calls": [], "finish_reason": "stop"}
        return Outcome("run", "The model is at fault.", "sound", message)

    said = story("123", {"1": outcome("a"), "2": outcome("a"), "3": outcome("")})
    assert "differs all the same, from 3. The model is at fault." in said


@pytest.mark.parametrize(
    ("engine", "now"), [("builtin", "builtin"), ("toy@0", "toy 0"), ("toy@1", "")]
)
def test_a_saved_trace_that_is_run_elsewhere_says_so(engine, now):
    Toy.history = "r2"
    saved = json.dumps(trace_source(CALL, Settings(engine="toy@1")))
    assert "made by" not in str(trace_source(saved, Settings())["notes"])
    notes = trace_source(saved, Settings(engine=engine, chunking="whole"))["notes"]
    said = [f"The trace was made by toy 1. This run is on {now}."] * bool(now)
    assert [note for note in notes if "made by" in note] == said


def test_a_case_keeps_its_release():
    Toy.history = "r2"
    (reply,) = operations.EXPORT(ExportRequest(CALL, Settings(engine="toy@1"), "case"))
    case = json.loads(reply["file"]["text"]) | {"only_this_engine": True}
    runs_on = [
        read_case(json.dumps(case), Settings(engine=key)).settings.engine
        for key in ("builtin", "toy")
    ]
    assert runs_on == ["toy@1", "toy"]


def test_large_releases_are_installed_only_when_asked(monkeypatch):
    monkeypatch.setattr(Toy, "size", 900_000_000)
    Toy.installed |= {"1", "4"}
    report = bisect("222rrr")
    assert (report["summary"], Toy.installed) == (
        "Wrong since 1 or earlier, fixed after 1 and by 4.",
        {"1", "4"},
    )
    assert "about 900 MB" in report["releases"][2]["reason"]
    assert changes(bisect("222rrr", install=True)) == [(2, 3)]


def test_a_public_server_installs_nothing():
    Toy.installed |= {"0", "5"}
    assert changes(bisect("222rrr", caller=Caller.PUBLIC, install=True)) == [(0, 5)]
    with pytest.raises(InputError, match="only the engines that its operator installed"):
        list(operations.INSTALL(InstallRequest("toy@2"), Caller.PUBLIC))
    assert Toy.installed == {"0", "5"}


def test_with_no_index_the_installed_releases_are_searched(monkeypatch):
    def releases(_):
        raise EngineError("There is no network.")

    monkeypatch.setattr(Toy, "releases", releases)
    Toy.installed |= {"0", "5"}
    report = bisect("222rrr")
    assert (changes(report), report["notes"][0].endswith("no network.")) == ([(0, 5)], True)


def test_closing_it_ends_the_installs(monkeypatch):
    ended = threading.Semaphore(0)

    def install(_):
        try:
            while True:
                yield "Fetching"
        finally:
            ended.release()

    monkeypatch.setattr(Toy, "install", install)
    Toy.history = "2r"
    reports = operations.BISECT(BisectRequest(CALL, Settings(engine="toy")))
    next(reports)
    reports.close()
    assert [ended.acquire(timeout=60), ended.acquire(timeout=60)] == [True, True]


def test_the_command(tmp_path, capsys):
    Toy.history = "-22222r"
    (tmp_path / "in").write_text(CALL)
    command = ["bisect", str(tmp_path / "in"), "--engine"]
    assert main([*command, "toy", "--all"]) == 0
    out, notes = capsys.readouterr()
    assert ("0 -AAAAAB 6" in out, "auto chose pythonic" in notes) == (True, True)
    assert main([*command, "toy", "--json"]) == 0
    (change,) = json.loads(capsys.readouterr().out)["changes"]
    assert change["before"]["message"]["tool_calls"][0]["arguments"] == '{"days": 2}'
    assert main([*command, "builtin"]) == 2
    assert "no releases to bisect. Choose toy" in capsys.readouterr().err
