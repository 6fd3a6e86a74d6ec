// The bundles: parts of the app that it starts without, which are what the camera and the coach need. They are fetched afterwards, into
// the cache of their version, and Python is given one only when a request needs it.
let bundlesComing = null, haveBundlesFailed = false, onBundleProgress = () => {};
const notYetFetched = (what) => `Spades has not fetched ${what} yet. Open the app once with a connection, and after that it needs none.`;

async function bundleFilesIn(cacheName) {
  const listing = await caches.match(`${HOME}files.json`, { cacheName });
  return Object.values((await listing?.json())?.bundles || {}).flat();
}

// NumPy is large and seldom changes, so what another version has is not fetched again.
async function copyFromOtherVersions(files, cache) {
  for (const cacheName of (await caches.keys()).filter((name) => name.startsWith(`${HOME} `))) {
    const theirs = await bundleFilesIn(cacheName);
    for (const { name, sha256 } of files) {
      if ((await cache.match(name)) || !theirs.some((file) => file.name === name && file.sha256 === sha256)) continue;
      const copy = await caches.match(HOME + name, { cacheName });
      if (copy) await cache.put(name, copy);
    }
  }
}

async function downloadBundles(version, onProgress = () => {}) {
  const files = await bundleFilesIn(`${HOME} ${version}`), cache = await caches.open(`${HOME} ${version}`);
  try {
    await copyFromOtherVersions(files, cache);
    await downloadFiles(files, version, onProgress);
  } catch (error) {
    if (isForLackOfRoom(error)) for (const { name } of files) await cache.delete(name);
    throw error;
  }
}

// Whoever asks while they are coming shares the one download.
function getBundles() {
  bundlesComing ||= downloadBundles(VERSION, (...progress) => onBundleProgress(...progress)).then(() => {
    haveBundlesFailed = false;
    mark("has-bundles", true);
  }, (error) => {
    bundlesComing = null;
    haveBundlesFailed = true;
    throw error;
  });
  return bundlesComing;
}

async function getBundlesIfThereIsRoom() {
  if (await hasRoomToSpare()) await getBundles();
}

// Wait for the bundles on behalf of something, such as "the camera". It gives the reason if they can't be had.
async function whyNoBundles(what, onProgress) {
  onBundleProgress = (received, total) => onProgress(`Getting ${what}: ${megabytes(received)} of ${megabytes(total)} MB`, received / total);
  try {
    await getBundles();
    return "";
  } catch (error) {
    if (isForLackOfRoom(error)) return `This phone has no room for ${what}. Free some space first.`;
    if (newest !== VERSION) return `A new version of Spades is waiting, and ${what} comes with it. Open the app again when this game is over.`;
    return notYetFetched(what);
  } finally {
    onBundleProgress = () => {};
  }
}
