"""Events are tuples, except that two kinds are never equal."""

import pickle

from parsers import Arguments, CallEnd, Content, Diagnostic, Reasoning, StreamParser


def test_events_of_two_kinds_differ():
    content, reasoning = Content("a", 0, 1), Reasoning("a", 0, 1)
    assert (content == reasoning, content != reasoning) == (False, True)
    assert len({content, reasoning, CallEnd("a", 0, 1)}) == 3
    assert Arguments("a", "b", 0, 1) != Diagnostic("a", "b", 0, 1)
    assert StreamParser("hermes").feed("a") == (content,) != (reasoning,)


def test_an_event_is_a_tuple_in_every_other_way():
    event, plain = Content("a", 0, 1), ("a", 0, 1)
    assert (event == plain, plain == event, event != plain) == (True, True, False)
    assert (event == list(plain), event != list(plain)) == (False, True)
    assert event == Content("a", 0, 1) != Content("b", 0, 1)
    assert {plain: "found"}[event] == "found"
    assert event < Content("b", 0, 1)
    assert (*event, event[1:], event._asdict()["text"]) == ("a", 0, 1, (0, 1), "a")
    assert pickle.loads(pickle.dumps(event)) == event._replace(end=1) == event


def test_a_subclass_equals_its_kind():
    class Mine(Content):
        pass

    assert Mine("a", 0, 1) == Content("a", 0, 1) == Mine("a", 0, 1) != Reasoning("a", 0, 1)
