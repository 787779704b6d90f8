/** The replies that the proxy has recorded, asked for again and again while the page is in view. */

const EVERY_MS = 500;

async function get(path, signal) {
  const response = await fetch(new URL(`../../replies${path}`, import.meta.url), { signal });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/**
 * `onAnswer` gets the new `replies`, how many are `kept` in all, and the proxy's `run`. It gets
 * `null` while the proxy does not answer.
 */
export async function followReplies(onAnswer, signal) {
  let known = { run: "", seen: 0 };
  while (!signal.aborted) {
    if (!document.hidden) {
      const answer = await get(`?${new URLSearchParams(known)}`, signal).catch(() => null);
      if (answer) known = { run: answer.run, seen: answer.seen };
      onAnswer(answer);
    }
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  }
}

/** The inputs that open a reply, or `{error}`. */
export function fetchReply(run, number) {
  return get(`/${run}/${number}`);
}
