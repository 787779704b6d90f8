/** Stand-ins for the parts of a browser that the page's state touches. */

function install(name, value) {
  Object.defineProperty(globalThis, name, { value, configurable: true });
}

/** Returns the object that holds what is stored. */
export function useStorage(items = {}) {
  install("localStorage", {
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => (items[key] = value),
  });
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
