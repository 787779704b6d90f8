/** What Python is doing, while that is worth saying: loading, failing to, or taking long. */

import { fill, h } from "../lib/dom.js";
import { megabytes } from "../page/sizes.js";

const PATIENCE_MS = 1500;
const REDRAW_MS = 250;
/** These show their own progress, and have their own button to stop them. */
const SELF_STOPPING = ["live", "hunt"];

const isStoppable = ({ path }) => !SELF_STOPPING.includes(path);

export function statusBar(python, root) {
  const bar = h("progress", { "aria-label": "Python's progress" });
  const words = h("span", { role: "status" });
  const counts = h("span.muted");
  const onclick = () => python.state.stage === "failed" ? python.start() : python.stop(isStoppable);
  const button = h("button.btn", { type: "button", onclick });
  const element = h("div.python-status", { "data-testid": "python" }, bar, words, counts, button);
  let timer = null;

  function draw() {
    const { stage, loaded, total } = python.state;
    const waiting = python.requests.filter(isStoppable);
    const isSlow = waiting.some(({ since }) => performance.now() - since > PATIENCE_MS);
    const [said, action] = wordsFor(python.state, isSlow);
    element.dataset.stage = stage;
    element.hidden = !said;
    bar.hidden = stage === "failed";
    button.hidden = !action;
    if (total) bar.value = loaded / total;
    else bar.removeAttribute("value");
    fill(words, said);
    fill(counts, total ? `${Math.floor(100 * loaded / total)}% of ${megabytes(total)}` : null);
    fill(button, action);
    // Nothing behind a modal dialog can be clicked.
    const parent = root.querySelector("dialog[open]") ?? root;
    if (element.parentNode !== parent) parent.append(element);
    clearTimeout(timer);
    if (said || waiting.length) timer = setTimeout(draw, REDRAW_MS);
  }

  python.watch(draw);
  draw();
}

/** What to say, and the label of the button if there is one. */
function wordsFor({ stage, cause }, isSlow) {
  if (stage === "downloading") return ["Loading Python…"];
  if (stage === "starting") return ["Starting Python…"];
  if (stage === "failed") return [`Python did not load: ${cause}.`, "Try again"];
  return isSlow ? ["Working…", "Stop"] : [];
}
