"""Times the engines that are compiled servers: a short call, a long one, and a hunt."""

import argparse
import json
import statistics
import time

from parsers import write
from playground.engines import registry
from playground.engines.host.config import DEFAULT_TIMEOUT
from playground.engines.servers.pool import POOL
from playground.model.settings import Settings
from playground.service.investigations import hunt_source
from playground.service.runs import trace_source

RUNS = 5
WARM_SECONDS = 2.0
FORMATS = ("qwen3_coder", "hermes")
LONG_BYTES = 10_000


def call(format, port):
    return write(format, tool_calls=[{"name": "tide", "arguments": {"port": port}}])


def seconds_of(text, settings):
    began = time.perf_counter()
    trace = trace_source(text, settings)
    assert trace["verdict"] == "sound", trace["summary"]
    return time.perf_counter() - began


def measure(key, format, runs):
    """The cells of one row, and whether it meets its targets. Each run has a text of its own."""
    tools = [{"name": "tide", "parameters": {"properties": {"port": {"type": "string"}}}}]
    settings = Settings(format, json.dumps(tools), engine=key)
    POOL.shutdown()
    first = seconds_of(call(format, "Brest"), settings)
    warm = statistics.median(seconds_of(call(format, f"Brest {n}"), settings) for n in range(runs))
    words = " ".join(f"tide{number}" for number in range(LONG_BYTES))[:LONG_BYTES].strip()
    long = seconds_of(call(format, words), settings)
    *_, report = hunt_source(call(format, "Brest"), settings)
    assert not report.found, report.message
    cells = [f"{each:.2f}" for each in (first, warm, long)]
    hunted = f"{sum(report.tried.values())} in {report.seconds:.0f} s"
    return [*cells, hunted], warm <= WARM_SECONDS and long <= DEFAULT_TIMEOUT


def main():
    servers = [each.key for each in registry.all_engines() if each.capabilities.binary]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", default=servers)
    parser.add_argument("--runs", type=int, default=RUNS, help="of the short call, once it is warm")
    args = parser.parse_args()
    print("| Engine | Format | First run, s | Warm run, s | 10 KB call, s | Chunkings in a hunt |")
    print("|---|---|---|---|---|---|")
    missed = []
    for key in args.engines:
        engine = registry.get(key)
        for format in FORMATS:
            cells, is_met = measure(key, format, args.runs)
            row = [f"{engine.title} {engine.inventory()['version']}", f"`{format}`", *cells]
            print(f"| {' | '.join(row)} |", flush=True)
            missed += [f"{key} on {format}"] * (not is_met)
    if missed:
        raise SystemExit(f"A warm run took over {WARM_SECONDS:g} s: {', '.join(missed)}")


if __name__ == "__main__":
    main()
