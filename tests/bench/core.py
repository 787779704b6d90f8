"""Our core beside vLLM, SGLang, transformers and melody. Prints Markdown, and draws the plot."""

import argparse
from pathlib import Path
from statistics import geometric_mean

import parsers
from parsers import format_names
from playground.engines import registry
from tests.bench import growth, plot, startup, tracing
from tests.bench.contest import Peer, time_ours, turns
from tests.bench.released import released_core
from tests.bench.workloads import WORKLOADS, recording_of

PEERS = {
    "vllm": ("pythonic", "hermes", "qwen3_coder", "ernie45", "cohere_command4"),
    "sglang": ("pythonic", "hermes", "qwen3_coder", "cohere_command4"),
    "transformers": ("hermes", "qwen3_coder"),
    "melody": ("cohere_command4",),
}
CODE = [workload for workload in WORKLOADS if workload.startswith("code")]
PLOT = Path(__file__).parents[2] / "docs" / "performance.png"


def heading(title, first):
    print(f"\n{title}\n\n| {' | '.join([first, *WORKLOADS])} |\n|---|{'--:|' * len(WORKLOADS)}")


def row(name, cells):
    print(f"| {' | '.join([name, *cells])} |", flush=True)


def figure(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}" if number < 1 else f"{number:.1f}"


def ratio_text(cell):
    text = {"right": "{}", "over": "over {}", "wrong": "{} (wrong)"}[cell.verdict]
    return (text if cell.ratio > 1 else f"**{text}**").format(figure(cell.ratio))


def contests():
    rows = {}
    heading("Their CPU time over ours. Bold is a cell that we lose.", "Parser")
    for name, formats in PEERS.items():
        with Peer(name) as peer:
            for format in formats:
                key = registry.get(name).title if name in registry.KEYS else name, format
                rows[key] = {w: peer.contest(w, recording_of(w, format)) for w in WORKLOADS}
                row(" ".join(key), map(ratio_text, rows[key].values()))
    heading("Our CPU microseconds a chunk.", "Format")
    for format in PEERS["vllm"]:
        own = [cells for (_, other), cells in rows.items() if other == format]
        row(format, [figure(min(cells[w].ours for cells in own) * 1e6) for w in WORKLOADS])
    return rows


def summarise(rows):
    def cells(titles, workloads):
        return [each[w] for (title, _), each in rows.items() if title in titles for w in workloads]

    def ratios(cells, verdicts=("right", "over")):
        return [cell.ratio for cell in cells if cell.verdict in verdicts]

    servers = cells(("vLLM", "SGLang"), WORKLOADS)
    print(f"\nvLLM and SGLang: lowest {figure(min(ratios(servers)))}", end="; ")
    for verdicts in ("right", "over"), ("right",):
        counted = ratios(servers, verdicts)
        mean = figure(geometric_mean(counted))
        print(
            f"geometric mean {mean} over {len(counted)} cells ({' or '.join(verdicts)})", end="; "
        )
    text = ratios(cells(("transformers",), [*CODE, "prose 10 KB"]))
    print(f"\ntransformers on code and prose: lowest {figure(min(text))}")
    print(f"melody from 10 KB of code: lowest {figure(min(ratios(cells(('melody',), CODE[1:]))))}")


def release():
    heading("The last release's CPU time over ours.", "Format")
    with released_core() as core:
        for format in PEERS["vllm"]:
            row(format, [f"{gain(w, recording_of(w, format), core):.2f}" for w in WORKLOADS])


def gain(workload, recording, core):
    times = [[time_ours(workload, recording, each) for each in (core, parsers)] for _ in turns()]
    theirs, ours = map(min, zip(*times, strict=True))
    return theirs / ours


def traces():
    heading("What a trace adds, over what transformers takes to parse.", "Format")
    with Peer("transformers") as peer:
        for format in PEERS["transformers"]:
            row(format, [f"{tracing.overhead(w, format, peer):.2f}" for w in WORKLOADS])
    heading("Bytes of a trace's JSON, for each step.", "Format")
    for format in PEERS["vllm"]:
        row(format, [figure(tracing.bytes_a_step(w, format)) for w in WORKLOADS])


def growths():
    ratios = {format: growth.growth(format) for format in format_names()}
    print("\nThe cost of a chunk at 1 MB over that at 10 KB:")
    print(", ".join(f"{name} {ratios[name]:.2f}" for name in sorted(ratios, key=ratios.get)))


def start():
    parse, nothing = startup.measure()
    print(f"\n`chunkscope parse`: {parse * 1e3:.0f} ms, {parse / nothing:.1f} × `python -c pass`")


def peers():
    rows = contests()
    summarise(rows)
    plot.draw(rows, CODE, PLOT)


PARTS = {"peers": peers, "release": release, "traces": traces, "growth": growths, "start": start}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    for part in parser.parse_args().only:
        PARTS[part]()
