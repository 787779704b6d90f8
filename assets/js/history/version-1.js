/** What version 1 of the storage held: the work, and one slot for the work that it had replaced. */

import { asBrought } from "../page/changes.js";
import { completed, differences, withEngine } from "../page/inputs.js";
import { withSavedState } from "../page/saved-trace.js";
import { forget, recall } from "../page/storage.js";

/** Each as `{inputs, origin}`, in the order in which to open them. */
export function runsOfVersion1(examples) {
  const { work, replaced, borrowed, step } = recall("session") ?? {};
  const runs = [];
  if (typeof replaced?.source === "string") {
    runs.push({ inputs: completed(withSavedState(replaced)), origin: { own: true, step: null } });
  }
  if (typeof work?.source === "string") {
    const inputs = completed(withSavedState(work));
    // An example was opened with the engine and the definition of the work that it replaced.
    const kept = { ...withEngine(inputs.engine), definition: replaced?.definition };
    const alike = examples.map(({ work }) => completed({ ...work, ...kept }));
    const bundled = alike.some((example) => !differences(example, inputs).length);
    const isLent = borrowed || inputs.stream?.isReplay || alike.some(sharesTextWith(inputs));
    const brought = asBrought(inputs).brought.filter((key) => isLent && key !== "engine");
    const own = !(bundled || borrowed || inputs.stream);
    const origin = { bundled, own, step: Number.isInteger(step) ? step : null };
    runs.push({ inputs: { ...inputs, brought }, origin });
  }
  return runs;
}

export function forgetVersion1() {
  forget("session");
}

function sharesTextWith(inputs) {
  return (example) =>
    ["source", "tools"].some((key) => inputs[key] && inputs[key] === example[key]);
}
