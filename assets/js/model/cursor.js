import { clamp } from "../lib/search.js";
import { carriedOver } from "./matches.js";

/** A position in a run. Every view is a function of the two, and follows them through `watch`. */
export class Cursor {
  run = null;
  index = 0;
  /** A stretch of the input or of the client's message that is pointed out, as `findMatches` gives. */
  mark = null;
  #watchers = [];

  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /** For a view that is the same at every step. */
  watchRun(watcher) {
    let seen = null;
    this.watch((_, run) => run !== seen && watcher(seen = run));
  }

  open(run, index) {
    this.mark = carriedOver(this.mark, this.run, run);
    this.run = run;
    this.#settle(index);
  }

  moveTo(index) {
    if (this.run && clamp(index, 0, this.run.last) !== this.index) this.#settle(index);
  }

  /** Go to the step of `mark`, which stays while the cursor moves on. `null` takes it away. */
  pointOut(mark) {
    if (mark === this.mark && !mark) return;
    this.mark = mark;
    this.#settle(mark?.step ?? this.index);
  }

  moveToOffset(offset) {
    this.pointOut({ step: this.run.stepReading(offset), start: offset, end: offset + 1 });
  }

  moveBy(steps) {
    this.moveTo(this.index + steps);
  }

  runTo(kind, direction) {
    this.moveTo(this.run?.nextStop(kind, this.index, direction) ?? this.index);
  }

  get atEnd() {
    return this.index === this.run?.last;
  }

  #settle(index) {
    this.index = clamp(index, 0, this.run.last);
    const step = this.run.at(this.index);
    for (const watcher of this.#watchers) watcher(step, this.run);
  }
}
