/**
 * A live stream's requests, which the page makes for the web worker. In Firefox, a worker that is
 * under a service worker cannot hang up, so the model would go on after Stop.
 */

/** In the page. As from a server, a key follows no redirect. */
export async function relay({ url, options, port }, signal) {
  try {
    const guards = { signal, redirect: "error", credentials: "omit" };
    const { status, headers, body } = await fetch(url, { ...options, ...guards });
    port.postMessage({ status, headers: [...headers] });
    await body?.pipeTo(new WritableStream({ write: (bytes) => port.postMessage({ bytes }) }));
    port.postMessage({});
  } catch ({ message }) {
    port.postMessage({ error: message });
  }
}

/** In the worker, as much of `fetch` as Python uses. The page hangs up when request `id` ends. */
export async function relayedFetch(id, url, { signal, ...options }) {
  const { port1, port2 } = new MessageChannel();
  const messages = new ReadableStream({
    start(controller) {
      port1.onmessage = ({ data }) => controller.enqueue(data);
      signal.addEventListener("abort", () => controller.error(signal.reason));
    },
  }).getReader();
  const next = async () => {
    const { value } = await messages.read();
    if ("error" in value) throw new TypeError(value.error);
    return value;
  };
  postMessage({ type: "fetch", id, url: String(url), options, port: port2 }, [port2]);
  const { status, headers } = await next();
  const pull = async (controller) => {
    const { bytes } = await next();
    if (bytes) controller.enqueue(bytes);
    else controller.close();
  };
  // It reads nothing ahead, since a failure would empty its queue.
  const body = new ReadableStream({ pull }, { highWaterMark: 0 });
  return { status, headers: new Headers(headers), body };
}
