/** The Define tab: a definition beside what follows from it. It asks the server only while shown. */

import { fill, h } from "../lib/dom.js";
import { download } from "../lib/export.js";
import { icon } from "../lib/icons.js";
import { asker } from "../learn/asking.js";
import { OWN } from "../page/inputs.js";
import { Requester } from "../page/requester.js";
import { DefinitionEditor } from "./definition-editor.js";
import { DefinitionLesson } from "./definition-lesson.js";
import { Preview } from "./preview.js";
import { startPage } from "./start-page.js";
import { EMPTY } from "./starts.js";

const SCHEMA = new URL("../../definition.schema.json", import.meta.url);

export class DefineTab {
  #context;
  #editor;
  #preview;
  #lesson;
  #starts;
  #bench;
  #requester;
  #fetcher;
  #isShown = false;
  #isStartingAgain = false;
  #asked = null; // The definition that `#answer` is, or will be, about.
  #answer = null;
  #schema = null;

  /**
   * `panel` is the definition's text box. `show()` selects this tab and `onStep()` the stepper's.
   * `onMistake` is told whether this tab is showing one, which the page then need not repeat.
   */
  constructor(context) {
    const { inputs, cursor, session, formats, send, panel, onStep, onTemplate } = context;
    this.#context = context;
    this.#editor = new DefinitionEditor(panel);
    this.#lesson = new DefinitionLesson(inputs);
    const onSample = (work) => {
      onStep();
      session.openSample({ ...work, format: OWN });
    };
    this.#preview = new Preview({ onSample, onStep });
    this.#starts = startPage(formats, {
      onStart: (text) => this.edit(text),
      onCopy: (name) => this.editCopyOf(name),
      onLesson: () => this.startLesson(),
      onResume: () => this.resume(),
      onTemplate,
    });
    this.#requester = new Requester(send, (answer) => this.#receive(answer));
    this.#fetcher = asker(
      send,
      ({ definition, lesson }) => lesson ? this.#teach(lesson) : this.edit(definition),
    );
    this.#bench = h("div.bench", {}, panel, this.#preview.element);
    const parts = [this.#fetcher.problem, this.#lesson.element, this.#starts.element, this.#bench];
    this.element = h("div.define", { "data-testid": "define" }, parts);
    this.tools = this.#toolBar();
    inputs.watch((_, cause) => {
      if (cause === "load") this.#startAfresh();
      this.#update(cause === "typing");
    });
    cursor.watchRun(() => this.#showRun());
    const { element: stepper } = context.stepper;
    new MutationObserver(() => {
      const { status } = stepper.dataset;
      if (status !== "pending") this.#preview.markRunStale(status === "stale");
    }).observe(stepper, { attributeFilter: ["data-status"] });
  }

  setShown(isShown) {
    this.#isShown = isShown;
    this.#isStartingAgain = false;
    if (isShown) this.#schema ??= this.#loadSchema();
    this.#update();
    this.#showRun();
  }

  /** Put `definition` in place of the user's, which stays in the history. */
  edit(definition) {
    this.#lesson.element.hidden = true;
    this.#startAfresh();
    this.#context.inputs.replace({ format: OWN, definition });
    this.#context.show();
  }

  /** `format` is a name, or a definition as JSON text. */
  editCopyOf(format) {
    this.#context.show();
    this.#fetcher.ask({ view: "definition", name: format });
  }

  resume() {
    this.#context.inputs.choose({ format: OWN });
    this.#context.show();
  }

  startLesson() {
    this.#context.show();
    this.#fetcher.ask({ view: "definition_lesson" });
  }

  #teach(lesson) {
    this.#context.session.borrow({ ...lesson.work, definition: EMPTY });
    this.#context.show();
    this.#lesson.start(lesson);
  }

  #startAfresh() {
    this.#asked = null;
    this.#preview.clear();
  }

  #toolBar() {
    const button = (onclick, ...label) => h("button.btn", { type: "button", onclick }, label);
    const startAgain = () => {
      this.#isStartingAgain = true;
      this.#update();
    };
    const save = () =>
      download(`${this.#answer?.name ?? "format"}.json`, this.#context.inputs.value.definition);
    return h(
      "div.define-tools",
      {},
      button(startAgain, "Start again"),
      button(save, icon("download"), "Download"),
      button(this.#context.onShare, icon("link"), "Share"),
    );
  }

  /** Without it there is no help under the editor, and the next visit to the tab tries again. */
  async #loadSchema() {
    try {
      this.#editor.schema = await (await fetch(SCHEMA)).json();
    } catch {
      this.#schema = null;
    }
  }

  #update(typing = false) {
    const { inputs: { value: { format, definition } }, cursor } = this.#context;
    const isEditing = format === OWN && !this.#isStartingAgain;
    this.#bench.hidden = this.tools.hidden = !isEditing;
    this.#starts.element.hidden = isEditing;
    if (this.#isShown && !isEditing) this.#starts.refresh(definition, cursor.run?.trace);
    if (this.#isShown && isEditing && definition !== this.#asked) {
      this.#editor.show(this.#asked = definition);
      this.element.ariaBusy = "true";
      this.#requester.request({ view: "preview", definition }, { typing });
    }
    this.#tellOfMistake();
  }

  #receive(answer) {
    this.element.ariaBusy = "false";
    this.#answer = answer;
    // The page reports a server that is gone, and the next change asks again.
    if (answer.retry) this.#asked = null;
    this.#editor.showMistake(!answer.retry && answer.error);
    if (answer.error) this.#preview.markStale();
    else this.#preview.show(answer);
    fill(this.#fetcher.problem);
    this.#tellOfMistake();
    this.#tellLesson();
  }

  #tellOfMistake() {
    const { error, retry } = this.#answer ?? {};
    this.#context.onMistake(this.#isShown && !this.#bench.hidden && Boolean(error) && !retry);
  }

  #showRun() {
    const { run } = this.#context.cursor;
    if (!this.#isShown || run?.live) return;
    this.#preview.showRun(run);
    this.#tellLesson();
  }

  #tellLesson() {
    const { error, sample } = this.#answer ?? {};
    const spans = this.#context.cursor.run?.trace.spans;
    this.#lesson.follow(error ? { mistake: error } : { sample: sample?.pieces, spans });
  }
}
