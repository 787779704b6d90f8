/** The server's routes, each of which takes a JSON object. */

export const NO_ANSWER =
  "The server gave no answer. Check that it is still running, then try again.";

/** The body of a refusal for size is an answer like any other: `{error}`. */
const TOO_LARGE = 413;

export async function post(name, fields, signal) {
  const response = await fetch(new URL(`../../${name}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: new Blob([JSON.stringify(fields)]),
    signal,
  });
  if (!response.ok && response.status !== TOO_LARGE) throw new Error(response.statusText);
  return response;
}

/** For each route that has one answer, a function from the request's fields to that answer. */
export const server = Object.fromEntries(
  ["trace", "compare", "detect", "learn", "grammar", "engines"].map((
    name,
  ) => [name, async (fields) => (await post(name, fields)).json()]),
);
