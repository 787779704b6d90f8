/** What Python compiled on an earlier visit. Compiling is most of its start-up. */

const KEY = new URL("../../python/bytecode", import.meta.url);
// The service worker removes the caches of earlier builds, which it knows by this name.
const CACHE = new URL("../..", import.meta.url).href;

export async function maybeStoredBytecode() {
  try {
    return await (await (await caches.open(CACHE)).match(KEY))?.blob() ?? null;
  } catch {
    return null; // The page may store nothing.
  }
}

export async function storeBytecode(blob) {
  try {
    await (await caches.open(CACHE)).put(KEY, new Response(blob));
  } catch {
    // The next visit compiles it again.
  }
}
