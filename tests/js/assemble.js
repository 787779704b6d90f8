/** Reads a list of traces, and prints for each the message that the page shows at its last step. */

import { Run } from "../../assets/js/model/run.js";

function messageOf(trace) {
  const { client, last } = new Run(trace);
  return {
    reasoning: client.reasoning.textAt(last) || null,
    content: client.content.textAt(last) || null,
    tool_calls: client.callsAt(last, Infinity).calls.map((call) => ({
      index: call.index,
      id: call.id || null,
      name: call.name.textAt(last) || null,
      arguments: call.arguments.textAt(last),
    })),
  };
}

const traces = await new Response(Deno.stdin.readable).json();
console.log(JSON.stringify(traces.map(messageOf)));
