/** The static site: the same page, whose requests go to Python in a web worker. */

import { mount } from "../page/page.js";
import { useTransport } from "../page/server.js";
import { Python } from "./python.js";
import { statusBar } from "./status.js";
import { transportTo } from "./transport.js";

const { catalog, first, sizes } = JSON.parse(document.getElementById("site").textContent);
const root = document.querySelector(".playground");
const python = new Python(sizes);

useTransport(transportTo(python, first));
mount(root, catalog);
statusBar(python, root);
// Once Python is here, so that the copy comes from the browser's cache and nothing is fetched twice.
python.start().then(keepForOffline);

async function keepForOffline() {
  try {
    await navigator.serviceWorker.register(new URL("../../../service-worker.js", import.meta.url));
  } catch {
    // Plain http, and a frame that may store nothing, have no service workers.
  }
}
