/** The browser's storage, which may be full, or forbidden inside a frame. */

const PREFIX = "chunkscope.v1.";

/** The stored value, or `null` if there is none that can be read. */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

/** Returns whether the value was stored. */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** For a key that `recall` has found, so the storage is not forbidden. */
export function forget(key) {
  localStorage.removeItem(PREFIX + key);
}
