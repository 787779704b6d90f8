/** Version 2 of what the page keeps in a storage of the browser's, which may be full or forbidden. */

const PREFIX = "chunkscope.v2.";

export class JsonStorage {
  #storage = null;

  /** `reach` gives the `Storage`. Where it is forbidden, even naming it throws. */
  constructor(reach) {
    try {
      this.#storage = reach();
    } catch {
      // Then it reads as empty, and refuses every write.
    }
  }

  /** The rest of each key that begins with `start`. */
  keysAfter(start) {
    const all = Array.from({ length: this.#storage?.length ?? 0 }, (_, i) => this.#storage.key(i));
    const prefix = PREFIX + start;
    return all.filter((key) => key?.startsWith(prefix)).map((key) => key.slice(prefix.length));
  }

  /** `null` if there is no value that can be read. */
  get(key) {
    try {
      return JSON.parse(this.#storage.getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  /** Returns why the value was not stored, `"full"` or `"forbidden"`, or else `null`. */
  set(key, value) {
    try {
      this.#storage.setItem(PREFIX + key, JSON.stringify(value));
      return null;
    } catch (error) {
      return error.name === "QuotaExceededError" ? "full" : "forbidden";
    }
  }

  delete(key) {
    this.#storage?.removeItem(PREFIX + key);
  }
}
