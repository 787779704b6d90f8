from playground.analysis.compare import first_conflict
from playground.model.settings import Settings
from playground.service.investigations import compare_sources
from tests.parsers.samples import SAMPLES
from tests.playground.analysis.scripted import call, first, scripted


def test_being_later_is_no_conflict():
    early = scripted(("a", {"content": "a"}), ("b", first('{"n": 1')), ("c", call("}")))
    late = scripted(("ab", None), ("c", {"content": "a\n", **first('{"n":1}')}))
    assert first_conflict(early, late) is None


def test_a_conflict_is_certain_once_both_have_spoken():
    left = scripted(("a", first('{"n": 0')), ("b", None), ("c", call("}")), ("d", None))
    right = scripted(("ab", first('{"n": ')), ("c", call("2")), ("d", call("}")))
    conflict = first_conflict(left, right)
    assert (conflict["offset"], conflict["steps"], conflict["sent_at"]) == (3, [2, 1], [0, 1])
    assert "the arguments of call 0" in conflict["message"]


def test_saying_less_conflicts_only_at_the_end():
    left = scripted(("a", {"content": "a"}), ("b", None), ends="stop")
    right = scripted(("ab", {"content": "ab"}), ends="stop")
    assert first_conflict(left, right)["steps"] == [2, 1]


def test_two_chunkings_agree_and_two_formats_do_not():
    text, hermes = SAMPLES["hermes"], Settings("hermes")
    assert compare_sources(text, hermes, Settings("hermes", chunking="whole"))["conflict"] is None
    assert compare_sources(text, hermes, Settings("llama3_json"))["conflict"]["offset"] < len(text)
