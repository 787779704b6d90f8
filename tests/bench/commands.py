"""Whole commands beside the last release's: `python -m tests.bench.commands`.

Each runs in a process of its own with its output piped, the release and this tree in turns. A cell
is the median of the runs. CPU and memory are the kernel's figures for the command's own process.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import namedtuple
from pathlib import Path
from statistics import median
from time import perf_counter

from parsers import write
from tests.bench import workloads
from tests.bench.released import COMMIT, ROOT, environment_for, released

RUNS = 3
FORMAT = "hermes"
SIZES = {"short": 40, "100 KB": 100 * workloads.KB, "1 MB": 900 * workloads.KB}
# The unit of `ru_maxrss`.
BYTES = 1 if sys.platform == "darwin" else 1024
KEPT = 1 << 16

Cost = namedtuple("Cost", "first_output wall cpu megabytes printed")


def environment_with_cache(tree, folder):
    return environment_for(tree) | {"CHUNKSCOPE_CACHE": str(Path(folder, f"cache-{tree.name}"))}


def run(tree, arguments, folder):
    began = perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "playground", *arguments, "--format", FORMAT],
        cwd=folder,
        env=environment_with_cache(tree, folder) | {"PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        head = process.stdout.read(1)
        first_output = perf_counter() - began
        # Only the two ends are kept, since a child's peak memory starts at its parent's.
        head, tail = head + process.stdout.read(KEPT), b""
        while more := process.stdout.read(KEPT):
            tail = tail[-KEPT:] + more
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{arguments} ended with {status} in {tree}"
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * BYTES / 1e6
    return Cost(
        first_output, perf_counter() - began, cpu, megabytes, (head + tail).decode("latin-1")
    )


class Contest:
    def __init__(self, release, folder, runs):
        self.trees, self.folder, self.runs = (release, ROOT), folder, runs

    def costs(self, *arguments, expect, runs=None):
        """The release's and this tree's. Every output must hold `expect` near one of its ends."""
        rounds = [
            [run(tree, arguments, self.folder) for tree in self.trees]
            for _ in range(runs or self.runs)
        ]
        assert all(expect in cost.printed for pair in rounds for cost in pair), arguments
        return [middle(side) for side in zip(*rounds, strict=True)]


def middle(costs):
    *figures, printed = zip(*costs, strict=True)
    return Cost(*map(median, figures), printed[-1])


def show(what, before, now):
    print(f"{what:44} {before:9.2f} {now:9.2f} {now / before:7.2f}", flush=True)


def measure_trace(contest):
    saved, table = '"engine":', "No findings."
    contest.costs("trace", "short", expect=table, runs=1)  # This caches the bytecode.
    as_json = contest.costs("trace", "100 KB", "--json", expect=saved)
    as_table = contest.costs("trace", "100 KB", expect=table, runs=1)
    show("trace --json, 100 KB: CPU s", *(cost.cpu for cost in as_json))
    show("trace as a table, 100 KB: CPU s", *(cost.cpu for cost in as_table))
    ratios = (rows.cpu / whole.cpu for rows, whole in zip(as_table, as_json, strict=True))
    show("  times the CPU of --json", *ratios)
    largest = contest.costs("trace", "1 MB", "--json", expect=saved, runs=1)
    show("trace --json, 1 MB: CPU s", *(cost.cpu for cost in largest))
    show("trace --json, 1 MB: peak MB", *(cost.megabytes for cost in largest))


# The engines that the release has too.
_IN_BOTH = ("builtin", "vllm", "sglang", "transformers")


def measure_verdicts(contest, size, runs=None):
    costs = contest.costs("verdicts", size, expect=_IN_BOTH[-1], runs=runs)
    show(f"verdicts, {size}: s to the first row", *(cost.first_output for cost in costs))
    show(f"verdicts, {size}: s to the last row", *(cost.wall for cost in costs))
    for name, cost in zip((COMMIT, "now"), costs, strict=True):
        rows = re.findall(r"^(\w+) +[\d.]+ +(\w+)", cost.printed, re.MULTILINE)
        assert {name for name, _ in rows} >= set(_IN_BOTH), cost.printed
        print(f"  {name}: {', '.join(map(' '.join, sorted(rows)))}")


def install_the_engines(contest):
    """Each tree gets its own, since their libraries differ, and only those that both have."""
    for tree in contest.trees:
        for name in ("vllm", "sglang"):
            command = [sys.executable, "-m", "playground", "engines", "install", name]
            environment = environment_with_cache(tree, contest.folder)
            subprocess.run(command, cwd=contest.folder, env=environment, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=RUNS, help="of those that take under 10 s")
    parser.add_argument("--only", choices=["trace", "verdicts"])
    args = parser.parse_args()
    with released() as release, tempfile.TemporaryDirectory() as folder:
        for name, size in SIZES.items():
            text = write(FORMAT, tool_calls=workloads.code(size).calls)
            Path(folder, name).write_text(text, "utf-8")
        contest = Contest(release, folder, args.runs)
        print(f"{'':44} {COMMIT:>9} {'now':>9} {'ratio':>7}")
        if args.only != "verdicts":
            measure_trace(contest)
        if args.only != "trace":
            install_the_engines(contest)
            measure_verdicts(contest, "short")
            measure_verdicts(contest, "100 KB", runs=1)


if __name__ == "__main__":
    main()
