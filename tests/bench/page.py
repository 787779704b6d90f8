"""What one step of a long run costs: `python -m tests.bench.page`.

It drives a real server and Chromium, and every time is taken inside the page.

- A move: the script time of its event or timer and of the frame callbacks that it asks for.
  Each cell is the median and the 95th percentile. Worst is the slowest of all the moves.
- Layout: the browser's own time for styles and layout after a move, for the costliest kind of move.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser import long_outputs
from tests.browser.driver import Playground
from tests.browser.server import running_app

OUTPUTS = {
    "code": long_outputs.code,
    "prose": long_outputs.prose,
    "nested array": long_outputs.nested_array,
    "many calls": long_outputs.many_calls,
}
# At four characters a chunk, about 25,000 and 250,000 steps.
LENGTHS = (100_000, 999_000)
MOVES = ("arrows", "Home/End", "slider", "play")
PATIENCE_MS = 300_000
PROBE = Path(__file__).with_name("page_probe.js")


def row(app, name, text):
    app.fill("input", text)
    assert (app.status, app.text("error")) == ("current", "")
    app.plot()
    cells = [f"{name:13}", f"{app.step_count:>8,}"]
    worst = layout = nodes = 0
    for move in MOVES:
        samples = app.page.evaluate("move => probe.time(move)", move)
        assert len({sample["step"] for sample in samples}) > 1, f"{move} did not move the cursor"
        times = [sample["script"] for sample in samples]
        high = statistics.quantiles(times, n=20, method="inclusive")[-1]
        cells.append(f"{statistics.median(times):6.1f} /{high:5.1f}")
        worst, nodes = max(worst, *times), max(nodes, *(sample["nodes"] for sample in samples))
        layout = max(layout, statistics.median(sample["layout"] for sample in samples))
    return " ".join([*cells, f"{worst:8.1f}", f"{layout:9.1f}", f"{nodes:9,}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--output", choices=OUTPUTS, action="append", help="default: all")
    parser.add_argument("--length", type=int, action="append", help=f"default: {LENGTHS}")
    args = parser.parse_args()
    expect.set_options(timeout=PATIENCE_MS)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(Path(folder)) as url,
        sync_playwright() as playwright,
    ):
        context = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context(
            viewport={"width": 1440, "height": 900},
        )
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(path=PROBE)
        app = Playground(context.new_page(), url)
        app.plot()
        moves = "".join(f"{move + ' ms':>14}" for move in MOVES)
        print(f"{'output':13} {'steps':>8}{moves} worst ms layout ms  elements")
        for length in args.length or LENGTHS:
            for name in args.output or OUTPUTS:
                print(row(app, name, OUTPUTS[name](length)), flush=True)


if __name__ == "__main__":
    main()
