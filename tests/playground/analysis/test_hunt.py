from playground.analysis.hunt import Hunt, Outcome, Places
from playground.engines import registry
from playground.inputs.recordings import make_recording
from playground.model import limits
from playground.model.settings import Settings
from playground.service.hunt_worker import try_chunking
from playground.service.investigations import hunt_source

TEXT = "abcdefghijklmnopqrstuvwx"
PLACES = Places(TEXT, range(4, 24, 4), range(1, 20), synthetic=[21])


def hunt(is_faulty, failure=None, budget=60):
    runs = []

    def run(cuts, _seconds):
        runs.append(cuts)
        faulty = is_faulty(set(cuts))
        message = {
            "content": "bad" if faulty else "good",
            "tool_calls": [],
            "finish_reason": "stop",
        }
        trace = {
            "steps": [{"end": 0}],
            "notes": [],
            "message": message,
            "result": {**message, "content": "good"},
        }
        return Outcome.of(trace | ({"failure": failure} if faulty and failure else {}))

    *_, report = Hunt(PLACES, run, budget)
    assert report.done
    assert len(set(runs)) == len(runs) == sum(report.tried.values())
    return report, runs


def test_a_text_that_the_server_never_generates_is_not_said_to_be_unchanged():
    failure = {"kind": "departure", "message": "Its grammar forbids that.", "step": 0}
    trace = {"steps": [{"end": 0}], "notes": [], "result": None, "failure": failure}
    *_, report = Hunt(PLACES, lambda *_: Outcome.of(trace), 60)
    assert report.message == "No chunking could be run. Its grammar forbids that."
    assert (report.not_run > 0, report.tried) == (True, {})


def test_large_chunks_come_first():
    report, runs = hunt(lambda cuts: not cuts)
    assert (runs, report.chunks, report.chunking) == ([()], [TEXT], "whole")


def test_what_is_found_is_reduced_to_the_fewest_cuts():
    assert hunt(lambda cuts: {8, 16} <= cuts)[0].chunking == "cuts:8,16"
    assert hunt(lambda cuts: {8, 16} <= cuts or cuts == {3})[0].chunks == [TEXT[:3], TEXT[3:]]


def test_random_chunkings_find_what_the_rest_miss():
    assert hunt(lambda cuts: {2, 7} <= cuts and 3 not in cuts)[0].chunking == "cuts:2,7"


def test_a_cut_inside_a_marker_is_labelled():
    assert hunt(lambda cuts: 21 in cuts)[0].synthetic
    assert not hunt(lambda cuts: 5 in cuts)[0].synthetic


def test_a_hang_ends_the_hunt():
    report, runs = hunt(lambda _: True, {"kind": "timeout", "message": "It hung.", "step": 0})
    assert (report.failed, report.message, len(runs)) == (True, "It hung.", 1)


def test_the_budget_ends_the_hunt():
    report, runs = hunt(lambda _: False, budget=1e-9)
    assert (report.found, report.out_of_time, len(runs)) == (False, True, 1)


def test_no_chunking_over_the_limit_on_steps_is_tried(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 7)
    assert max(map(len, hunt(lambda _: False)[1])) == 5


def test_our_own_parser_is_stopped_in_the_middle_of_a_run():
    recording = make_recording("a" * 100_000, Settings("hermes", chunking="chars:1"))
    assert try_chunking(registry.get("builtin"), recording, 1e-9) == Outcome(out_of_time=True)
    assert (
        try_chunking(registry.get("builtin"), make_recording("a", Settings("hermes")), 600)
        == Outcome()
    )


def test_it_says_what_it_tried_and_keeps_markers_whole():
    *_, report = hunt_source("<think>ab</think>", Settings())
    assert report.message.startswith("No chunking changed the result. Tried: one chunk (1)")
    assert "splits inside markers" not in report.tried
    *_, report = hunt_source("<think>ab</think>", Settings(), inside_markers=True)
    assert report.tried["splits inside markers"] == 13
