"""Whether a chunk costs the same late in a long call as in a short one."""

from statistics import fmean

from tests.bench import workloads
from tests.bench.contest import time_ours, turns

# Short runs are averaged, because the quickest of many would only have had more luck.
_SHORT_RUNS = 20


def growth(format):
    """The cost of a chunk in 1 MB of code, over that in 10 KB."""
    runs = {"code 10 KB": _SHORT_RUNS, "code 1 MB": 1}
    recordings = {workload: workloads.recording_of(workload, format) for workload in runs}
    times = [
        [fmean(time_ours(w, recordings[w]) for _ in range(count)) for w, count in runs.items()]
        for _ in turns()
    ]
    short, long = map(min, zip(*times, strict=True))
    return long / short
