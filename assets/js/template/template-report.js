/** What a chat template shows: its format, the proof of that, its faults and its prompt. */

import { h } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { serverFlags } from "../page/server-flags.js";
import { promptText } from "../stepper/prompt-dock.js";

/** Green is only for a proven format, with nothing lost and nothing found. */
export function toneOfReport({ inferred: { outcome, losses }, findings }) {
  if (outcome === "unproven") return "dropped";
  if (outcome === "go") return "held";
  return outcome === "no_calls" || losses.length || findings.length ? "held" : "content";
}

/** The server's sentences quote a marker between backticks. */
function withCode(sentence) {
  return sentence.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));
}

/** `reply` is the server's `InferReply`. */
export function templateReport(reply, engines) {
  const { inferred, findings, prompt, notes, starts_in_reasoning: opens } = reply;
  const { outcome, format, summary, differences, losses, conversations, flags, sample } = inferred;
  const section = (title, ...children) => [h("h3", {}, title), children];
  const list = (title, items) =>
    items.length > 0 && section(title, h("ul", {}, items.map((item) => h("li", {}, item))));
  const finding = (
    { kind, message, remedy },
  ) => [h("code", {}, kind), withCode(` ${message} ${remedy ?? ""}`)];
  const flagRows = Object.entries(flags).map(([key, text]) =>
    serverFlags(engines.title(key), format, text)
  );
  const start = `It ${opens ? "opens" : "does not open"} the thinking block.`;
  return [
    h(
      "p.said",
      {
        "data-tone": toneOfReport(reply),
        "data-outcome": outcome,
        "data-testid": "template-outcome",
      },
      withCode(summary),
    ),
    list("Findings", findings.map(finding)),
    list(
      `What did not survive, of ${counted(conversations, "conversation")} read back`,
      losses.map(withCode),
    ),
    flagRows.length > 0 && section("Server flags", flagRows),
    list(format ? `How it differs from ${format}` : "How it differs", differences.map(withCode)),
    sample && section("A turn as its model would write it", h("pre.sheet-text", {}, sample)),
    prompt !== null && section(
      "The prompt",
      h("p.muted", {}, [start, ...notes].join(" ")),
      promptText(prompt, "template-prompt"),
    ),
  ];
}
