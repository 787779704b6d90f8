/** Starting Python from the files that the page has fetched. */

import { filesUnder, pack, unpack } from "./worker-files.js";

/** It holds the standard library, and all the packages. */
const LIBRARY = "/library";
const BYTECODE = "bytecode";
/** An archive with nothing in it. The standard library is unpacked, so that its bytecode is kept. */
const EMPTY_ZIP = "data:application/zip;base64,UEsFBgAAAAAAAAAAAAAAAAAAAAAAAA==";
/** Python reads this before Pyodide's own modules, which are a good part of the whole. */
const KEEP_BYTECODE = "import sys; sys.dont_write_bytecode = False";

const script = (name) => import(new URL(`../../python/${name}`, import.meta.url));
const inflated = (blob) => blob.stream().pipeThrough(new DecompressionStream("gzip"));
const bytesOf = async (body) => new Uint8Array(await new Response(body).arrayBuffer());

/** They are fetched while the page fetches the rest. */
const scripts = Promise.all([script("pyodide.js"), script("pyodide.asm.js")]);
scripts.catch(() => {});

/** Resolves to Pyodide, and a function that gives the bytecode if there is more of it. */
export async function startPython(files, storedBytecode) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await scripts;
  const packs = [inflated(files["python/library.bin"]), storedBytecode].filter(Boolean);
  const unpacked = Promise.all(packs.map(bytesOf));
  // Pyodide takes the interpreter only from an address.
  const { fetch } = self;
  const headers = { "Content-Type": "application/wasm" };
  const interpreter = new Response(inflated(files["python/interpreter.bin"]), { headers });
  self.fetch = (url) => `${url}`.endsWith(".wasm") ? Promise.resolve(interpreter) : fetch(url);
  const pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: new URL("../../python/", import.meta.url).href,
    stdLibURL: EMPTY_ZIP,
    env: { PYTHONPATH: LIBRARY, PYTHONPYCACHEPREFIX: `/${BYTECODE}` },
    async fsInit(FS) {
      FS.mkdirTree(`/${BYTECODE}`);
      for (const bytes of await unpacked) unpack(FS, bytes);
      FS.writeFile(`${LIBRARY}/sitecustomize.py`, KEEP_BYTECODE);
    },
  });
  self.fetch = fetch;
  let kept = storedBytecode ? filesUnder(pyodide.FS, BYTECODE).length : 0;
  const maybeNewBytecode = () => {
    const names = filesUnder(pyodide.FS, BYTECODE);
    if (names.length === kept) return null;
    kept = names.length;
    return pack(pyodide.FS, names);
  };
  return { pyodide, maybeNewBytecode };
}
