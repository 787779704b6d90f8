"""Replies that are longer than an input may be, or that have several choices."""

import json

import pytest

from playground.model import limits
from playground.model.settings import Settings
from playground.proxy import reply_runs
from playground.service.runs import trace_source
from tests.playground.proxy.support import REQUEST, TOOLS, compact, event


def choice(key="port", index=0, words=1):
    """The events of a call, with its five tokens and one for each word."""

    def carrying(token, delta):
        return event(delta, index=index, logprobs={"content": [{"token": token}]})

    def argument(text):
        return carrying(text, {"tool_calls": [{"index": 0, "function": {"arguments": text}}]})

    named = {"index": 0, "id": "a", "type": "function", "function": {"name": "tide"}}
    return [
        carrying("<tool_call>", {}),
        carrying('{"name": "tide", "arguments": ', {"tool_calls": [named]}),
        *map(argument, [f'{{"{key}": "', *["ebb "] * words, '"}']),
        carrying("}</tool_call>", {}),
        event({}, "tool_calls", index=index),
    ]


def interleaved(*keys):
    choices = [choice(key, index) for index, key in enumerate(keys)]
    usage = compact({"id": "c1", "choices": [], "usage": {"completion_tokens": 6 * len(keys)}})
    return b"".join(b"".join(step) for step in zip(*choices, strict=True)) + b"data: %b\n\n" % usage


def test_a_reply_past_an_inputs_limit_has_the_findings_of_a_short_one(checked):
    short = b"".join(choice("harbour", words=1000))
    long = short.replace(b'"choices"', b'"unread":"%b","choices"' % (b"x" * 2000))
    assert len(long) > limits.MAX_TEXT_BYTES
    expected = trace_source(short.decode(), Settings(tools=json.dumps(TOOLS)))
    row, trace = checked(long)
    assert row["findings"][0]["kind"] == "schema_violation"
    assert (row["findings"], trace["steps"]) == (expected["findings"], expected["steps"])


@pytest.mark.parametrize(
    ("keys", "kinds"), [(("port", "port"), []), (("port", "harbour", "port"), ["schema_violation"])]
)
def test_each_choice_is_checked_against_its_own_tokens(checked, keys, kinds):
    row, _ = checked(interleaved(*keys), {**REQUEST, "n": len(keys)})
    assert (row["verdict"], [finding["kind"] for finding in row["findings"]]) == ("sound", kinds)


def test_choices_past_the_limit_are_said_to_be_unchecked(checked, monkeypatch):
    monkeypatch.setattr(reply_runs, "MAX_CHOICES", 2)
    row, _ = checked(interleaved("port", "port", "harbour"))
    assert row["verdict"] == "unchecked"
    assert "after the first 2 were not checked" in row["summary"]
