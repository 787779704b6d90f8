"""What recording a trace adds to parsing, in time and in bytes."""

import gc
import json

from playground.engines.builtin.engine import Builtin
from tests.bench import workloads
from tests.bench.contest import time_ours, turns
from tests.bench.timing import Stopwatch, received, warm


def _time_trace(workload, recording):
    """CPU seconds a chunk for the whole trace, with its non-streaming parse, and the steps."""
    watch = Stopwatch()
    gc.disable()
    steps = watch.time(Builtin().record, recording)["steps"]
    gc.enable()
    assert received(s["delta"] for s in steps if "delta" in s) == workloads.expected(workload)
    return watch.seconds / len(recording.cuts), steps


def overhead(workload, format, peer):
    """What a trace adds to a chunk, over what `peer` takes to parse one."""
    recording = workloads.recording_of(workload, format)
    times = [
        (
            time_ours(workload, recording),
            warm(lambda: _time_trace(workload, recording), len(recording.cuts))[0],
            peer.time(workload, recording)[0],
        )
        for _ in turns()
    ]
    plain, traced, theirs = map(min, zip(*times, strict=True))
    return (traced - plain) / theirs


def bytes_a_step(workload, format):
    trace = Builtin().record(workloads.recording_of(workload, format))
    text = json.dumps(trace, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode()) / len(trace["steps"])
