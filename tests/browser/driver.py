"""The page, as the tests use it. `app["step-state"]` finds an element by its `data-testid`."""

import json
import re
from contextlib import contextmanager
from typing import ClassVar

from playwright.sync_api import expect

SERVER_CALLS = "**/chunkscope/trace"


_SCRIPTS = """() => new URL(
  document.getElementById("site") ? "../" : "/chunkscope/js/",
  document.querySelector("script[src$='site/main.js']")?.src ?? location,
).href"""
_REMOUNT = """async ([module, changes]) => {
  const { mount } = await import(module);
  const site = document.getElementById("site");
  const catalog = site ? JSON.parse(site.textContent).catalog : JSON.parse(
    gradio_config.components.find(({ type }) => type === "html").props.props.catalog
  );
  localStorage.clear();
  getSelection().removeAllRanges();
  scrollTo(0, 0);
  mount(document.querySelector(".playground"), { ...catalog, ...changes });
}"""
_UNSETTLED = '[aria-busy=true], .streaming, button:text-is("Pause"), body.dark'


class Playground:
    # The addresses that have been typed into the form for a live stream, in any tab.
    endpoints: ClassVar = set()

    def __init__(self, page, url=None):
        """Load `url`. With none, build a new page in the tab, which keeps its Gradio or Python."""
        self.page = page
        self.requests = []
        self._unanswered = set()
        self._listeners = {
            "request": self._note,
            "requestfinished": self._strike,
            "requestfailed": self._strike,
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        if url:
            page.goto(url)
            self.settle()
        else:
            self.remount()

    def __getitem__(self, test_id):
        return self.page.get_by_test_id(test_id)

    @property
    def on_site(self):
        return self.page.evaluate("Boolean(globalThis.tap)")

    def _note(self, request):
        self.requests.append(request.url)
        if request.method == "POST":
            self._unanswered.add(request)

    def _strike(self, request):
        self._unanswered.discard(request)

    def remount(self, **changes):
        """Build a new page with empty storage, and with `changes` to its catalog."""
        self.page.evaluate(_REMOUNT, [self.module("page/page.js"), changes])
        self.settle()

    def module(self, path):
        """The address from which the page imports this file of `assets/js`."""
        return self.page.evaluate(_SCRIPTS) + path

    @contextmanager
    def expect_dropped(self, operation):
        """The block makes the page give up a request that is being answered."""
        if self.on_site:
            self.page.evaluate("tap.dropped = []")
            yield
            self.page.wait_for_function("(name) => tap.dropped.includes(name)", arg=operation)
        else:
            with self.page.expect_event("requestfailed", lambda r: r.url.endswith(f"/{operation}")):
                yield

    def is_at_rest(self):
        """Whether nothing of this page is left running that could reach a page built over it."""
        in_python = self.on_site and self.page.evaluate("tap.staysBusy()")
        return not (in_python or self.page.locator(_UNSETTLED).count() or self._unanswered)

    def leave(self):
        """Make the tab fit for the next test."""
        self.page.unroute_all(behavior="ignoreErrors")
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        self.page.mouse.move(0, 0)

    def settle(self, test_id="stepper"):
        """Wait until the server has answered the latest change."""
        expect(self[test_id]).to_have_attribute("aria-busy", "false")

    def reload(self):
        self.page.reload()
        self.settle()

    def fill(self, test_id, text):
        self[test_id].fill(text)
        self.settle()

    def select(self, test_id, value):
        self[test_id].select_option(value)
        self.settle()

    def pick_format(self, name):
        self["format"].click()
        self["format-list"].locator(f'.choice[value="{name}"]').click()
        self.settle()

    def paste(self, text, format="pythonic"):
        """Parse `text` with no tools offered. A list stands for recorded chunks."""
        self["tools"].fill("")
        self.pick_format(format)
        self.fill("input", text if isinstance(text, str) else json.dumps(text))

    def choose(self, group, label):
        self.page.get_by_role("radiogroup", name=group).get_by_label(label, exact=True).check()
        self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def press(self, *keys):
        for key in keys:
            self["stepper"].press(key)

    def go_to(self, step):
        self.page.get_by_role("slider", name="Step").fill(str(step))

    def upload(self, data, test_id="input-file"):
        file = {"name": "output.txt", "mimeType": "text/plain", "buffer": data}
        self[test_id].set_input_files(file)

    def stream(self, source, **fields):
        """Fill in the form for a live stream, and start it."""
        if "url" in fields:
            self.endpoints.add(fields["url"])
        self.click("Stream")
        self.choose("Source", source)
        for name, value in fields.items():
            field = self[f"live-{name.replace('_', '-')}"]
            if field.evaluate("field => field.matches('select')"):
                field.select_option(value)
            else:
                field.fill(value)
        self.click("Start")

    def await_recording(self):
        """Wait until a stream has ended, and its recording has been traced."""
        expect(self["input"]).to_have_value(re.compile("^data: "))
        self.settle()

    def text(self, test_id):
        return self[test_id].text_content()

    @property
    def step(self):
        return int(self.text("step-index"))

    @property
    def step_count(self):
        return int(self.text("step-count"))

    @property
    def status(self):
        return self["stepper"].get_attribute("data-status")

    @property
    def chunks(self):
        return self["tape"].locator(".chunk:not(.flush)")

    @property
    def stack(self):
        return self["step-stack"].locator("li").all_text_contents()

    def on_tape(self, selector):
        """The characters on the tape that match a CSS `selector`."""
        return "".join(self["tape"].locator(f".cell{selector}").all_text_contents())

    def plot(self):
        plot = self.page.locator(".js-plotly-plot")
        expect(plot.locator(".bars").first).to_be_attached()
        return plot
