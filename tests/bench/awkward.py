"""Does awkward input stay linear? Run as `python -m tests.bench.awkward`.

Each input is built at a usual size and at ten times that, so linear work grows about ten times and
quadratic work a hundred. Time is CPU time. Memory is the peak that `tracemalloc` sees, in a run of
its own, for a sample of the inputs. The exit status is 1 if anything raised or had to be stopped.
"""

import argparse
import gc
import json
import re
import signal
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import NamedTuple

from parsers import StreamParser, detect, format_names
from parsers.formats import get_format
from parsers.tools import read_tools
from playground.engines.builtin.engine import Builtin
from playground.inputs.chunking import cut, read_chunking
from playground.inputs.paste import Paste
from playground.inputs.reader import read_paste
from playground.model.errors import InputError
from playground.model.recording import Recording
from tests.bench.awkward_outputs import crowds, framed, runs
from tests.bench.awkward_pastes import PASTES
from tests.bench.awkward_traces import TRACES
from tests.playground.analysis.scripted import with_findings

GROWTH = 10
CHUNK = 4
# Tracing memory is several times slower, so by default a subject has about this many such runs.
MEMORY_RUNS = 60
# A time that grows more than this is taken again, since a busy machine inflates single runs.
SUSPECT = 14
# Below these, a ratio says more about the clock or the allocator than about the code.
FLOORS = {"time": 0.002, "memory": 20_000, "JSON": 0}
UNITS = {"time": (1e6, "µs"), "memory": (1, "B"), "JSON": (1, "B")}


class Case(NamedTuple):
    subject: str
    name: str
    # From a size to the work, with its input built. Work that returns a trace has it weighed.
    prepare: Callable[[int], Callable[[], object]]


class Result(NamedTuple):
    name: str
    measure: str
    small: float
    large: float


class OutOfTime(BaseException):
    """No `except Exception` in the code under test may swallow it."""


def _stream(output, step, size):
    text, tools = output.text(size), output.tools(size)
    step = step or len(text)
    chunks = [text[start : start + step] for start in range(0, len(text), step)]

    def work():
        parser = StreamParser(output.format, tools=tools)
        for chunk in chunks:
            parser.feed(chunk)
        parser.finish()
        return parser.message

    return work


def _record(output, size):
    text, tools = output.text(size), read_tools(output.tools(size))
    cuts = (*range(CHUNK, len(text), CHUNK), len(text))
    recording = Recording(
        text, cuts, get_format(output.format), tools, None, "stop", "chars:4", None, ()
    )
    return partial(Builtin().record, recording)


def _detect(output, size):
    return partial(detect, output.text(size), tools=output.tools(size))


def _paste(make, size):
    source = make(size)

    def work():
        with suppress(InputError):
            read_paste(source)

    return work


def _cut(chunking, make, size):
    paste, spelling = Paste(make(size)), chunking(size)
    return lambda: cut(paste, read_chunking(spelling), markers=get_format("hermes").tokens)


def _findings(make, size):
    trace = make(size)
    return lambda: with_findings({**trace, "notes": []})


def _chunking_cases():
    chunkings = {
        name: lambda size, name=name: name for name in ("chars:1", "markers:4", "random:1")
    }
    chunkings["cuts"] = lambda size: "cuts:" + ", ".join(map(str, range(size, 0, -8)))
    for name, chunking in chunkings.items():
        for unit in ("<", "<tool_call", "<tool_call>", "\ud83d"):
            yield Case("chunking", f"{name} {unit!a}", partial(_cut, chunking, framed("", unit)))


def cases(every_pair) -> Iterator[Case]:
    """The dearer a subject, the smaller its share of the pairs of a run and a place."""
    for subject, shares, prepare in (
        ("whole", (7, 1), lambda output, size: _stream(output, None, size)),
        ("chunks", (14, 2), lambda output, size: _stream(output, CHUNK, size)),
        ("trace", (42, 4), _record),
        ("detection", (42, 4), _detect),
    ):
        of_runs, of_crowds = (1, 1) if every_pair else shares
        for format in format_names():
            for output in (*runs(format, of_runs), *crowds(format, of_crowds)):
                yield Case(subject, f"{format}: {output.name}", partial(prepare, output))
    yield from (Case("paste", name, partial(_paste, make)) for name, make in PASTES.items())
    yield from _chunking_cases()
    yield from (Case("findings", name, partial(_findings, make)) for name, make in TRACES.items())


def _stop(*_):
    raise OutOfTime


def _limited(work, seconds):
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _timed(work, seconds):
    # The process's clock turns coarse while a timer is set on it, and the thread's does not.
    start = time.thread_time()
    result = _limited(work, seconds)
    return time.thread_time() - start, result


def _peak(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def measure(case, args, with_memory) -> Iterator[Result]:
    works = case.prepare(args.size), case.prepare(GROWTH * args.size)
    _limited(works[0], args.patience)  # compiles patterns and imports what is imported on use
    (small, first), (large, second) = (_timed(work, args.patience) for work in works)
    for _ in range(2):
        if large > max(SUSPECT * small, FLOORS["time"]):
            large = min(large, _timed(works[1], args.patience)[0])
    yield Result(case.name, "time", small, large)
    if case.subject == "trace":
        sizes = (len(json.dumps(trace, separators=(",", ":"))) for trace in (first, second))
        yield Result(case.name, "JSON", *sizes)
    if with_memory:
        yield Result(case.name, "memory", *map(_peak, works))


def report(results, args):
    for name, (scale, unit) in UNITS.items():
        own = [result for result in results if result.measure == name]
        telling = [result for result in own if result.large > FLOORS[name]]
        for result in sorted(telling, key=lambda r: -r.large / r.small)[: args.worst]:
            print(f"  {name:6} grows {result.large / result.small:8.1f} times    {result.name}")
        for result in sorted(own, key=lambda r: -r.large)[: args.worst]:
            cost = scale * result.large / (GROWTH * args.size)
            print(f"  {name:6} costs {cost:8.2f} {unit + '/char':8} {result.name}")


def _read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--filter", default="", metavar="REGEX", help="on 'subject name', as in '^chunks hermes'")
    add("--size", type=int, default=1_000, help="the usual size, in characters")
    add("--every-pair", action="store_true", help="put every run in every place; much slower")
    add("--memory", type=int, metavar="N", help="trace the memory of every Nth input")
    add("--patience", type=float, default=10, metavar="SECONDS", help="for one run")
    add("--worst", type=int, default=3, metavar="N", help="how many to list of each measure")
    return parser.parse_args()


def main():
    args = _read_arguments()
    signal.signal(signal.SIGPROF, _stop)
    chosen = [c for c in cases(args.every_pair) if re.search(args.filter, f"{c.subject} {c.name}")]
    if not chosen:
        sys.exit(f"No input matches {args.filter!r}.")
    gc.freeze()  # or each full collection would charge the list of cases to the work
    failures = 0
    for subject, group in groupby(chosen, key=lambda case: case.subject):
        own, results, started = list(group), [], time.thread_time()
        print(
            f"{subject}: {len(own):,} inputs of {args.size:,} and {GROWTH * args.size:,} characters"
        )
        share = args.memory or max(1, len(own) // MEMORY_RUNS)
        for number, case in enumerate(own):
            try:
                results += measure(case, args, number % share == 0)
            except (Exception, OutOfTime) as error:  # noqa: BLE001 (a crash is a result)
                failures += 1
                print(f"  FAILED {case.name}: {error!a:.100}", flush=True)
        report(results, args)
        print(f"  ({time.thread_time() - started:.0f} s)", flush=True)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
