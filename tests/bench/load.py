"""Twenty clients on one server: `python -m tests.bench.load`. It exits with 1 on a miss.

Eighteen trace a call of their own, again and again, with a typist's pauses. In the part `waiting`,
which needs SGLang, they do so first alone, for half the time, and then beside one client that hangs
SGLang and one that hunts. The part `large` is in `load_large.py`. Memory is the resident size of
the server and its workers, sampled every second.
"""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.bench import load_clients as clients
from tests.bench import load_large
from tests.bench.load_phase import MAX_SLOWDOWN, Phase
from tests.browser.server import running_process

# From the peak of the second quarter to that of the last.
MAX_MEMORY_GROWTH = 1.1
BUILT_IN = ("built-in, page", "built-in, API")


def measure(seconds):
    with (
        tempfile.TemporaryDirectory() as folder,
        running_process(Path(folder)) as (server, url),
    ):
        others = [
            *[(BUILT_IN[0], partial(clients.on_the_page, url))] * 14,
            *[(BUILT_IN[1], partial(clients.through_the_api, url))] * 2,
            *[("SGLang, page", partial(clients.on_sglang, url))] * 2,
        ]
        two = [("hang", partial(clients.hang, url)), ("hunt", partial(clients.hunt, url))]
        Phase(others, 5, server.pid)  # Imports and the workers' start belong to neither half.
        return Phase(others, seconds / 2, server.pid), Phase(others + two, seconds, server.pid)


def report(alone, loaded):
    """Prints the figures, and gives the requirements that they miss."""
    misses = [*alone.errors, *loaded.errors]
    print(f"{'':15}{'alone':>26}{'beside the two':>26}")
    print(f"{'clients':15}{'requests  p50 ms  p95 ms':>26}{'requests  p50 ms  p95 ms':>26}  ratio")
    for kind in sorted(alone.times):
        cells = "".join(
            f"{len(phase.times[kind]):10,}"
            f"{phase.percentile_ms(kind, 50):8.1f}{phase.percentile_ms(kind, 95):8.1f}"
            for phase in (alone, loaded)
        )
        ratio = loaded.percentile_ms(kind, 95) / alone.percentile_ms(kind, 95)
        print(f"{kind:15}{cells}{ratio:7.2f}")
        if kind in BUILT_IN and ratio > MAX_SLOWDOWN:
            misses.append(f"{kind}: the 95th percentile is over {MAX_SLOWDOWN} times as long")
    hangs, hunts = (len(loaded.times[kind]) for kind in ("hang", "hunt"))
    print(f"hangs: {hangs}, hunts: {hunts}, errors: {len(alone.errors) + len(loaded.errors)}")
    count = len(loaded.memory)
    peaks = [max(loaded.memory[count * n // 4 : count * (n + 1) // 4]) for n in range(4)]
    print("peak memory in each quarter, MB:", ", ".join(f"{peak:.0f}" for peak in peaks))
    if peaks[3] > MAX_MEMORY_GROWTH * peaks[1]:
        misses.append("memory did not level off")
    return misses


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=("waiting", "large"), help="run one part")
    parser.add_argument("--seconds", type=int, default=120, help="of `waiting` (%(default)s)")
    args = parser.parse_args()
    if args.seconds < 10:
        parser.error("--seconds must be 10 or more, for percentiles to mean anything")
    misses = [] if args.only == "waiting" else load_large.compare()
    if args.only != "large":
        misses += report(*measure(args.seconds))
    for miss in dict.fromkeys(misses):
        print(f"MISSED: {miss}")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
