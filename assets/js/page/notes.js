/** What there is to say under the input about the run on show. */

import { exampleIn } from "./example-picker.js";
import { BLANK_INPUTS, runningAgain } from "./inputs.js";

const SAVED = {
  stored: "This saved trace is shown as it was stored. Changing a setting runs it again.",
  again: "This is a new run of the saved trace's text, and not what was stored.",
};

const NO_OUTPUT = "There is no output yet. Paste one, or see what the chat template shows and " +
  "step through its sample.";

/** These say only how the run was set up. Any other note may be a warning, and goes before them. */
const ROUTINE = /^(Read (?!this as a bug)|Took the text |auto chose |The final |To fit the output)/;

/** `run` is missing if the server refused the inputs. */
export function notesOn(value, run, { examples, engines }) {
  const trace = run?.trace;
  const example = exampleIn(value, examples);
  const isDescribed = trace && engines.made(engines.reference, trace) && !trace.custom_format &&
    example?.format === trace.format;
  const note = value.cut_after === null
    ? isDescribed && example.note
    : `Cut short after step ${value.cut_after}, with finish reason length.`;
  return [
    trace && SAVED[value.saved],
    note,
    !value.source && value.chat_template.trim() && NO_OUTPUT,
    ...(value.stream?.notes ?? []),
    ...(trace?.notes ?? []).toSorted((a, b) => ROUTINE.test(a) - ROUTINE.test(b)),
  ];
}

/** The other ways to run `inputs`, as `Messages.showNotes` takes them. */
export function offersFor(inputs, run) {
  const { saved, reparse, definition, source } = inputs.value;
  const asStored = { ...BLANK_INPUTS, source, definition, saved: "stored" };
  return {
    "Run it again": saved === "stored" && run && !run.parsedByServer &&
      (() => inputs.choose(runningAgain(inputs.value))),
    "Show it as stored": saved === "again" && (() => inputs.replace(asStored)),
    "Parse the content again": run?.parsedByServer && (() => inputs.choose({ reparse: true })),
    "Replay the tokens on our parser": run?.servedWithTokens && !saved &&
      (() => inputs.choose({ reparse: true })),
    "Back to the server's deltas": reparse && !saved && (() => inputs.choose({ reparse: false })),
  };
}
