// Which version the app opens with. service-worker.js says what each entry of the state means, and does its own part.
const HOUR = 3600e3, ROOM_FOR_A_VERSION = 80e6;
// A version may have failed by bad luck, so it gets another try after this long.
const FAILURE_LASTS = 24 * HOUR;
const keep = async (name, response) => (await caches.open(`${HOME} state`)).put(HOME + name, response);
const forget = async (name) => (await caches.open(`${HOME} state`)).delete(HOME + name);
const kept = (name) => caches.match(HOME + name, { cacheName: `${HOME} state` });
const keptText = async (name) => (await kept(name))?.text();
// `fallback` is the last version that worked, while this one has yet to save a tap.
let newest = VERSION, chosen = null, fallback = null, lookedAt = 0, isHeldBack = true, isGivingWay = false;

// Another project's service worker, higher up the site, may have this page, and then `.ready` is that one.
async function beServedByOurWorker() {
  const container = navigator.serviceWorker, script = `${HOME}service-worker.js`;
  const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  if (container.controller?.scriptURL === script) return;
  const registration = await container.register(script), ours = registration.active || registration.waiting || registration.installing;
  while (ours.state !== "activated") {
    if (ours.state === "redundant") throw new Error("The service worker was not installed");
    await next(ours, "statechange");
  }
  ours.postMessage("claim");
  while (container.controller?.scriptURL !== script) await next(container, "controllerchange");
}

async function install() {
  await beServedByOurWorker();
  chosen = await keptText("version");
  if (!(await isWhole(chosen))) {
    sayWaiting("Getting Spades");
    chosen = await download((received, total) => {
      sayProgress(`Getting Spades: ${megabytes(received)} of ${megabytes(total)} MB. After this it needs no network.`, received, total);
    });
    await keep("version", new Response(chosen));
  }
  // This page came straight from a site that has moved on, or waited while another tab chose.
  if (chosen !== VERSION) await reopen();
  const started = await keptText("started");
  if (started !== VERSION && (await isWhole(started))) fallback = started;
}

// This opening has come to no harm, so the service worker must not count it against the version.
const endTrialOpening = () => forget("trial").catch(console.error);

// From here on there is no way back, since an older version may not read what this one has saved.
async function trustThisVersion() {
  fallback = chosen = null;
  if ((await keptText("started")) !== VERSION) await keep("started", new Response(VERSION));
}

async function giveWay() {
  // Nothing else may choose a version now.
  isGivingWay = true;
  await keep("failed", new Response(VERSION, { headers: { "x-time": Date.now() } })).catch(console.error);
  await keep("version", new Response(fallback));
  await endTrialOpening();
  await reopen();
}

// The app next opens with the newest version, unless a game is under way.
async function chooseVersion() {
  const wanted = isHeldBack ? VERSION : newest;
  if (wanted !== chosen && !isGivingWay) await keep("version", new Response(wanted)).then(() => (chosen = wanted), console.error);
}

async function hasJustFailed(version) {
  const failed = await kept("failed");
  return (await failed?.text()) === version && Date.now() - Number(failed.headers.get("x-time")) < FAILURE_LASTS;
}

async function hasRoomToSpare() {
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) || {};
  return quota - usage >= ROOM_FOR_A_VERSION;
}

async function lookForNewVersion() {
  if (!(await hasRoomToSpare()) || Date.now() - lookedAt < HOUR) return;
  lookedAt = Date.now();
  const version = await download();
  // A phone must not lose its camera by an update. Only the mend of a fault does not wait for that.
  if (version !== VERSION && !hasHadAFault) await downloadBundles(version);
  newest = (await hasJustFailed(version)) ? VERSION : version;
  await chooseVersion();
  mark("new-version", newest !== VERSION);
  const inUse = ["state", VERSION, version, chosen, await keptText("started")].map((name) => `${HOME} ${name}`);
  for (const name of await caches.keys()) if (name.startsWith(`${HOME} `) && !inUse.includes(name)) await caches.delete(name);
}
