"""The reporter's release, the newest, and the one that fixed it."""

import json

import pytest

from playground.model.errors import InputError
from playground.service.requests import Caller
from tests.playground.triage.support import CALL, Server, answers, report, runs, triage


def test_the_wrong_step_the_fix_and_the_test(server):
    server("wwwrr")
    first, *_, found = answers(report())
    assert (first["runs"], first["done"], first["setup"]) == ([], False, found["setup"])
    assert runs(found) == [("vllm@0.1.0", "faulty"), ("vllm@0.4.0", "sound")]
    assert "1" in found["runs"][0]["chunk"]
    assert (found["cause"], found["fixed_in"], found["needed"]) == ("parser", "0.3.0", [])
    assert found["summary"].startswith("vLLM 0.1.0 is at fault.")
    assert found["summary"].endswith("It was fixed in vLLM 0.3.0. Upgrade.")
    assert "def test" in found["test"]["text"]


def test_a_fault_that_came_back_was_fixed_by_the_last_fix(server):
    server("ww" + "r" * 14 + "w" * 14 + "rr")
    assert triage(report())["fixed_in"] == "0.30.0"


def test_a_fault_that_the_newest_still_has(server):
    server("rww")
    found = triage(report())
    assert (found["fixed_in"], found["history"]) == (None, None)
    assert found["summary"].endswith("vLLM 0.2.0 is wrong too, so report it with the test.")


def test_nothing_is_installed_unasked_and_no_fix_is_guessed(server):
    server("wwwrrr", installed=[1, 4])
    found = triage(report())
    assert Server.installed == {1, 4}
    assert runs(found) == [("vllm@0.1.0", "faulty"), ("vllm@0.4.0", "sound")]
    assert found["fixed_in"] is None
    assert found["history"] == "It was fixed after vLLM 0.1.0, and by 0.4.0."
    assert [each["engine"] for each in found["needed"]] == ["vllm@0.5.0", "vllm@0.3.0"]


def test_install_gets_what_is_needed(server):
    server("wwwrrr", installed=[])
    assert triage(report(), install=True)["fixed_in"] == "0.3.0"
    assert 0 not in Server.installed


@pytest.mark.parametrize(("history", "installed"), [("rwr", [2]), ("rwr", []), ("r?r", None)])
def test_a_sound_newest_does_not_clear_a_release_that_did_not_run(server, history, installed):
    server(history, installed=[2] if installed is None else installed)
    found = triage(report(), install=installed is None)
    assert found["runs"][0]["verdict"] in ("missing", "unchecked")
    assert found["summary"].startswith("The cause is not known yet.")
    assert "It was not replayed" in found["summary"]


def test_a_sound_run_is_no_all_clear():
    assert triage(report())["summary"] == (
        "The cause is not known yet. This output is well-formed, and the fault did not show on "
        "vLLM 0.1.0."
    )


def test_cuts_are_searched_since_a_report_has_none(server):
    server("rcr")
    assert "may not be the reporter's" in triage(report())["summary"]
    found = triage(report() + "It happens only when I stream.")
    assert found["cause"] == "parser"
    assert runs(found) == [("vllm@0.1.0", "faulty"), ("vllm@0.2.0", "sound")]
    assert found["runs"][0]["chunk"] == CALL
    assert found["runs"][1]["settings"]["chunking"] == found["runs"][0]["settings"]["chunking"]


def test_the_nearest_release_stands_in_and_that_is_said(server):
    server("rwr")
    found = triage(report(version="0.1.7"))
    assert runs(found)[0] == ("vllm@0.1.0", "faulty")
    assert "0.1.7 cannot be installed, and 0.1.0 is the nearest that can." in found["summary"]


def test_with_no_version_the_newest_runs_and_the_version_is_asked_for(server):
    server("rrw")
    found = triage(report(version=None))
    assert runs(found) == [("vllm@0.2.0", "faulty")]
    assert "The reporter's own release was not run." in found["summary"]
    assert "`pip show vllm`" in found["ask"]


@pytest.mark.parametrize("caller", [Caller.PUBLIC, Caller.LOCAL])
def test_with_no_list_of_releases_no_fix_is_called_exact(server, caller):
    server("wwwr", installed=[1, 3], has_index=caller is Caller.PUBLIC)
    found = triage(report(), caller=caller)
    assert (found["fixed_in"], found["runs"][0]["verdict"]) == (None, "faulty")


def test_a_public_server_installs_nothing():
    with pytest.raises(InputError, match="public"):
        triage(report(), caller=Caller.PUBLIC, install=True)


def test_a_correction_replaces_what_the_report_says(server):
    server("wrr")
    found = triage(report(), engine="vllm@0.0.0", model="Hermes-3")
    assert (found["setup"]["version"], found["setup"]["model"]) == ("0.0.0", "Hermes-3")
    assert found["fixed_in"] == "0.1.0"
    assert triage(report(), engine="vllm")["setup"]["version"] == "0.1.0"


def test_a_parser_that_the_release_lacks(server):
    server("r-r")
    assert triage(report())["summary"] == (
        "The set-up is at fault. It has no tool parser named 'hermes'."
    )


def test_a_call_that_came_through_as_content_is_replayed(server):
    server("rwr")
    message = {"role": "assistant", "content": CALL, "tool_calls": []}
    response = json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})
    found = triage(report(response))
    assert runs(found) == [("vllm@0.1.0", "faulty"), ("vllm@0.2.0", "sound")]
    assert found["runs"][0]["settings"]["reparse"] is True
    server("rrr")
    assert (
        "check that the server really ran with these parsers" in triage(report(response))["summary"]
    )
