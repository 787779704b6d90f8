/** Keeps a build for use offline. `chunkscope site` writes this file, with `BUILD` filled in. */

const BUILD = null;

const HOME = new URL("./", location).href;
const PAGE = `${HOME}index.html`;
// Several sites may share a host, so a cache is named after its build's whole address.
const CACHE = `${HOME}${BUILD.name}/`;
const IS_A_BUILD = /^chunkscope-\w+\/$/;
const PAGE_PATIENCE_MS = 4000;

addEventListener("install", (event) => event.waitUntil(keepThisBuild()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  if (request.mode === "navigate" && [HOME, PAGE].includes(address)) {
    event.respondWith(newestPage(request));
  } else if (address.startsWith(CACHE)) {
    event.respondWith(kept(address).then((response) => response ?? fetch(request)));
  }
});

async function keepThisBuild() {
  const cache = await caches.open(CACHE);
  const page = await (await fetch(PAGE, { cache: "no-cache" })).text();
  if (!page.includes(BUILD.name)) throw new Error("The host has another build by now.");
  await cache.addAll(BUILD.files);
  // As a new response, since one that a host has redirected may not answer a navigation.
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html" } }));
}

/** This happens only once no tab has an earlier build open. */
async function takeOver() {
  for (const name of await caches.keys()) {
    const isOurs = name.startsWith(HOME) && IS_A_BUILD.test(name.slice(HOME.length));
    if (isOurs && name !== CACHE) await caches.delete(name);
  }
  await clients.claim();
}

/** The host's, unless it is out of reach, too slow or broken. */
async function newestPage(request) {
  const fresh = fetch(request).catch(() => Response.error());
  const late = new Promise((resolve) => setTimeout(resolve, PAGE_PATIENCE_MS));
  const response = await Promise.race([fresh, late]);
  const isSound = response && response.type !== "error" && response.status < 500;
  return isSound ? response : await kept(PAGE) ?? fresh;
}

function kept(address) {
  return caches.match(address, { cacheName: CACHE, ignoreVary: true });
}
