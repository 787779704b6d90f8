/** The server's routes. Each takes a JSON object, except the one that takes a file. */

export const NO_ANSWER =
  "The server gave no answer. Check that it is still running, then try again.";

/** The body of a refusal for size is an answer like any other: `{error}`. */
const TOO_LARGE = 413;

let transport = overHttp;

/** The static site answers in the browser. `send` takes what `overHttp` does, and gives a response. */
export function useTransport(send) {
  transport = send;
}

export function post(name, fields, signal) {
  return transport(name, "application/json", new Blob([JSON.stringify(fields)]), signal);
}

/** The file as `{text}`, or `{error}` if it is not text. */
export async function decode(file) {
  const query = new URLSearchParams({ name: file.name });
  return (await transport(`decode?${query}`, "application/octet-stream", file)).json();
}

async function overHttp(path, type, body, signal) {
  const response = await fetch(new URL(`../../${path}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": type },
    body,
    signal,
  });
  if (!response.ok && response.status !== TOO_LARGE) throw new Error(response.statusText);
  return response;
}

/** For each route that has one answer, a function from the request's fields to that answer. */
export const server = Object.fromEntries(
  ["trace", "compare", "detect", "learn", "grammar", "infer", "engines", "releases", "redact"].map((
    name,
  ) => [name, async (fields) => (await post(name, fields)).json()]),
);
