"""What the model may have written, when a report has only what the server made of it."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

import parsers
from parsers.inspection import load_loosely
from playground.analysis.bisection import WRONG
from playground.analysis.differences import differences
from playground.inputs.reports.loose_values import maybe_value_at
from playground.model.errors import InputError
from playground.model.messages import AssistantMessage, Call
from playground.model.model_names import formats_written_by
from playground.model.settings import AUTO, Settings
from playground.model.trace import Trace, format_spec, is_client_trace
from playground.service.requests import RunRequest
from playground.service.runs import parse_source, trace_source
from playground.service.triage.server_settings import of_the_content
from playground.service.triage.subject import Subject

# The cuts are lost too. These are the usual ones, and those of a server that sends several tokens.
_CHUNKINGS = ("markers:4", "markers:1", "markers:16", "whole", "chars:8", "chars:20", "chars:40")
# No further run is begun after this. A compiled server takes seconds for each.
_MOST_SECONDS = 10.0
_MOST_EXPECTED = 2


def guesses(subject: Subject) -> list[str]:
    """The calls that the report expects, and those that came, each in the model's format."""
    trace, setup = subject.trace, subject.setup
    if subject.raw_text or not (trace and is_client_trace(trace)):
        return []
    is_named = setup["tool_parser"] or formats_written_by(setup["model"] or "")
    if not is_named and subject.settings.format == AUTO:
        return []
    came, texts = trace["message"], []
    for calls in filter(None, [*expected_calls(subject), came["tool_calls"]]):
        with suppress(ValueError, RecursionError):
            mended = [{"name": c["name"], "arguments": _mended(c["arguments"])} for c in calls]
            said = (came["content"] or "").strip() or None
            thought = (came["reasoning"] or "").strip() or None
            texts.append(
                parsers.write(
                    format_spec(trace),
                    reasoning=thought,
                    content=said,
                    tool_calls=mended,
                    starts_in_reasoning=False,
                )
            )
    return list(dict.fromkeys(texts))


def expected_calls(subject: Subject) -> Iterator[list[Call]]:
    """Of each expected block: a reply, an output, a bare call, or only a call's arguments."""
    came = subject.trace["message"]["tool_calls"] if subject.trace else []
    for block in subject.report.expected[:_MOST_EXPECTED]:
        calls: list[Call] = []
        with suppress(InputError):
            calls = parse_source(block.text, Settings())[0]["tool_calls"]
        value = None if calls or not came else maybe_value_at(block.text, 0)
        if isinstance(value, dict) and not value.keys() & {"choices", "role", "tool_calls"}:
            calls = [{**came[0], "arguments": json.dumps(value, ensure_ascii=False)}]
        if calls:
            yield calls


def _mended(arguments: str) -> object:
    """As far as they were parsed: what follows their end is left out, and a last brace put back."""
    for text in (arguments, f"{arguments}}}"):
        with suppress(ValueError):
            return json.JSONDecoder().raw_decode(text.strip() or "{}")[0]
    return load_loosely(arguments, "the arguments")


def maybe_reproducing(subject: Subject, texts: list[str], settings: Settings) -> RunRequest | None:
    """The first text and cuts with which the engine of `settings` gives the reporter's reply."""
    assert subject.trace
    came = subject.trace["message"]
    settings = replace(of_the_content(subject.trace, settings), starts_in_reasoning=False)
    plans = [(text, chunking) for chunking in _CHUNKINGS for text in texts]
    first = len(texts)
    plans[first:first] = [(t, cuts) for t in texts for cuts in _as_streamed(subject.trace, t)]
    deadline = None
    for number, (text, chunking) in enumerate(plans):
        tried = replace(settings, chunking=chunking)
        if _is_wrong_as(trace_source(text, tried, inspect=False), came, text, tried):
            return RunRequest(text, tried)
        deadline = deadline or time.monotonic() + _MOST_SECONDS  # The first run loads the engine.
        if number + 1 >= first and time.monotonic() > deadline:
            break
    return None


def _as_streamed(trace: Trace, text: str) -> Iterator[str]:
    """Cuts where the reply's arguments are cut, with or without one before their first piece."""
    calls = (
        call for step in trace["steps"] for call in step.get("delta", {}).get("tool_calls", ())
    )
    pieces = [piece for call in calls if (piece := call["function"].get("arguments"))]
    if not pieces[1:] or (start := text.find("".join(pieces[:-1]))) < 0:
        return
    ends = [end for end in accumulate(map(len, pieces[:-1]), initial=start) if 0 < end < len(text)]
    for cuts in filter(None, (ends, ends[1:])):
        yield f"cuts:{','.join(map(str, cuts))}"


def _is_wrong_as(trace: Trace, came: AssistantMessage, text: str, settings: Settings) -> bool:
    if trace["verdict"] not in WRONG:
        return False
    ours = replace(settings, engine=Settings.engine, tool_parser=None, reasoning_parser=None)
    right = parse_source(text, ours)[0]
    results = [trace["message"], *filter(None, [trace["result"]])]
    return any(differences(right, came)) and any(not any(differences(r, came)) for r in results)
