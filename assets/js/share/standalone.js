/** The stepper in an exported file, on the trace that the file holds. */

import { fill, h } from "../lib/dom.js";
import { Run } from "../model/run.js";
import { mostTellingStep } from "../model/landing.js";
import { Stepper } from "../stepper/stepper.js";

const trace = JSON.parse(document.getElementById("trace").textContent);
const { name, version } = trace.engine;
const stepper = new Stepper();
const run = new Run(trace);

document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
fill(
  document.querySelector("main"),
  h("h1", {}, `Chunkscope: ${trace.format} on ${name} ${version}`),
  h("p.muted", {}, ["Step with ← and →.", ...trace.notes].join(" ")),
  stepper.element,
);
stepper.cursor.open(run, mostTellingStep(run));
stepper.element.focus();
