/** Texts by key in IndexedDB, which has room for far more than the few megabytes of local storage. */

const DATABASE = "chunkscope.v2";
const TABLE = "texts";

export class LongTexts {
  #database = null; // Once it is open, a write starts at once, and so outlives a closing page.
  #opening = this.#open();

  constructor() {
    this.#opening.catch(() => {}); // Each use reports it.
  }

  get(key) {
    return this.#request("readonly", (table) => table.get(key));
  }

  set(key, text) {
    return this.#request("readwrite", (table) => table.put(text, key));
  }

  delete(key) {
    return this.#request("readwrite", (table) => table.delete(key));
  }

  #open() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(DATABASE);
      request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
      request.onsuccess = () => resolve(this.#database = request.result);
      request.onerror = () => reject(request.error);
    });
  }

  async #request(mode, ask) {
    const transaction = (this.#database ?? await this.#opening).transaction(TABLE, mode);
    const request = ask(transaction.objectStore(TABLE));
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }
}
