/** Stand-ins for the parts of a browser that the page's state touches. */

function install(name, value) {
  Object.defineProperty(globalThis, name, { value, configurable: true });
}

/** A `Storage` over `items`, which refuses to grow past `room()` characters. */
export function storageOf(items, room = () => Infinity) {
  return {
    get length() {
      return Object.keys(items).length;
    },
    key: (index) => Object.keys(items)[index] ?? null,
    getItem: (key) => items[key] ?? null,
    removeItem: (key) => delete items[key],
    setItem: (key, value) => {
      const mayOverflow = room() < Infinity && value.length > (items[key]?.length ?? 0);
      if (mayOverflow && JSON.stringify({ ...items, [key]: value }).length > room()) {
        throw new DOMException("Full", "QuotaExceededError");
      }
      items[key] = value;
    },
  };
}

/** Returns the object that holds what is stored. */
export function useStorage(items = {}, room = undefined) {
  install("localStorage", storageOf(items, room));
  return items;
}

export function forbidStorage() {
  const refuse = () => {
    throw new DOMException("Forbidden", "SecurityError");
  };
  install("localStorage", { getItem: refuse, setItem: refuse });
}

export function useAddress(fragment = "") {
  const address = new URL(`http://localhost/app?view=1${fragment}`);
  install("location", address);
  install("history", { replaceState: (_, __, to) => (address.href = new URL(to, address).href) });
  return address;
}

/** Resolves after every timer that is already set for `milliseconds` or fewer. */
export function after(milliseconds = 0) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
