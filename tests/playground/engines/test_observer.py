"""The observer, on a small engine written for the purpose."""

import importlib
import json
import logging
import runpy
import sys

import pytest

from playground.engines.host.worker.log_watch import MAX_LOGS
from playground.engines.host.worker.observer import MAX_CHANGES, Observer
from playground.engines.host.worker.printed import MAX_MESSAGE
from playground.engines.host.worker.sketches import MAX_VALUE

SOURCE = """\
import enum, json, logging

logger = logging.getLogger(__name__)
Mode = enum.Enum("Mode", "TEXT CALL")

class Slot:
    __slots__ = ("name", "owner")
    def __init__(self, owner):
        self.name, self.owner = None, owner

class Parser:
    def __init__(self):
        self.buffer, self.mode, self.calls, self.slots = "", Mode.TEXT, [{}], [Slot(self)]
        self.tokenizer = {"calls": 0}

    @property
    def lazy(self):
        self.buffer = "a property ran"

    def feed(self, chunk):
        self.buffer += chunk
        self.tokenizer["calls"] += 1
        brackets = [c for c in self.buffer if c in "[("]
        return len(brackets)

    def load(self, text):
        return json.loads(text)  # raises

    def attempt(self, text):
        try:
            return self.load(text)
        except ValueError:
            logger.debug("No JSON in %r at %s, from %s", text, self, __file__)  # logs

    def routine(self):
        try:
            import a_module_that_is_absent
        except ImportError:
            pass
        from . import probing
        try:
            next(iter(()))
        except StopIteration:
            return hasattr(Proxy(), "absent")

class Proxy:
    def __getattr__(self, name):
        raise AttributeError(name)
"""


def line_of(comment):
    return next(n for n, line in enumerate(SOURCE.splitlines(), 1) if line.endswith(comment))


@pytest.fixture
def parser(tmp_path, monkeypatch):
    package = tmp_path / "toy"
    package.mkdir()
    (package / "__init__.py").write_text("")
    (package / "parser.py").write_text(SOURCE)
    (package / "probing.py").write_text("try:\n    int('new')\nexcept ValueError:\n    pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("toy.parser").Parser()
    for name in ("toy", "toy.parser", "toy.probing"):
        sys.modules.pop(name, None)


@pytest.fixture
def watch(parser):
    observer = Observer({"tool": parser, "reasoning": None}, ["feed"])

    def run(action, *arguments):
        with observer:
            action(*arguments)
        return observer

    return run


def test_only_what_the_step_changed_is_reported(parser, watch):
    assert watch(parser.feed, "ab").changed == {"tool.buffer": "'ab'"}
    assert watch(parser.feed, "").changed == {}
    assert parser.buffer == "ab"


def test_changes_in_place_and_in_nested_objects_are_found(parser, watch):
    def mutate():
        parser.calls[0]["name"] = parser.slots[0].name = "tide"
        parser.mode = type(parser.mode).CALL

    assert watch(mutate).changed == {
        "tool.mode": "Mode.CALL",
        "tool.calls": "[{'name': 'tide'}]",
        "tool.slots[0].name": "'tide'",
    }


def test_a_long_value_is_shortened_and_its_growth_still_shows(parser, watch):
    watch(parser.feed, "x" * 100_000)
    shown = watch(parser.feed, "x").changed["tool.buffer"]
    assert "100001" in shown
    assert len(shown) <= MAX_VALUE


def test_a_step_is_bounded_however_much_happens(parser, watch):
    def flood():
        vars(parser).update({f"field{n}": [["y" * 999] * 999] * 999 for n in range(100)})
        for n in range(100):
            parser.attempt(f"{n}?" * 999)

    seen = watch(flood)
    assert len(seen.changed) == MAX_CHANGES + 1
    assert seen.changed["…"] == f"{100 - MAX_CHANGES} more"
    assert max(map(len, seen.changed.values())) <= MAX_VALUE
    assert len(seen.logs) == MAX_LOGS + 1
    assert max(len(log["message"]) for log in seen.logs) <= MAX_MESSAGE


def test_a_swallowed_exception_and_a_debug_line_come_with_file_and_line(parser, watch, tmp_path):
    logs = watch(parser.attempt, "?").logs
    assert [(log["level"], log["file"], log["line"]) for log in logs] == [
        ("exception", "toy/parser.py", line_of("# raises")),
        ("debug", "toy/parser.py", line_of("# logs")),
    ]
    assert logs[0]["message"].startswith("JSONDecodeError: Expecting value")
    assert logs[1]["message"] == "No JSON in '?' at <toy.parser.Parser object>, from toy/parser.py"
    assert str(tmp_path) not in json.dumps(logs)


def test_routine_exceptions_are_left_out(parser, watch):
    assert watch(parser.routine).logs == []
    assert "toy.probing" in sys.modules


def test_chosen_locals_are_read_on_return(parser, watch):
    assert watch(parser.feed, "[f(").locals["feed"]["brackets"] == ["[", "("]
    assert watch(parser.attempt, "1").locals == {}


def test_an_exception_that_escapes_is_not_swallowed_and_everything_is_put_back(parser):
    logger = logging.getLogger("toy")
    before = sys.gettrace(), logger.level, logger.propagate, list(logging.root.handlers)
    observer = Observer({"": parser})
    with pytest.raises(json.JSONDecodeError), observer as seen:
        parser.load(parser.feed("?") or "?")
    assert (seen.logs, seen.changed) == ([], {"buffer": "'?'"})
    assert (sys.gettrace(), logger.level, logger.propagate, logging.root.handlers) == before


PLUGIN = """\
from toy.parser import Parser
class Mine(Parser):
    def feed(self, chunk):
        try:
            {}[chunk]
        except KeyError:
            self.buffer = chunk
"""


def test_a_plugin_outside_the_package_is_watched_too(parser, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(PLUGIN)
    parser.inner = runpy.run_path(str(plugin))["Mine"]()
    with Observer({"tool": parser}) as seen:
        parser.inner.feed("key")
    assert seen.changed == {"tool.inner.buffer": "'key'"}
    assert seen.logs == [
        {"level": "exception", "message": "KeyError: 'key'", "file": "mine.py", "line": 5}
    ]


def test_tracing_stops_once_its_time_is_spent_unless_locals_are_read(parser, watch, monkeypatch):
    monkeypatch.setattr("playground.engines.host.worker.observer.MAX_TRACED_SECONDS", -1)
    assert [watch(parser.feed, "[").locals["feed"]["brackets"] for _ in "12"] == [["["], ["[", "["]]
    assert (
        "no exceptions or locals after this step" in watch(parser.attempt, "?").logs[-1]["message"]
    )
    assert [log["level"] for log in watch(parser.attempt, "?").logs] == ["debug"]
    assert watch(parser.feed, "x").changed == {"tool.buffer": "'[[x'"}


def test_with_no_parser_there_is_nothing_to_see():
    with Observer({}) as seen:
        json.loads("1")
    assert (seen.changed, seen.logs, seen.locals) == ({}, [], {})
