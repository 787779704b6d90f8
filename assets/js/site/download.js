/** Fetching Python's files, with progress. */

/** `sizes` has each file's bytes by its path. Resolves to a blob for each, by the same. */
export async function download(sizes, onProgress) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let loaded = 0;
  const fetchOne = async ([path, size]) => {
    const response = await fetch(new URL(`../../${path}`, import.meta.url));
    if (!response.ok) throw new Error(`${path} gave status ${response.status}`);
    const counter = new TransformStream({
      transform(bytes, controller) {
        onProgress({ loaded: loaded += bytes.length, total });
        controller.enqueue(bytes);
      },
    });
    const blob = await new Response(response.body.pipeThrough(counter)).blob();
    // As when a host serves the pointer to a large file, or its own page for a missing one.
    if (blob.size !== size) throw new Error(`${path} came with ${blob.size} of its ${size} bytes`);
    return [path, blob];
  };
  onProgress({ loaded, total });
  return Object.fromEntries(await Promise.all(Object.entries(sizes).map(fetchOne)));
}
