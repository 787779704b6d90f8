/** Opens links as the page does. A line in is a fragment as JSON; a line out is what came of it. */

import { Inputs, requestFor } from "../../assets/js/page/inputs.js";
import { takeLink } from "../../assets/js/share/link.js";

const maxTextBytes = Number(Deno.args[0]);
const address = { hash: "", pathname: "/", search: "" };
Object.defineProperty(globalThis, "location", { value: address });
globalThis.history = { replaceState() {} };

async function open(fragment) {
  address.hash = fragment;
  const link = await takeLink(maxTextBytes);
  if (!link.inputs) return link;
  const inputs = new Inputs();
  inputs.load(link.inputs);
  return { step: link.step, request: JSON.stringify(requestFor(inputs.value)) };
}

let rest = "";
for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (rest + text).split("\n");
  rest = lines.pop();
  // An exception ends the process, which the harness reports as a crash.
  for (const line of lines) console.log(JSON.stringify(await open(JSON.parse(line))));
}
