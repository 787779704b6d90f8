"""How soon a long paste can be stepped, beside the last release: `python -m tests.bench.ready`.

Both run as real servers in one Chromium, and take turns. Every time is taken inside the page, from
a paste off the clipboard to the first frame that shows a step, and to the first that shows the
whole run. The timeline is drawn after that frame, and is not counted.
"""

import argparse
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.bench.page import LENGTHS, OUTPUTS, PATIENCE_MS
from tests.bench.released import ROOT, released
from tests.browser.server import running_app

PASTES = 3
AT_REST = "[data-testid=stepper][data-status=current]"
# Long enough for a page to draw its timeline and save its work.
PAUSE_MS = 1000
PROBE = """() => {
  const stepper = document.querySelector("[data-testid=stepper]");
  const painted = () => new Promise((resolve) => requestAnimationFrame(() =>
    scheduler.postTask(() => resolve(performance.now()), { priority: "user-blocking" })
  ));
  const showing = (...statuses) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!statuses.includes(stepper.dataset.status)) return;
      observer.disconnect();
      resolve(painted());
    });
    observer.observe(stepper, { attributeFilter: ["data-status"] });
  });
  window.waits = new Promise((resolve) => addEventListener("paste", async ({ timeStamp }) => {
    const times = await Promise.all([showing("filling", "current"), showing("current")]);
    resolve(times.map((time) => (time - timeStamp) / 1000));
  }, { once: true, capture: true }));
}"""


def seconds_until_shown(page, text):
    """Until the first step, and until the whole run."""
    box = page.get_by_test_id("input")
    box.fill("a")
    page.wait_for_timeout(PAUSE_MS)
    page.wait_for_selector(AT_REST)
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    box.select_text()
    page.evaluate(PROBE)
    box.press("ControlOrMeta+v")
    waits = page.evaluate("waits")
    assert int(page.get_by_test_id("step-count").text_content()) > len(text) / 5
    page.wait_for_timeout(PAUSE_MS)
    assert box.evaluate("box => box.value.length") == len(text)
    return waits


def open_page(stack, browser, code):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    command = sys.executable, "-u", code / "app.py"
    url = stack.enter_context(running_app(folder, command, PYTHONPATH=str(code)))
    page = browser.new_page(
        viewport={"width": 1440, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    page.set_default_timeout(PATIENCE_MS)
    page.goto(url)
    page.wait_for_selector(AT_REST)
    # The landing example brings tools and a format, which the release would keep.
    page.get_by_test_id("tools").fill("")
    return page


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--output", choices=OUTPUTS, action="append", help="default: all")
    parser.add_argument("--length", type=int, action="append", help=f"default: {LENGTHS}")
    args = parser.parse_args()
    with ExitStack() as stack:
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"))
        codes = stack.enter_context(released()), ROOT
        pages = [open_page(stack, browser, code) for code in codes]
        print("| Output | Size | Release, s | First step, s | Whole run, s | Times as fast |")
        for length in args.length or LENGTHS:
            for name in args.output or OUTPUTS:
                text, pastes = OUTPUTS[name](length), PASTES if length <= LENGTHS[0] else 1
                turns = [
                    [wait for page in pages for wait in seconds_until_shown(page, text)]
                    for _ in range(pastes)
                ]
                _, before, first, whole = map(median, zip(*turns, strict=True))
                cells = f"{before:.2f} | {first:.2f} | {whole:.2f} | {before / whole:.1f}"
                print(f"| {name} | {length / 1000:.0f} KB | {cells} |", flush=True)


if __name__ == "__main__":
    main()
