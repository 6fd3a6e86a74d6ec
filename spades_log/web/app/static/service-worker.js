// Serves the version that shell.js has chosen. It holds nothing of any version, so replacing it changes no game.
"use strict";
const HOME = registration.scope;

async function answer(request) {
  const url = new URL(request.url), kept = (name) => caches.match(name, { cacheName: `${HOME} state` });
  const path = url.href.slice(HOME.length).split(/[?#]/)[0];
  if (path === "replay") return (await kept(`${HOME}replay${url.search}`)) || Response.redirect(HOME + url.search);
  // A page that is open goes on with its own version, whichever comes next.
  const version = url.searchParams.get("version") || (await (await kept(`${HOME}version`))?.text());
  return (await caches.match(HOME + (path || "index.html"), { cacheName: `${HOME} ${version}` })) || fetch(request);
}

addEventListener("fetch", (event) => {
  const { url } = event.request;
  if (url.startsWith(HOME) && !new URL(url).searchParams.has("download")) event.respondWith(answer(event.request));
});
addEventListener("install", () => skipWaiting());
addEventListener("message", (event) => event.waitUntil(clients.claim()));
