/** The formats that fit the text, best first, each with its reasons and the servers' flags. */

import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/text.js";
import { Requester } from "./requester.js";
import { serverFlags } from "./server-flags.js";
import { AUTO, requestFor } from "./inputs.js";

/** `onPick` gets the detection that the user switches to. */
export function ranking(inputs, send, onPick) {
  const body = h("div.ranking-body", { "data-testid": "ranking" });
  const requester = new Requester(send, ({ detections = [], notes = [], error }) => {
    body.ariaBusy = "false";
    fill(
      body,
      error && h("p.problem", { role: "alert" }, error),
      !error && !detections.length && h("p.muted", {}, "No format's markers are in this text."),
      notes.map((note) => h("p.remark", {}, note)),
      cards(detections, onPick),
    );
  });
  const refresh = () => {
    body.ariaBusy = "true";
    fill(body, h("p.muted", {}, "Trying each format…"));
    requester.request(requestFor({ ...inputs.value, format: AUTO }));
  };
  return { element: h("div.ranking", {}, h("h3", {}, "Best fits for your text"), body), refresh };
}

/** Once a format finds a call, those that only share a marker with the text are folded away. */
function cards(detections, onPick) {
  const list = (members) => h("ol", {}, members.map((detection) => card(detection, onPick)));
  const shown = detections.findLastIndex(({ calls }) => calls > 0) + 1 || detections.length;
  const rest = detections.slice(shown);
  const summary = h("summary", {}, `${counted(rest.length, "more format")}, with no call`);
  return [
    list(detections.slice(0, shown)),
    rest.length > 0 && h("details", {}, summary, list(rest)),
  ];
}

function card(detection, onPick) {
  const { format, calls, starts_in_reasoning, reasons, vllm_flags, sglang_flags } = detection;
  const use = { type: "button", "aria-label": `Use ${format}`, onclick: () => onPick(detection) };
  return h(
    "li.fit",
    {},
    h(
      "div.fit-bar",
      {},
      h("code", {}, format),
      h("span.muted", {}, counted(calls, "call"), starts_in_reasoning && ", starts in reasoning"),
      h("button.btn", use, "Use"),
    ),
    h("p", {}, reasons.join(" ")),
    serverFlags("vLLM", format, vllm_flags),
    serverFlags("SGLang", format, sglang_flags),
  );
}
