/**
 * Shows the site's requests to Playwright, which sees and answers only those made over HTTP.
 *
 * Each is first posted to the path that the server has for it. A test may answer, delay or fail
 * that. Otherwise the host says "no content", and the request goes on to the site's Python.
 */

const NO_CONTENT = 204;
const PATIENCE_MS = 3000;

/** A short wait is cheaper than starting Python again. The list of engines changes no other page. */
function staysBusy(python) {
  return new Promise((resolve) => {
    const look = () => python.requests.every(({ path }) => path === "engines") && resolve(false);
    python.watch(look);
    look();
    setTimeout(resolve, PATIENCE_MS, true);
  });
}

export const tapped = (transportTo) => (python, ...rest) => {
  const send = transportTo(python, ...rest);
  const isOpen = (path) => python.requests.some((request) => request.path === path);
  const tap = globalThis.tap = { dropped: [], staysBusy: () => staysBusy(python) };
  return async (path, type, body, signal) => {
    const options = { method: "POST", headers: { "Content-Type": type }, body, signal };
    const mocked = await fetch(new URL(path, import.meta.url), options);
    if (mocked.status !== NO_CONTENT) return mocked;
    await mocked.blob();
    let wasOpen = false;
    signal?.addEventListener("abort", () => (wasOpen = isOpen(path)));
    const response = await send(path, type, body, signal);
    signal?.addEventListener("abort", () => wasOpen && !isOpen(path) && tap.dropped.push(path));
    return response;
  };
};
