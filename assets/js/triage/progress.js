/** What the triage is doing or why it stopped, and the offer to install the releases that it needs. */

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { megabytes } from "../page/sizes.js";
import { redrawn } from "./redraw.js";

/** `said` holds the error of the page's own run, which is not said twice. */
export function progressView(triage, engines, said) {
  const button = (label, onclick) => h("button.btn", { type: "button", onclick }, label);
  const offer = ({ needed, isInstalling }) => {
    if (isInstalling) return button("Stop", () => triage.again());
    if (!needed.length) return null;
    if (engines.canInstall) return button(`Install ${listed(needed)}`, () => triage.install());
    const commands = needed.map(({ engine }) => `chunkscope engines install ${engine}`);
    const why = engines.needServer ? "Real engines need a server" : "This server installs nothing";
    return [
      h("p.muted", {}, `${why}. On your own machine, run:`),
      h("pre", {}, [...commands, "chunkscope triage report.md"].join("\n")),
    ];
  };
  const failure = (error) => [
    icon("warning"),
    h("p", {}, error, h("button.action", { type: "button", onclick: retry }, "Try again")),
  ];
  const retry = () => triage.again();
  const problem = h("div.problem", { role: "alert", "data-testid": "triage-error" });
  const sayOnce = () => {
    const isSaid = triage.error && !said.hidden && said.textContent.includes(triage.error);
    problem.style.display = isSaid ? "none" : "";
  };
  triage.watch(sayOnce);
  new MutationObserver(sayOnce).observe(said, { attributes: true, childList: true, subtree: true });
  return [
    redrawn(
      h("div.triage-running", { "data-testid": "triage-running" }),
      triage,
      ({ isBusy, answer }) => isBusy && (answer?.running ?? "Reading the report…"),
      (words) => [h("progress", { "aria-label": "Triage" }), h("p.muted", {}, words)],
    ),
    redrawn(
      h("div.triage-install", { "data-testid": "triage-install" }),
      triage,
      ({ answer, isInstalling }) => ({ needed: answer?.needed ?? [], isInstalling }),
      offer,
    ),
    redrawn(
      problem,
      triage,
      ({ error }) => error,
      failure,
    ),
  ];
}

function listed(needed) {
  const size = needed.reduce((sum, each) => sum + each.size, 0);
  return needed.map(({ label }) => label).join(" and ") + (size ? ` (${megabytes(size)})` : "");
}
