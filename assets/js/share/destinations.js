/** Where a link can open, and for whom. */

const LOOPBACK = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const HOW_TO_CHANGE = "For a link that opens for anyone, start the server with --site and the " +
  "address of a static site, which chunkscope site writes.";

/** The usual one first. Each has its `address`, a sentence on it, and whether it `isSite`. */
export function destinations({ share_site, in_browser }, { origin, pathname }) {
  const here = origin + pathname;
  if (in_browser) return [site(here)];
  return share_site ? [site(share_site), ownServer(here)] : [ownServer(here, HOW_TO_CHANGE)];
}

function site(address) {
  const words = isLoopback(address)
    ? `This link opens only on this machine, since the site is at ${address}`
    : `This link opens for anyone, with nothing to install, at ${address}`;
  return { address, label: "On the site", isSite: true, words };
}

function ownServer(address, advice = "") {
  const words = isLoopback(address)
    ? `This link opens only on this machine, while the server runs. ${advice}`.trim()
    : `This link opens for anyone who can reach this server, at ${address}`;
  return { address, label: "On this server", isSite: false, words };
}

function isLoopback(address) {
  return LOOPBACK.test(URL.parse(address)?.hostname);
}
