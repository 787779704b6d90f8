/** What to stream, and from where. It lives only in these fields, so a key is stored nowhere. */

import { h } from "../lib/dom.js";
import { option, switcher } from "../page/controls.js";

const MOST_TOKENS = 32768;
const THINKING = { "": null, on: true, off: false };
const ABOUT = {
  server: "Streams from an OpenAI- or Anthropic-compatible server, offering the tools on the page.",
  local: "Runs on the Chunkscope server, one token a step, with the tools on the page.",
  replay: "A recording of a real model, played back at token pace. No model runs.",
};

/** Takes the catalog, whose `live` is the server's list of sources. */
export function liveForm({ live: offered, in_browser }) {
  const sources = [
    offered.local_model && ["local", "Local model"],
    (offered.any_url || offered.endpoints.length > 0) && ["server", "Server"],
    ["replay", "Replay"],
  ].filter(Boolean);
  let source = sources[0][0];
  const fields = fieldsFor(offered, !in_browser);
  const about = h("p.muted");
  const grid = h(
    "div.live-fields",
    { onchange: show },
    Object.values(fields).map(({ row }) => row),
  );
  const picker = switcher("Source", sources, (picked) => {
    source = picked;
    show();
  });

  function applicable() {
    if (source === "replay") return ["replay"];
    const prompt = ["messages", "thinking", "max_tokens"];
    if (source === "local") return prompt;
    const { endpoint, mode } = fields;
    const own = endpoint.control.value ? [] : ["url", "model", "key"];
    if (own.length && mode.control.value === "raw") own.push("tokenizer");
    return [...(offered.endpoints.length ? ["endpoint"] : []), ...own, "mode", ...prompt];
  }

  function show() {
    const shown = applicable();
    for (const [key, { row, control }] of Object.entries(fields)) {
      row.hidden = control.disabled = !shown.includes(key);
    }
    about.textContent = (source === "local" ? `${offered.local_model}. ` : "") + ABOUT[source];
  }

  /** The fields of `LiveRequest`. Those that are hidden are not sent. */
  function read() {
    const entries = applicable().map((key) => [key, fields[key].control.value]);
    const { replay, endpoint, thinking, max_tokens, ...texts } = Object.fromEntries(entries);
    if (source === "replay") return { source, name: replay };
    const numbers = { thinking: THINKING[thinking], max_tokens: Number(max_tokens) };
    return { source, name: endpoint || null, ...texts, ...numbers };
  }

  show();
  return { elements: [picker, about, grid], read };
}

function fieldsFor({ any_url, endpoints, replays }, hasTokenizers) {
  const select = (...options) => h("select.entry", {}, options);
  const text = (placeholder, attributes) =>
    h("input.entry", { type: "text", placeholder, spellcheck: "false", ...attributes });
  const controls = {
    replay: ["Recording", select(replays.map(({ id, title }) => option(id, title)))],
    endpoint: [
      "Endpoint",
      select(
        endpoints.map(({ name, model }) => option(name, `${name} (${model})`)),
        any_url && option("", "another URL"),
      ),
    ],
    url: any_url && ["URL", text("http://localhost:8000/v1", { required: true })],
    model: any_url && ["Model", text("As the server names it", { required: true })],
    key: any_url &&
      ["Key", text("Optional. Never stored", { type: "password", autocomplete: "off" })],
    tokenizer: any_url && ["Tokenizer", text("If not the model's name", { list: "tokenizers" })],
    messages: [
      "Messages",
      h("textarea.entry", {
        placeholder: "One user message, or JSON: a list of messages or a request body",
        required: true,
      }),
    ],
    mode: [
      "Mode",
      select(
        option("raw", "raw: parse it here"),
        h("option", { value: "chat", selected: !hasTokenizers }, "chat: the server's deltas"),
        option("tokens", "chat with tokens: both"),
        option("messages", "Anthropic Messages"),
        option("responses", "OpenAI Responses"),
      ),
    ],
    thinking: [
      "Thinking",
      select(option("", "the template's default"), option("on", "on"), option("off", "off")),
    ],
    max_tokens: [
      "Max tokens",
      h("input.entry", { type: "number", min: 1, max: MOST_TOKENS, value: 512, required: true }),
    ],
  };
  const field = ([key, [label, control]]) => {
    control.dataset.testid = `live-${key.replace("_", "-")}`;
    const row = h("label", { "data-field": key }, h("span.tag", {}, label), control);
    return [key, { row, control }];
  };
  return Object.fromEntries(Object.entries(controls).filter(([, each]) => each).map(field));
}
