"""Times a chunk inside each server's own stream generator, with its stock parser and our plugin."""

import argparse
import time

from playground.engines import registry
from playground.engines.host import pool
from playground.model.adapter import PLUGIN_PREFIX
from scripts.chunk_costs import with_plugin
from tests.bench.workloads import WORKLOADS, recording_of

FORMATS = ["hermes", "qwen3_coder", "pythonic", "cohere_command4"]
USUAL_WORKLOADS = ["code 1 KB", "code 10 KB", "prose 10 KB", "12 calls"]
LIMIT_SECONDS = 600


def microseconds(engine, recording, repeats):
    """CPU time for a chunk, in the quickest run. It is `None` if the parser raises."""
    job = engine.plan(recording, engine.inventory()).job
    with pool.POOL.borrow(engine.launch()) as worker:
        worker.send({"time": job, "repeats": repeats})
        seconds = worker.receive(time.monotonic() + LIMIT_SECONDS)["seconds"]
    return seconds and seconds * 1e6 / len(job["chunks"])


def cells(engine, format, workload, repeats):
    """The two take turns in one worker."""
    recording = recording_of(workload, format)
    stock, ours = (
        microseconds(engine, recording._replace(tool_parser=name), repeats)
        for name in (None, PLUGIN_PREFIX + format)
    )
    assert ours, f"The plugin raised on {workload} in {format}."
    return (
        [f"{stock:.0f}", f"{ours:.0f}", f"{stock / ours:.1f}"]
        if stock
        else ["raises", f"{ours:.0f}", ""]
    )


def main():
    servers = [each.key for each in registry.all_engines() if each.capabilities.plugins]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", default=servers)
    parser.add_argument("--formats", nargs="+", default=FORMATS)
    parser.add_argument("--workloads", nargs="+", default=USUAL_WORKLOADS, choices=WORKLOADS)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    print("| Server | Format | Output | Stock, µs a chunk | Plugin, µs a chunk | Stock / plugin |")
    print("|---|---|---|--:|--:|--:|")
    for engine in map(registry.get, args.engines):
        with with_plugin(engine):
            title = f"{engine.title} {engine.inventory()['version']}"
            for format in args.formats:
                for workload in args.workloads:
                    row = [title, f"`{format}`", workload]
                    row += cells(engine, format, workload, args.repeats)
                    print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
