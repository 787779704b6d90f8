/** Asking for the lines of the engine's source at a step that the trace on show lacks them for. */

import { requestFor, runningAgain } from "./inputs.js";
import { NO_ANSWER, server } from "./server.js";

const fetched = new WeakMap();

/** The traces that were fetched for their lines while the inputs had this `value`. */
export function tracesFetchedFor(value) {
  return fetched.get(value) ?? [];
}

export function linesFetcher(inputs) {
  return async (step) => {
    const { value } = inputs;
    const fields = { ...requestFor({ ...value, ...runningAgain(value) }), lines_at: step + 1 };
    const answer = await server.trace(fields).catch(() => ({ error: NO_ANSWER }));
    if (answer.trace) fetched.set(value, [...tracesFetchedFor(value), answer.trace]);
    return answer;
  };
}
