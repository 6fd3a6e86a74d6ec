// Fetching the site's newest version into a cache of its own, which counts only once every file is there and checked.
const STALL = 20e3;
const isWhole = (version) => caches.match(`${HOME}files.json`, { cacheName: `${HOME} ${version}` });
const isForLackOfRoom = (error) => error.name === "QuotaExceededError";
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

async function downloadFile({ name, source, type, sha256 }, version, signal, onBytes) {
  const response = await fetch(`${source}?download=${version}`, { cache: "no-store", signal });
  const counter = new TransformStream({
    transform(chunk, out) {
      onBytes(chunk.length);
      out.enqueue(chunk);
    },
  });
  const counted = response.body.pipeThrough(counter);
  const bytes = await new Response(source === name ? counted : counted.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const digest = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
  if (digest !== sha256) throw new Error(`${name} is not of version ${version}`);
  return new Response(bytes, { headers: { "content-type": type } });
}

// Put in a version's cache those of these files that it lacks. Those that came before a failure are kept for the next try.
async function downloadFiles(files, version, onProgress) {
  const stalled = new AbortController(), { signal } = stalled;
  let stallTimer = setTimeout(() => stalled.abort(), STALL);
  const cache = await caches.open(`${HOME} ${version}`), total = files.reduce((sum, file) => sum + file.size, 0);
  let received = 0;
  const onBytes = (count) => {
    clearTimeout(stallTimer);
    stallTimer = setTimeout(() => stalled.abort(), STALL);
    received += count;
    onProgress(received, total);
  };
  const results = await Promise.allSettled(files.map(async (file) => {
    if (await cache.match(file.name)) onBytes(file.size);
    else await cache.put(file.name, await downloadFile(file, version, signal, onBytes));
  }));
  const errors = results.filter((result) => result.status === "rejected").map((result) => result.reason);
  if (errors.length) throw errors.find(isForLackOfRoom) || errors[0];
}

// It gives the version's name.
async function download(onProgress = () => {}) {
  const listing = await fetch("files.json?download", { cache: "no-store", signal: AbortSignal.timeout(STALL) });
  const text = await listing.text(), { version, files } = JSON.parse(text);
  if (await isWhole(version)) return version;
  try {
    await downloadFiles(files, version, onProgress);
  } catch (error) {
    // The games need that room more.
    if (isForLackOfRoom(error)) await caches.delete(`${HOME} ${version}`);
    throw error;
  }
  await (await caches.open(`${HOME} ${version}`)).put("files.json", new Response(text));
  return version;
}
