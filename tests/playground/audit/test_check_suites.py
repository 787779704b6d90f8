"""`check` on several files, with known failures and JUnit."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest


def case(id, *, passes):
    return json.dumps({"id": id, "output": "a", "expected": {"content": "a" if passes else "b"}})


@pytest.fixture(autouse=True)
def suite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cases/deep").mkdir(parents=True)
    Path("cases/a.jsonl").write_text(f"{case('x', passes=True)}\n{case('y', passes=False)}")
    Path("cases/deep/b.json").write_text(f"[{case('', passes=False)}]", "utf-16")
    Path("cases/notes.txt").write_text("Not cases.")


def test_files_and_folders_each_run_once(run):
    status, out, _ = run("check", "cases/a.jsonl", "cases", "--json")
    report = json.loads(out)
    places = [(each["file"], each["line"]) for each in report["failures"]]
    assert (status, report["passed"]) == (1, 1)
    assert places == [("cases/a.jsonl", 2), ("cases/deep/b.json", 1)]
    assert "cases/a.jsonl:2" in run("check", "cases")[1]


def test_known_failures_outlast_a_move_and_excuse_nothing_else(run, monkeypatch):
    assert run("check", "cases", "--write-known", "cases/known.json")[0] == 0
    monkeypatch.chdir("cases")
    Path("a.jsonl").write_text(case("y", passes=False))
    checked = run("check", ".", "--known", "known.json")
    assert checked[:2] == (0, "0 passed, 0 failed, 2 known to fail\n")
    Path("a.jsonl").write_text(f"{case('y', passes=True)}\n{case('y', passes=False)}")
    status, out, _ = run("check", ".", "--known", "known.json")
    assert (status, "A known failure now passes: a.jsonl:1 y" in out) == (1, True)


def test_writing_keeps_the_known_failures_of_other_files(run):
    run("check", "cases", "--write-known", "known.json")
    Path("cases/a.jsonl").write_text(case("y", passes=True))
    run("check", "cases/a.jsonl", "--write-known", "known.json")
    names = json.loads(Path("known.json").read_text())["known_failures"]
    assert [name.partition("::")[0] for name in names] == ["cases/deep/b.json"]


@pytest.mark.parametrize("option", ["--known", "--write-known"])
def test_another_kind_of_file_is_refused_and_left_alone(run, option):
    status, _, err = run("check", "cases", option, "cases/notes.txt")
    assert (status, "not a file of known failures" in err) == (2, True)
    assert Path("cases/notes.txt").read_text() == "Not cases."


def test_a_damaged_file_is_named(run):
    Path("cases/c.json").write_text("[{oops}]")
    status, _, err = run("check", "cases")
    assert (status, "'cases/c.json'" in err) == (2, True)


def test_junit_is_well_formed_whatever_the_text(run):
    Path("cases/c.jsonl").write_text(case('<&"\0\x1b\ud800\uffff]]>é', passes=False))
    assert run("check", "cases", "--junit", "out/check.xml")[0] == 1
    root = ElementTree.parse("out/check.xml").getroot()
    assert (root.get("tests"), root.get("failures"), len(root)) == ("4", "3", 3)
    assert root[1][0].get("name") == r'<&"\x00\x1b\ud800\uffff]]>é (line 1)'
