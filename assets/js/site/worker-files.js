/** Many files in one blob: a line of JSON with each path and size, and then their bytes. */

/** Each gets the same date on every visit, or else Python would take its bytecode for stale. */
export function unpack(FS, bytes) {
  let start = bytes.indexOf(0x0a) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    const path = `/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(start, start += size), { canOwn: true });
    FS.utime(path, 1000, 1000);
  }
}

export function pack(FS, names) {
  const contents = names.map((name) => FS.readFile(`/${name}`));
  const sizes = names.map((name, i) => [name, contents[i].length]);
  return new Blob([JSON.stringify(sizes), "\n", ...contents]);
}

export function filesUnder(FS, folder) {
  const names = FS.readdir(`/${folder}`).filter((name) => ![".", ".."].includes(name));
  return names.map((name) => `${folder}/${name}`).flatMap((name) =>
    FS.isDir(FS.stat(`/${name}`).mode) ? filesUnder(FS, name) : [name]
  );
}
