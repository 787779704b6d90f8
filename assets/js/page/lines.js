/** Asking for the lines of the engine's source at a step that the trace on show lacks them for. */

import { requestFor, runningAgain } from "./inputs.js";
import { NO_ANSWER, server } from "./server.js";

export function linesFetcher(inputs) {
  return (step) => {
    const fields = requestFor({ ...inputs.value, ...runningAgain(inputs.value) });
    return server.trace({ ...fields, lines_at: step + 1 }).catch(() => ({ error: NO_ANSWER }));
  };
}
