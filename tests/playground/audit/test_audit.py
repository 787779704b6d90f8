import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.playground.audit.toy_engines import (
    cannot_be_driven,
    drops_accents,
    drops_signs,
    hangs_on,
    lacks_the_parser,
    stands_in,
)
from tests.playground.templates.own_templates import NO_CALLS, TERN

SIGNS, ACCENTS = "a negative number", "a character outside ASCII in a string"


def causes(groups):
    return {group["cause"] for group in groups}


def test_each_fault_is_one_group_with_a_small_case_that_still_fails(toy, audit, run, tmp_path):
    toy("a", drops_signs, drops_accents)
    saved = tmp_path / "small.jsonl"
    status, report = audit("--engine", "a", "--save", saved)
    small = {g["cause"]: g["case"]["expected"]["tool_calls"] for g in report["failures"]}
    assert (status, small.keys()) == (1, {SIGNS, ACCENTS})
    assert small[SIGNS] == [{"name": "tide", "arguments": {"port": -7}}]
    assert len(small[ACCENTS][0]["arguments"]["port"]) == 1
    assert sum(g["count"] for g in report["failures"]) == report["failed"] == 20 - report["passed"]
    assert run("check", saved, "--engine", "a")[1].endswith("0 passed, 2 failed\n")
    assert run("check", saved)[:2] == (0, "2 passed, 0 failed\n")


def test_with_no_time_to_shrink_only_the_cases_run(toy, audit):
    engine = toy("a", drops_signs)
    _, report = audit("--engine", "a", "--shrink", 0)
    assert len(engine.recordings) == 20
    assert [group["shrunk"] for group in report["failures"]] == [False]


def test_a_hang_costs_one_case_and_is_not_run_again(toy, audit):
    engine = toy("a", hangs_on(r"-0\."))
    status, report = audit("--engine", "a")
    assert (status, report["passed"], len(engine.recordings)) == (1, 18, 20)
    assert [(g["kind"], g["count"]) for g in report["failures"]] == [("timeout", 2)]


def test_an_engine_that_always_hangs_is_given_up(toy, audit):
    toy("a", hangs_on(""))
    _, report = audit("--engine", "a")
    assert (report["passed"], report["failed"], report["unchecked"]) == (0, 5, 15)


@pytest.mark.parametrize("faults", [(stands_in, drops_signs), (cannot_be_driven,)])
def test_a_run_with_no_verdict_neither_passes_nor_fails(toy, audit, faults):
    toy("a", *faults)
    status, report = audit("--engine", "a")
    assert (status, report["passed"], report["failures"], report["unchecked"]) == (3, 0, [], 20)


def test_with_no_format_it_takes_those_that_the_engine_reads(toy, run):
    toy("a")
    status, out, _ = run("audit", "--engine", "a", "--cases", 2, "--json")
    assert (status, [f["format"] for f in json.loads(out)["formats"]]) == (
        0,
        ["hermes", "pythonic"],
    )


def test_a_patch_fails_only_for_what_it_breaks(toy, audit, run):
    toy("stock", drops_signs, drops_accents)
    toy("patched", drops_accents)
    status, report = audit("--engine", "patched", "--against", "stock")
    assert (status, report["failures"], causes(report["known_failures"])) == (0, [], {ACCENTS})
    assert causes(report["against"]["fixes"]) == {SIGNS}
    status, report = audit("--engine", "stock", "--against", "patched")
    assert (status, causes(report["failures"]), report["against"]["fixes"]) == (1, {SIGNS}, [])
    out = run("audit", "--engine", "patched", "--against", "stock", "--cases", 5)[1]
    assert out.startswith("Audit of patched 1, against stock 1,")
    assert "Relative to stock 1, it fixes 4 cases and breaks 0." in out
    assert "--engine stock --format pythonic" in out


def test_nothing_is_said_to_break_what_the_other_side_cannot_run(toy, run):
    toy("old", lacks_the_parser)
    toy("new", drops_signs)
    out = run("audit", "--engine", "new", "--against", "old", "--cases", 5)[1]
    assert ("  Fails " in out, "  Breaks " in out) == (True, False)


def test_two_sides_that_are_one_are_said_to_be(toy, run):
    toy("stock")
    toy("patched")
    for other, is_said in (("stock", True), ("patched", False)):
        notes = run("audit", "--engine", "stock", "--against", other, "--cases", 1)[2]
        assert ("Both sides are stock 1" in notes) == is_said


@pytest.mark.parametrize(("fault", "status"), [(hangs_on(r"-0\."), 1), (stands_in, 3)])
def test_a_patch_that_hangs_or_cannot_be_checked_proves_nothing(toy, audit, fault, status):
    toy("stock", drops_signs)
    toy("patched", fault, drops_signs)
    assert audit("--engine", "patched", "--against", "stock")[0] == status


def test_known_failures_and_junit(toy, audit, tmp_path):
    known, junit = tmp_path / "known.json", tmp_path / "audit.xml"
    toy("a", drops_signs)
    assert audit("--engine", "a", "--write-known", known)[0] == 0
    assert audit("--engine", "a", "--known", known)[0] == 0
    toy("a", drops_signs, drops_accents)
    status, report = audit("--engine", "a", "--known", known, "--junit", junit)
    assert (status, causes(report["failures"])) == (1, {ACCENTS})
    root = ElementTree.parse(junit).getroot()
    counts = [len(root.findall(f".//{tag}")) for tag in ("testcase", "failure", "skipped")]
    assert counts == [20, report["failed"], report["known"]]
    status, report = audit("--known", known)
    names = json.loads(known.read_text())["known_failures"]
    assert (status, sorted(report["now_passing"])) == (0, list(names))


def test_a_definitions_file_is_a_format(run, tmp_path):
    definition = {"version": 2, "name": "tern", "extends": "hermes", "rename": {"<think>": "<t>"}}
    (file := Path(tmp_path, "tern.json")).write_text(json.dumps(definition))
    status, out, _ = run("audit", "--format", file, "--format", "mistral", "--cases", 9, "--json")
    passed = [(each["format"], each["passed"]) for each in json.loads(out)["formats"]]
    assert (status, passed) == (0, [("tern", 9), ("mistral", 9)])


def test_a_chat_template_gives_the_format_or_is_refused(toy, run, tmp_path):
    engine, file = toy("a"), tmp_path / "chat.jinja"
    file.write_text(TERN)
    done = run("audit", "--engine", "a", "--chat-template", file, "--cases", 3)
    assert (done[0], done[1].endswith("3 passed, 0 failed\n")) == (0, True)
    assert all("<|peck|>" in recording.text for recording in engine.recordings)
    file.write_text(NO_CALLS)
    status, _, err = run("audit", "--chat-template", file)
    assert (status, "Name the format" in err) == (2, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cases 0", "from 1 to 10,000"),
        ("--cases 10001", "from 1 to 10,000"),
        ("--shrink nan", "number of seconds"),
        ("--chunking chars:1", "inside a marker"),
        ("--format hermse", "Unknown format"),
        ("--against nothing", "Unknown engine"),
        ("--junit .", "it is a folder"),
        ("--engine old --cases 2", "no such parser yet"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(toy, run, options, cause):
    toy("old", lacks_the_parser)
    status, out, err = run("audit", *options.split())
    assert (status, out, cause in err) == (2, "", True)
