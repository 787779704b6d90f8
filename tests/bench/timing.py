"""Times one stream. It runs in the engines' environments too, so it imports none of ours.

A subject has `run(start, stop)`, which gives those chunks to the parser and returns what the
parser returned; `read`, which turns one such result into a delta; and `finish`. Setting up and
reading are not timed.
"""

import gc
import json
import signal
from time import thread_time

# Reading the clock once for this many chunks costs nothing that shows.
BLOCK = 512
BUDGET_SECONDS = 20
_SHORT_SECONDS = 0.05
_WARM_RUNS = 4


class OverBudget(BaseException):
    """Not an `Exception`, which parsers swallow."""


def _interrupt(*_):
    raise OverBudget


class Stopwatch:
    """Adds up CPU time, and interrupts at the budget, even inside a regular expression."""

    seconds = 0.0

    def time(self, function, *arguments):
        signal.signal(signal.SIGPROF, _interrupt)
        signal.setitimer(signal.ITIMER_PROF, max(BUDGET_SECONDS - self.seconds, 1e-3))
        began = thread_time()
        result = function(*arguments)
        self.seconds += thread_time() - began
        signal.setitimer(signal.ITIMER_PROF, 0)
        return result


def time_stream(new_subject, count):
    """CPU seconds a chunk, and what the client received.

    If the budget runs out, they are a lower bound and `None`.
    """
    return warm(lambda: _time_once(new_subject(), count), count)


def warm(run, count):
    """The quickest of a few runs, if one is so short that cold caches would be most of it."""
    results = [run()]
    while len(results) < _WARM_RUNS and results[-1][0] * count < _SHORT_SECONDS:
        results.append(run())
    return min(results, key=lambda result: result[0])


def _time_once(subject, count):
    watch, deltas = Stopwatch(), []
    gc.disable()
    try:
        for start in range(0, count, BLOCK):
            deltas += map(subject.read, watch.time(subject.run, start, start + BLOCK))
        deltas.append(watch.time(subject.finish))
    except OverBudget:
        return BUDGET_SECONDS / count, None
    finally:
        gc.enable()
    return watch.seconds / count, received(filter(None, deltas))


def received(deltas):
    """The content, and each call's name and decoded arguments."""
    content, calls = [], {}
    for delta in deltas:
        content.append(delta.get("content") or "")
        for call in delta.get("tool_calls") or ():
            names, arguments = calls.setdefault(call["index"], ([], []))
            names.append(call["function"].get("name") or "")
            arguments.append(call["function"].get("arguments") or "")
    found = [["".join(names), _decoded("".join(parts))] for names, parts in calls.values()]
    return ["".join(content).strip() or None, found]


def _decoded(arguments):
    try:
        return json.loads(arguments)
    except ValueError:
        return arguments
