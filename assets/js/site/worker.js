/** The web worker. It takes each request one line further in turn, and hears the page between. */

import { relayedFetch } from "./relay.js";
import { startPython } from "./worker-start.js";

/** A live stream has nothing new until the event loop has run for a while. */
const LIVE_PAUSE_MS = 100;
const IDLE_MS = 300;

const open = new Map(); // Each request, by its id.
let python;
let running; // The request that was last taken further.
let idle = null;
let liveId; // The page has one live stream at a time.

const handlers = { start, ask, cancel: ({ id }) => close(id) };
self.onmessage = ({ data }) => guarded(() => handlers[data.type](data));

async function start({ files, bytecode }) {
  const { pyodide, maybeNewBytecode } = await startPython(files, bytecode);
  const service = pyodide.pyimport("playground.site.worker");
  const keepBytecode = () => {
    const bytecode = maybeNewBytecode();
    if (bytecode) postMessage({ type: "bytecode", bytecode });
  };
  const setAlarm = (work, seconds) => {
    if (running.overrun.includes(work)) return false;
    postMessage({ type: "alarm", work, seconds });
    return true;
  };
  service.connect_alarm(setAlarm, () => postMessage({ type: "alarm" }));
  python = { service, keepBytecode };
  self.fetch = (url, options) => relayedFetch(liveId, url, options);
  postMessage({ type: "ready" });
  keepBytecode();
}

async function ask({ id, path, body, overrun }) {
  const request = { id, overrun, isLive: path === "live" };
  open.set(id, request);
  const bytes = new Uint8Array(await body.arrayBuffer());
  if (!open.has(id)) return;
  if (request.isLive) liveId = id;
  request.lines = python.service.answer(path, bytes);
  while (open.has(id)) {
    advance(request);
    await (request.isLive ? pause(LIVE_PAUSE_MS) : nextTask());
  }
}

function advance(request) {
  const { id, lines } = running = request;
  postMessage({ type: "running", id });
  try {
    const { done, value } = lines.next();
    const bytes = value?.toJs();
    value?.destroy();
    if (!done) return postMessage({ type: "line", id, bytes }, [bytes.buffer]);
    postMessage({ type: "end", id });
  } catch (error) {
    if (error.name !== "PythonError") throw error;
    console.error(error);
    postMessage({ type: "fault", id, cause: causeOf(error) });
  }
  close(id);
}

function close(id) {
  const { lines } = open.get(id) ?? {};
  open.delete(id);
  lines?.return();
  lines?.destroy();
  clearTimeout(idle);
  idle = setTimeout(python.keepBytecode, IDLE_MS);
}

/** Python cannot go on after the browser's stack or memory has run out inside it. */
async function guarded(work) {
  try {
    await work();
  } catch (error) {
    console.error(error);
    postMessage({ type: "crash", cause: causeOf(error) });
  }
}

function causeOf({ type, message }) {
  return /call stack|recursion/i.test(message) ? "the input is nested too deeply" : type ?? message;
}

function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A timer would wait 4 ms each time. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}
