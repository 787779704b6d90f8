/** Answers the page's requests as the server's routes would. */

/** `first` is the request with which the page opens, and its answer, which needs no Python. */
export function transportTo(python, first) {
  return async (path, _type, body, signal) => {
    if (path === "trace" && await asksFor(body, first.request)) {
      return new Response(`${JSON.stringify(first.answer)}\n`);
    }
    signal?.throwIfAborted();
    const lines = new ReadableStream({
      start(controller) {
        const cancel = python.ask(path, body, {
          onLine: (bytes) => controller.enqueue(bytes),
          onEnd: () => controller.close(),
        });
        signal?.addEventListener("abort", () => {
          cancel();
          controller.error(signal.reason);
        });
      },
    });
    return new Response(lines);
  };
}

async function asksFor(body, request) {
  if (body.size > 2 * JSON.stringify(request).length) return false;
  const fields = JSON.parse(await body.text());
  const keys = Object.keys({ ...fields, ...request });
  return keys.every((key) => (fields[key] ?? null) === (request[key] ?? null));
}
