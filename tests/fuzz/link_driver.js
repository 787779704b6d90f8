/** Opens links and runs' files as the page does. A line in is one as JSON; a line out is the result. */

import { isRunFile, readRunFile } from "../../assets/js/history/run-file.js";
import { Inputs, requestFor } from "../../assets/js/page/inputs.js";
import { FileProblem } from "../../assets/js/page/read-file.js";
import { takeLink } from "../../assets/js/share/link.js";

const maxTextBytes = Number(Deno.args[0]);
const address = { hash: "", pathname: "/", search: "" };
Object.defineProperty(globalThis, "location", { value: address });
globalThis.history = { replaceState() {} };

function read(text) {
  if (!isRunFile(text)) {
    address.hash = text;
    return takeLink(maxTextBytes);
  }
  try {
    return readRunFile(text, { max_text_bytes: maxTextBytes, max_trace_bytes: maxTextBytes });
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    return { problem: error.message };
  }
}

async function open(text) {
  const link = await read(text);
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
