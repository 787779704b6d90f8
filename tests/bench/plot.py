"""Draws the cost of a chunk against the size of the call, one panel a format."""

import os
import shutil

import plotly.graph_objects as go
from playwright.sync_api import sync_playwright
from plotly.subplots import make_subplots

from tests.bench.timing import BUDGET_SECONDS

COLOURS = {
    "Chunkscope": "#111111",
    "vLLM": "#0072b2",
    "SGLang": "#d55e00",
    "transformers": "#009e73",
    "melody": "#cc79a7",
}
WIDTH, HEIGHT = 1100, 420


def draw(rows, workloads, path):
    """`rows` maps each peer's title and format to its cells."""
    formats = list(dict.fromkeys(format for _, format in rows))
    figure = make_subplots(cols=len(formats), shared_yaxes=True, subplot_titles=formats)
    sizes = [workload.removeprefix("code ") for workload in workloads]
    for column, format in enumerate(formats, 1):
        peers = {t: [row[w] for w in workloads] for (t, f), row in rows.items() if f == format}
        for title, cells in peers.items():
            finished = [cell.theirs if cell.verdict == "right" else None for cell in cells]
            figure.add_trace(_line(title, sizes, finished), row=1, col=column)
        ours = [min(cell.ours for cell in cells) for cells in zip(*peers.values(), strict=True)]
        figure.add_trace(_line("Chunkscope", sizes, ours), row=1, col=column)
    for title in COLOURS:
        figure.add_trace(_line(title, sizes[:1], [None]).update(showlegend=True))
    figure.update_yaxes(type="log", dtick=1).update_yaxes(title="CPU µs a chunk", col=1)
    figure.update_layout(
        template="simple_white",
        title={
            "text": f"One call that writes a file. A line ends where {BUDGET_SECONDS} s ran out."
        },
        legend={"orientation": "h", "y": -0.15},
        margin={"l": 70, "r": 20, "t": 80, "b": 20},
        width=WIDTH,
        height=HEIGHT,
    )
    _save(figure, path)


def _line(title, sizes, seconds):
    return go.Scatter(
        x=sizes,
        y=[each and each * 1e6 for each in seconds],
        name=title,
        line={"color": COLOURS[title]},
        marker={"size": 9},
        showlegend=False,
    )


def _save(figure, path):
    program = shutil.which(os.environ.get("CHUNKSCOPE_CHROMIUM") or "chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".plotly-graph-div").screenshot(path=path)
