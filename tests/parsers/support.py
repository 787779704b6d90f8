"""Ways to chunk a text, and a stream that checks the parser's rules at every chunk."""

import json
import random
from itertools import pairwise

from parsers import (
    Arguments,
    CallEnd,
    CallStart,
    Content,
    Diagnostic,
    Reasoning,
    StreamParser,
    parse,
)
from parsers.inspection import Inspector


def tool(name, **properties):
    schemas = {k: {"type": v} if isinstance(v, str) else v for k, v in properties.items()}
    return {"name": name, "parameters": {"type": "object", "properties": schemas}}


TOOLS = [tool("tide", port="string", days="integer"), tool("moon")]
TIDE = ("tide", {"port": "Brest", "days": 2})
MOON = ("moon", {})


def calls(message):
    return [(call.name, json.loads(call.arguments)) for call in message.tool_calls]


def kinds(message):
    return [diagnostic.kind for diagnostic in message.diagnostics]


def cut_at(text, cuts):
    return [text[a:b] for a, b in pairwise([0, *sorted(cuts), len(text)])]


def random_chunks(text, seed):
    rng = random.Random(seed)
    density = rng.choice([0.05, 0.2, 0.5])
    return cut_at(text, [cut for cut in range(len(text)) if rng.random() < density])


def chunkings(text, *, every_split=True):
    yield [text]
    yield list(text)
    for seed in range(5):
        yield random_chunks(text, seed)
    if every_split:
        for cut in range(1, len(text)):
            yield cut_at(text, [cut])


def checked(text, format, *, every_split=True, **options):
    """The message, after checking that every chunking gives it and keeps the rules."""
    expected = parse(text, format, id_seed=0, **options)
    fates = None
    for chunks in chunkings(text, every_split=every_split):
        message, spans = stream(chunks, format, **options)
        assert message == expected, chunks
        assert spans == (fates := fates or spans), chunks
    return expected


def stream(chunks, format, finish_reason="stop", **options):
    """A parser that nobody watches takes quicker ways, and must send the same at every chunk."""
    parser, unwatched = (StreamParser(format, id_seed=0, **options) for _ in range(2))
    inspector = Inspector(parser)
    events, read = [], ""
    for chunk in chunks:
        events += (sent := parser.feed(chunk))
        assert unwatched.feed(chunk) == sent, (read, chunk)
        read += chunk
        check_snapshot(parser.snapshot(), read, events, parser.message)
    events += (sent := parser.finish(finish_reason))
    assert (unwatched.finish(finish_reason), unwatched.message) == (sent, parser.message)
    assert parser.snapshot()[1:4] == ((), "", "")
    spans = inspector.spans()
    check_events(events, read, parser.message)
    check_fates(spans, read, parser.message)
    return parser.message, spans


def arguments_sent(events, index):
    return "".join(e.text for e in events if isinstance(e, Arguments) and e.index == index)


def is_json(text):
    try:
        json.loads(text, parse_int=str)
    except ValueError:
        return False
    return True


def check_snapshot(snapshot, read, events, message):
    assert read.endswith(snapshot.held)
    assert bool(snapshot.held) == bool(snapshot.held_reason)
    started = [event for event in events if isinstance(event, CallStart)]
    over = {call.id for call in message.tool_calls + message.unfinished}
    if snapshot.withheld_suffix:
        assert set(snapshot.withheld_suffix) <= set('"]}')
        sent = arguments_sent(events, started[-1].index)
        assert is_json(sent + snapshot.withheld_suffix), (sent, snapshot)
        assert not is_json(sent)
    else:
        assert all(event.id in over for event in started)


def check_events(events, text, message):
    assert all(0 <= event.start <= event.end <= len(text) for event in events)
    for kind, joined in ((Content, message.content), (Reasoning, message.reasoning)):
        pieces = [event for event in events if isinstance(event, kind)]
        assert all(text[piece.start : piece.end] == piece.text != "" for piece in pieces)
        assert "".join(piece.text for piece in pieces) == (joined or "")
    started = [event for event in events if isinstance(event, CallStart)]
    assert [event.index for event in started] == list(range(len(started)))
    ended = {event.index for event in events if isinstance(event, CallEnd)}
    sent = [(e.index in ended, (e.id, e.name, arguments_sent(events, e.index))) for e in started]
    assert [call for done, call in sent if done] == [
        (call.id, call.name, call.arguments) for call in message.tool_calls
    ]
    assert all(is_json(call[2]) == done for done, call in sent)
    assert not any(is_json(call.arguments) for call in message.unfinished)
    assert [event for event in events if isinstance(event, Diagnostic)] == message.diagnostics


def check_fates(spans, text, message):
    pieces = {"content": "", "reasoning": ""}
    start = 0
    for end, fate in spans:
        assert fate != "unaccounted", text[start:end]
        if fate in pieces:
            pieces[fate] += text[start:end]
        if fate == "dropped":
            assert any(d.start < end and start < d.end for d in message.diagnostics)
        start = end
    assert start == len(text)
    assert pieces == {"content": message.content or "", "reasoning": message.reasoning or ""}


def expect(text, format, *found, reasoning=None, content=None, unfinished=(), kinds=(), **options):
    """Assert the whole result, under every chunking. `found` are the finished calls."""
    message = checked(text, format, **options)
    assert (message.reasoning, message.content, calls(message)) == (reasoning, content, [*found])
    assert [call.name for call in message.unfinished] == [*unfinished]
    assert [diagnostic.kind for diagnostic in message.diagnostics] == [*kinds]
    return message
