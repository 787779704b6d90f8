/** The list of a proxy's replies, newest first. A click opens one in the stepper. */

import { fill, h, panel, setAttribute } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { asBrought } from "../page/changes.js";
import { OWN } from "../page/inputs.js";
import { withSavedState } from "../page/saved-trace.js";
import { toneOf } from "../stepper/lead.js";
import { fetchReply, followReplies } from "./feed.js";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const STOPPED = "The proxy has stopped.";

/** It follows the proxy until `signal` is aborted. */
export function replyList({ inputs, live, views }, signal) {
  const list = h("ol.reply-list", {
    "data-testid": "replies",
    "data-placeholder": "None yet. Each reply that passes through the proxy appears here.",
  });
  const count = h("span.muted", { "data-testid": "reply-count" });
  const problem = h("p.reply-problem", { role: "alert" });
  let shownRun = null;
  let clicked = null;
  let opened = null;

  async function open(run, number, item) {
    clicked = item;
    const values = await fetchReply(run, number).catch(() => ({ error: STOPPED }));
    if (clicked !== item) return;
    fill(problem, values.error);
    if (values.error) return;
    live.stop();
    views.stepOn();
    opened = { item, source: values.source };
    inputs.load(asBrought(withSavedState(withDefinition(values))));
  }

  inputs.watch(({ source }) => {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (opened) setAttribute(opened.item, "aria-current", opened.source === source && "true");
  });

  followReplies((answer) => {
    if (!answer) return fill(count, STOPPED);
    const { run, replies, kept } = answer;
    if (run !== shownRun) fill(list);
    shownRun = run;
    // Rows are only ever added and removed, so that the focus and a click in progress survive.
    for (const reply of replies) list.prepend(row(reply, (item) => open(run, reply.number, item)));
    while (list.children.length > kept) list.lastChild.remove();
    fill(count, kept ? `${kept}` : "");
  }, signal);

  return panel("replies", "Replies through the proxy", count, list, problem);
}

/** The command line has a definition in the format's place, and the page has a box for it. */
function withDefinition(values) {
  const isDefined = values.format?.trimStart().startsWith("{");
  return isDefined ? { ...values, format: OWN, definition: values.format } : values;
}

function row({ number, time, route, model, verdict, summary, findings, no_tokens }, onClick) {
  const words = findings ? `${verdict}, ${counted(findings, "finding")}` : verdict;
  const tone = toneOf({ verdict, findings: { length: findings } });
  const said = no_tokens ? `${summary} No tokens: ${no_tokens}.` : summary;
  const item = h("li", {});
  const button = h(
    "button.run-summary",
    { type: "button", title: said, onclick: () => onClick(item) },
    h(
      "span.run-facts",
      {},
      h("span.run-verdict", { "data-tone": tone }, words),
      h("span.muted", {}, `#${number}`),
      h("time.muted", { datetime: time }, CLOCK.format(new Date(time))),
    ),
    h("code", {}, [route, model].filter(Boolean).join(" · ")),
    h("span.reply-lead", {}, said),
  );
  item.append(button);
  return item;
}
