"""The static site beside the served page: `python -m tests.bench.site`.

They take turns in one Chromium, on loopback, so the times leave out a real network's. A first visit
is in a browser that has stored nothing, and the second is a new tab of the same browser. Every time
is taken inside the page.
"""

import gzip
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from scripts.ensure_browser import find_chromium
from tests.bench.page import PATIENCE_MS
from tests.bench.ready import AT_REST, seconds_until_shown
from tests.browser.long_outputs import code, nested_array
from tests.browser.server import running_app
from tests.browser.site import built_site, hosting

ROUNDS = 5
# Long enough for the site to keep its files and its bytecode.
SETTLE_MS = 4000
# It pastes in the task after the first frame that shows the landing example.
VISIT = """window.times = (async () => {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const shown = async (count) => {
    const steps = () => document.querySelector("[data-status=current] [data-testid=step-count]");
    do await frame(); while (!count.test(steps()?.textContent ?? ""));
    return performance.now() / 1000;
  };
  const painted = await shown(/\\d\\d/);
  const box = document.querySelector("[data-testid=input]");
  box.value = "[moon()]";
  box.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertFromPaste" }));
  return [painted, await shown(/^\\d$/)];
})()"""
ROWS = (
    "First visit: the example can be stepped",
    "First visit: a paste is parsed",
    "Second visit: the example can be stepped",
    "Second visit: a paste is parsed",
    "A 100 KB paste of code",
    "A 100 KB paste of a nested array",
)


def visit(context, url):
    page = context.new_page()
    page.add_init_script(f"localStorage.clear(); {VISIT}")
    page.goto(url, wait_until="commit")
    times = page.evaluate("times")
    page.wait_for_timeout(SETTLE_MS)
    return page, times


def one_round(browser, url):
    with browser.new_context(
        viewport={"width": 1440, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, first = visit(context, url)
        page.close()
        page, second = visit(context, url)
        page.wait_for_selector(AT_REST)
        pastes = [seconds_until_shown(page, make(100_000))[1] for make in (code, nested_array)]
    return [*first, *second, *pastes]


def print_sizes(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    first = [path for path in files if "python" not in path.parts and path.name != "plotly.js"]
    for name, paths in {"Before the example steps": first, "In all": files}.items():
        contents = [path.read_bytes() for path in paths]
        plain, packed = (sum(map(len, each)) for each in (contents, map(gzip.compress, contents)))
        print(f"{name}: {plain / 1e6:.1f} MB, or {packed / 1e6:.1f} MB if the host compresses")


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        print_sizes(built_site(folder / "site"))
        served = stack.enter_context(running_app(folder))
        site = stack.enter_context(hosting(folder / "site")).url
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=find_chromium())
        rounds = [[one_round(browser, url) for url in (served, site)] for _ in range(ROUNDS)]
        print("| | Served, s | Site, s | Site ÷ served |")
        for row, name in enumerate(ROWS):
            there, here = (median(each[side][row] for each in rounds) for side in (0, 1))
            print(f"| {name} | {there:.2f} | {here:.2f} | {here / there:.1f} |")


if __name__ == "__main__":
    main()
