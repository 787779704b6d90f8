"""What one client's large requests cost eighteen others, here and in the last release.

The client sends 1 MB calls to be traced, one after another. Then it sends 30 MB of nested lists,
once to the page's route and once to Gradio's.
"""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.bench import load_clients as clients
from tests.bench.load_phase import MAX_SLOWDOWN, Phase
from tests.bench.released import COMMIT, ROOT, environment_for, released
from tests.browser import long_outputs
from tests.browser.server import running_process

LARGE = json.dumps({"source": long_outputs.code(1_000_000), "chunking": "chars:5"}).encode()
LISTS = b"[" + b"[[]]," * 6_000_000 + b"[]]"
NESTED = {
    "/chunkscope/trace": b'{"source":%b}' % LISTS,
    "/gradio_api/queue/join": b'{"session_hash":[],"data":%b}' % LISTS,
}
OTHERS, HEAVY = "others", "heavy"


def compare():
    """Prints the figures, and gives the requirements that today's code misses."""
    with released() as folder:
        (now, errors), (before, _) = measure(ROOT), measure(folder)
    print(f"{'':55}{'now':>10}{COMMIT:>10}")
    for name in now:
        print(f"{name:55}{now[name]:10,.1f}{before[name]:10,.1f}")
    print()
    too_slow = f"1 MB traces: the 95th percentile is over {MAX_SLOWDOWN} times as long"
    return errors + [too_slow] * (now["  ratio"] > MAX_SLOWDOWN)


def measure(code):
    command = (sys.executable, "-u", code / "app.py")
    with (
        tempfile.TemporaryDirectory() as folder,
        running_process(Path(folder), command, **environment_for(code)) as (server, url),
    ):
        others = [(OTHERS, partial(clients.on_the_page, url))] * 18
        heavy = (HEAVY, partial(clients.large_trace, url, LARGE))
        Phase(others, 3, server.pid)  # Imports and the workers' start belong to no phase.
        alone = Phase(others, 8, server.pid)
        nested = {path: beside_lists(others, server, url, path) for path in NESTED}
        loaded = Phase([*others, heavy], 12, server.pid)
    before, after = (phase.percentile_ms(OTHERS, 95) for phase in (alone, loaded))
    figures = {
        "95th percentile alone, ms": before,
        "95th percentile beside 1 MB traces, ms": after,
        "  ratio": after / before,
        "  quickest 1 MB trace, s": min(loaded.times[HEAVY]),
    }
    for path, phase in nested.items():
        figures[f"longest wait beside lists to {path}, ms"] = 1000 * max(phase.times[OTHERS])
    figures["peak memory alone, MB"] = max(alone.memory)
    figures["peak memory beside lists, MB"] = max(max(each.memory) for each in nested.values())
    return figures, [error for each in (alone, loaded, *nested.values()) for error in each.errors]


def beside_lists(others, server, url, path):
    with ThreadPoolExecutor() as thread:
        refusal = thread.submit(clients.refused, url, path, NESTED[path])
        phase = Phase(others, 3, server.pid, until=refusal.done)
        refusal.result()
    return phase
