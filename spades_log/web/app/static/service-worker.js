// Serves the chosen version, and goes back from one that can't do so itself. The browser replaces this file whenever the
// site has another, so it holds nothing of any version. It shares these entries of the state with every version's shell:
//   version  the one to open with
//   started  the last that is known to work
//   failed   one that is not to be chosen for now
//   trial    how a version that is not yet `started` has fared; the shell deletes it once a screen shows
"use strict";
const HOME = registration.scope;
const SHELL_PATIENCE = 8000, SITE_PATIENCE = 3000, MOST_TRIES = 2;
const kept = (name) => caches.match(HOME + name, { cacheName: `${HOME} state` });
const keptText = async (name) => (await kept(name))?.text();
const keep = async (name, text) => (await caches.open(`${HOME} state`)).put(HOME + name, new Response(text, { headers: { "x-time": Date.now() } }));
const forget = async (name) => (await caches.open(`${HOME} state`)).delete(HOME + name);
const isWhole = (version) => caches.match(`${HOME}files.json`, { cacheName: `${HOME} ${version}` });
let shellsHeard = 0;

// A page whose shell never runs is opened again, with the version that works.
async function watchForShell(version, started, clientId) {
  const heardBefore = shellsHeard;
  await new Promise((resolve) => setTimeout(resolve, SHELL_PATIENCE));
  const page = await clients.get(clientId);
  if (!page || shellsHeard > heardBefore || (await keptText("started")) !== started) return;
  await keep("failed", version);
  await keep("version", started);
  await forget("trial");
  // With its fragment, the address would only scroll.
  await page.navigate(page.url.split("#")[0]);
}

// No version has ever worked here. If the site has another, the page comes from there, and fetches it.
async function preferTheSite(version) {
  const listing = await fetch(`${HOME}files.json`, { cache: "no-store", signal: AbortSignal.timeout(SITE_PATIENCE) });
  if ((await listing.json()).version !== version) await forget("version");
}

async function beforeOpening(event) {
  const [version, started] = [await keptText("version"), await keptText("started")];
  if (!version || version === started) return;
  if (!(await isWhole(started))) return preferTheSite(version);
  if (!(await isWhole(version))) return keep("version", started);
  const last = await (await kept("trial"))?.json(), trial = last?.version === version ? last : { version, tries: 0 };
  if (trial.isOpen) {
    // Its last opening showed no screen. The app may just have been closed, so it gets a second try later.
    if (trial.tries >= MOST_TRIES) await keep("failed", version);
    await keep("version", started);
    await keep("trial", JSON.stringify({ ...trial, isOpen: false }));
  } else {
    await keep("trial", JSON.stringify({ version, tries: trial.tries + 1, isOpen: true }));
    event.waitUntil(watchForShell(version, started, event.resultingClientId));
  }
}

async function cached(url) {
  const path = url.href.slice(HOME.length).split(/[?#]/)[0];
  if (path === "replay") return (await kept(`replay${url.search}`)) || Response.redirect(HOME + url.search);
  // A page that is open goes on with its own version, whichever comes next.
  const version = url.searchParams.get("version") || (await keptText("version"));
  return caches.match(HOME + (path || "index.html"), { cacheName: `${HOME} ${version}` });
}

async function answer(event) {
  const url = new URL(event.request.url), isTheApp = [HOME, `${HOME}index.html`].includes(url.origin + url.pathname);
  if (isTheApp && event.request.mode === "navigate") await beforeOpening(event).catch(console.error);
  return (await cached(url).catch(console.error)) || fetch(event.request);
}

// One that can't serve the installed app is not installed, and the one before it goes on.
async function takeOver() {
  const page = await cached(new URL(HOME));
  if (!page && (await isWhole(await keptText("version")))) throw new Error("The app's page was not found");
  await skipWaiting();
}

addEventListener("fetch", (event) => {
  const { url } = event.request;
  if (url.startsWith(HOME) && !new URL(url).searchParams.has("download")) event.respondWith(answer(event));
});
addEventListener("install", (event) => event.waitUntil(takeOver()));
addEventListener("message", (event) => {
  if (event.data === "claim") event.waitUntil(clients.claim());
  else shellsHeard += 1;
});
