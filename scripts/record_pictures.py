"""Record the README's animation and the screenshot in docs/page.md from the real page.

The bug is the one in docs/debugging.md, so the usual release of vLLM must be installed.
"""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont, ImageOps
from playwright.sync_api import Locator, ViewportSize, expect, sync_playwright

from scripts.ensure_browser import find_chromium
from tests.browser.driver import Playground
from tests.browser.server import running_app

DOCS = Path(__file__).parents[1] / "docs"
OUTPUT = '[f(d={"a": {"b": -0.25}})]'
WRONG_STEP = 5

# The stepper is then about 1,000 pixels wide, which can be read in GitHub's 850.
WINDOW: ViewportSize = {"width": 1360, "height": 900}
SCALE = 1.25
CAPTION_HEIGHT = 64
INK, RING = "#1d2030", "#e8590c"


class Frame(NamedTuple):
    picture: Image.Image
    caption: str
    seconds: float


def shoot(app: Playground, *ringed: Locator, whole_page: bool = False) -> Image.Image:
    """The verdict and the stepper as they are now, with a ring around each of `ringed`."""
    app.page.evaluate("document.activeElement.blur()")
    app.page.mouse.move(0, 0)
    app.plot()
    picture = Image.open(io.BytesIO(app.page.screenshot(animations="disabled"))).convert("RGB")
    for part in ringed:
        ImageDraw.Draw(picture).rounded_rectangle(corners(part, 5), 12, outline=RING, width=4)
    if whole_page:
        return picture
    left, top, _, _ = corners(app["lead"], 8)
    return picture.crop((left, top, picture.width, picture.height))


def corners(part: Locator, margin: int) -> list[int]:
    box = part.bounding_box()
    assert box, f"{part} is hidden."
    left, top = box["x"] - margin, box["y"] - margin
    right, bottom = box["x"] + box["width"] + margin, box["y"] + box["height"] + margin
    return [round(SCALE * each) for each in (left, top, right, bottom)]


def story(app: Playground) -> Iterator[Frame]:
    """The captions are checked against the page, so a vLLM without the bug stops the recording."""
    app.select("engine-picker", "vllm")
    app.fill("tools", "")
    app.fill("input", OUTPUT)
    expect(app["client-message"]).to_contain_text("-0.05")
    picture = shoot(app, app["input"], app["engine-picker"].locator(".."), whole_page=True)
    yield Frame(picture, "Paste what the model wrote, and pick vLLM's own parser.", 2.4)

    for step in range(1, WRONG_STEP):
        app.go_to(step)
        yield Frame(shoot(app), "Step through it, chunk by chunk.", 0.7)

    app.go_to(WRONG_STEP)
    expect(app["step-delta"]).to_contain_text("-0.0")
    picture = shoot(app, app.chunks.nth(WRONG_STEP - 1), app["step-delta"])
    yield Frame(picture, "This chunk ends inside the number, and vLLM sends -0.0.", 2.6)

    app.press("End")
    picture = shoot(app, app["client-message"], app["lead"])
    yield Frame(picture, "A delta cannot be taken back, so the client ends up with -0.05.", 2.6)

    app["findings"].locator(".finding").click()
    expect(app["step-source"]).to_contain_text("made the delta")
    picture = shoot(app, app["step-source"])
    yield Frame(
        picture, "The model wrote -0.25, and the client got -0.05. Here is the line in vLLM.", 4
    )


def save_animation(frames: list[Frame], path: Path) -> None:
    """It opens on the answer, which is all that a reader sees with animations turned off."""
    answer = frames[-1]._replace(seconds=frames[-1].seconds / 2)
    frames = [answer, *frames[:-1], answer]
    width, height = answer.picture.width, answer.picture.height + CAPTION_HEIGHT
    tops = range(0, height * len(frames), height)

    # The frames share one sheet, and so one palette. Each then stores only the pixels that changed.
    sheet = Image.new("RGB", (width, tops.stop), INK)
    font = ImageFont.load_default(32)
    for top, (picture, caption, _) in zip(tops, frames, strict=True):
        fitted = ImageOps.pad(picture, answer.picture.size, Image.Resampling.LANCZOS, INK)
        sheet.paste(fitted, (0, top + CAPTION_HEIGHT))
        ImageDraw.Draw(sheet).text((22, top + CAPTION_HEIGHT / 2), caption, "white", font, "lm")
    sheet = sheet.quantize(255, Image.Quantize.FASTOCTREE)

    first, *rest = (sheet.crop((0, top, width, top + height)) for top in tops)
    durations = [round(frame.seconds * 1000) for frame in frames]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def main() -> None:
    expect.set_options(timeout=120_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(Path(folder)) as url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium())
        app = Playground(browser.new_page(viewport={"width": 1440, "height": 900}), url)
        app.plot()
        app.page.screenshot(path=DOCS / "screenshot.png")

        app = Playground(browser.new_page(viewport=WINDOW, device_scale_factor=SCALE), url)
        save_animation(list(story(app)), DOCS / "stepping.gif")


if __name__ == "__main__":
    main()
