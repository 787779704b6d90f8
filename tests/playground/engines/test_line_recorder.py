"""Recording the lines that ran, on a small engine written for the purpose."""

import importlib
import json
import sys

import pytest

from playground.engines.host.worker import line_recorder
from playground.engines.host.worker.engine_code import EngineCode
from playground.engines.host.worker.line_recorder import LineRecorder
from playground.engines.host.worker.observer import Observer
from playground.engines.host.worker.printed import MAX_PRINTED

SOURCE = """\
import dataclasses, json, sys
from . import logger

@dataclasses.dataclass
class Delta:
    content: str

class Parser:
    def __init__(self):
        self.seen = []

    def feed(self, chunk):
        logger.note(chunk)
        self.seen.append(chunk)
        if chunk == "!":
            chunk = __file__  # rare
        if chunk == "{":
            try:
                return self.load(chunk)  # catches
            except ValueError:
                return None
        return Delta(chunk)  # makes

    def load(self, text):
        return json.loads(text)  # raises

    def talk(self, times):
        print("a", "b", file=sys.stderr)  # prints
        for _ in range(times):
            print("again")

async def serve(parser, inbox):
    while True:
        delta = parser.feed(inbox.pop())
        parser.seen.append("later")
        yield delta and {"content": delta.content}  # yields
"""


def place(comment):
    lines = enumerate(SOURCE.splitlines(), 1)
    return "toy/parser.py", next(n for n, line in lines if line.endswith(f"# {comment}"))


@pytest.fixture
def toy(tmp_path, monkeypatch):
    (package := tmp_path / "toy").mkdir()
    (package / "__init__.py").touch()
    (package / "parser.py").write_text(SOURCE)
    (package / "logger.py").write_text("def note(text):\n    return text\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("toy.parser")
    for name in ("toy", "toy.parser", "toy.logger"):
        sys.modules.pop(name)


@pytest.fixture
def record(toy):
    """What ran for each chunk, as an async generator serves them."""

    def run(chunks, start=0):
        parser, inbox = toy.Parser(), []
        stream = toy.serve(parser, inbox)
        last = len(chunks) - 1
        window = {"start": start, "stop": last + 1, "focus": [last], "whole": False, "part": None}
        recorder = LineRecorder(EngineCode("toy"), lambda: {"tool": parser}, window)

        def take():
            with pytest.raises(StopIteration) as sent:
                anext(stream).send(None)
            return {"delta": sent.value.value}

        return [inbox.append(chunk) or recorder.step(take).get("ran") for chunk in chunks]

    return run


def ends(ran):
    return [(frame["event"], frame["file"], frame["line"]) for frame in ran["frames"]]


def test_the_return_that_made_the_delta_leads_with_its_locals_as_they_were(record):
    ran = record("ab")[1]
    assert ends(ran) == [("return", *place("makes")), ("yield", *place("yields"))]
    maker, server = ran["frames"]
    assert (maker["made_delta"], server["made_delta"]) == (True, False)
    assert (maker["function"], maker["value"]) == ("Parser.feed", "Delta(content='b')")
    assert maker["locals"] == {"chunk": "'b'", "self.seen": "['a', 'later', 'b']"}
    assert server["value"] == "{'content': 'b'}"


def test_only_the_engines_own_lines_are_kept_and_no_path_of_this_machine(record, tmp_path):
    steps = record("a{!")
    assert {file for ran in steps for file, _ in ran["lines"]} == {"toy/parser.py"}
    assert steps[2]["frames"][0]["locals"]["chunk"] == "'toy/parser.py'"
    assert tmp_path.name not in json.dumps(steps)


def test_a_line_is_new_once_even_if_it_ran_before_the_window(record):
    assert record("aa!", start=2)[2]["new_lines"] == [place("rare")]
    before, _, ran = record("!a!", start=2)
    assert (before, ran["new_lines"], ran["new_is_unsure"]) == (None, [], False)


def test_new_lines_are_in_doubt_once_a_step_went_untraced(record, monkeypatch):
    monkeypatch.setattr(line_recorder, "LEAD_IN_SECONDS", 0)
    assert record("!a!", start=2)[2]["new_is_unsure"]


def test_a_swallowed_exception_shows_where_it_was_raised_and_caught(record):
    ran = record("a{")[1]
    assert ends(ran)[:2] == [("raise", *place("raises")), ("catch", *place("catches"))]
    assert ("return", *place("raises")) not in ends(ran)
    assert ran["frames"][0]["value"].startswith("JSONDecodeError: Expecting")


def test_each_function_is_sent_once_with_its_whole_source(record):
    sent = [function for ran in record("a{") for function in ran["functions"]]
    assert [function["name"] for function in sent] == ["serve", "Parser.feed", "Parser.load"]
    assert (
        sent[2]["source"] == "    def load(self, text):\n        return json.loads(text)  # raises"
    )
    assert sent[2]["line"] == place("raises")[1] - 1


def test_what_is_printed_is_in_the_steps_log(toy, capsys):
    parser = toy.Parser()
    with Observer({"tool": parser}) as seen:
        parser.talk(MAX_PRINTED + 4)
    assert tuple(seen.logs[0].values()) == ("stderr", "a b", *place("prints"))
    assert [log["message"] for log in seen.logs[1:]] == ["again"] * (MAX_PRINTED - 1) + ["… 5 more"]
    print("afterwards")
    assert capsys.readouterr() == ("afterwards\n", "")
