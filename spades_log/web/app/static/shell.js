// What the app adds to the phones' page: it installs itself, starts Python in a worker, and sends files.
// It holds no rule. `toast`, `showDialog` and `draw` are the page's own.
"use strict";
window.spadesApp = (() => {
  const HOME = new URL(".", location).href, VERSION = document.querySelector("meta[name=version]").content;
  const LOCK_PATIENCE = 1000, MAX_FILE = 32 << 20, HOUR = 3600e3, ROOM_FOR_A_VERSION = 80e6;
  const bar = document.getElementById("starting"), [words, progress, useHere] = bar.children;
  const never = new Promise(() => {});
  const mark = (name, isSo) => document.documentElement.classList.toggle(name, Boolean(isSo));
  let worker, letGo, isStolen, installPrompt, newest = VERSION, chosen = null, lookedAt = 0, isInMidGame = true;

  function say(text) {
    words.textContent = text;
    bar.hidden = !text;
  }

  function stop(why) {
    document.getElementById("screen").replaceChildren();
    delete document.getElementById("screen").dataset.place;
    progress.hidden = true;
    say(why);
    return never;
  }

  const keep = async (name, response) => (await caches.open(`${HOME} state`)).put(HOME + name, response);
  const kept = (name) => caches.match(HOME + name, { cacheName: `${HOME} state` });
  const keptText = async (name) => (await kept(name))?.text();
  const isWhole = (version) => caches.match(`${HOME}files.json`, { cacheName: `${HOME} ${version}` });

  // Two tabs would each write over the other's taps.
  async function beTheOnlyTab() {
    if (!navigator.locks || !navigator.serviceWorker || !window.DecompressionStream) {
      await stop("Spades needs an https address, in Safari 16.4, Chrome 112 or a newer browser, and not in a private window.");
    }
    const turnAway = () => ((useHere.hidden = false), stop("Spades is open in another tab or window. Use that one, or close it."));
    const timer = setTimeout(turnAway, LOCK_PATIENCE);
    useHere.onclick = () => navigator.locks.request(HOME, { steal: true }, () => (location.reload(), never));
    await new Promise((granted) => {
      const held = navigator.locks.request(HOME, () => new Promise((release) => granted((letGo = release))));
      held.catch(() => (worker?.terminate(), (isStolen = true), turnAway()));
    });
    clearTimeout(timer);
    useHere.hidden = true;
    say("Starting…");
  }

  // The site's newest version. Its cache counts only once every file is in it, and has been checked.
  async function download(advance = () => {}) {
    const listing = await fetch("files.json?download", { cache: "no-store" });
    const { version, files } = await listing.clone().json(), cache = await caches.open(`${HOME} ${version}`);
    if (await cache.match("files.json")) return version;
    const total = files.reduce((sum, file) => sum + file.size, 0);
    let received = 0;
    const counter = () => new TransformStream({ transform: (chunk, out) => (advance((received += chunk.length), total), out.enqueue(chunk)) });
    const fetched = await Promise.allSettled(files.map(async ({ name, source, type, sha256 }) => {
      const counted = (await fetch(`${source}?download=${version}`, { cache: "no-store" })).body.pipeThrough(counter());
      const bytes = await new Response(source === name ? counted : counted.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
      const digest = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
      if (digest !== sha256) throw new Error(`${name} is not of version ${version}`);
      await cache.put(name, new Response(bytes, { headers: { "content-type": type } }));
    }));
    const failed = fetched.find((result) => result.reason);
    if (failed) {
      await caches.delete(`${HOME} ${version}`);
      throw failed.reason;
    }
    await cache.put("files.json", listing);
    return version;
  }

  async function install() {
    chosen = await keptText("version");
    if (!(await isWhole(chosen))) {
      progress.hidden = false;
      chosen = await download((received, total) => {
        Object.assign(progress, { value: received, max: total });
        say(`Getting Spades: ${(received / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB. After this it needs no network.`);
      });
      await keep("version", new Response(chosen));
      progress.hidden = true;
      say("Starting…");
    }
    if (!navigator.serviceWorker.controller) {
      await navigator.serviceWorker.register("service-worker.js");
      const controlled = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
      (await navigator.serviceWorker.ready).active.postMessage("claim");
      await controlled;
    }
    // This page came straight from a site that has moved on.
    if (chosen !== VERSION) await (location.reload(), never);
  }

  // The version that the app will next open with. It stays this one until no game is under way.
  async function chooseVersion() {
    const wanted = isInMidGame ? VERSION : newest;
    if (wanted !== chosen) await keep("version", new Response(wanted)).then(() => (chosen = wanted), console.error);
  }

  async function lookForNewVersion() {
    const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) || {};
    if (Date.now() - lookedAt < HOUR || quota - usage < ROOM_FOR_A_VERSION) return;
    lookedAt = Date.now();
    const version = await download();
    newest = version === (await keptText("failed")) ? VERSION : version;
    mark("new-version", newest !== VERSION);
    await chooseVersion();
    const inUse = ["state", VERSION, version, chosen, await keptText("started")].map((name) => `${HOME} ${name}`);
    for (const name of await caches.keys()) if (name.startsWith(`${HOME} `) && !inUse.includes(name)) await caches.delete(name);
  }

  // A new version that cannot start gives way to the last one that did. If that one keeps failing, a later one may mend it.
  async function afterAFailedStart() {
    const [started, failed] = [await keptText("started"), await keptText("failed")];
    await keep("failed", new Response(VERSION));
    if (started !== VERSION && (await isWhole(started))) {
      await keep("version", new Response(started));
      location.reload();
    } else if (failed === VERSION) {
      isInMidGame = false;
      lookForNewVersion().catch(() => {});
    }
    await stop("Spades could not start. Your games are untouched. Close it, and open it again.");
  }

  async function start() {
    await isTheOnlyTab;
    await install().catch((error) => {
      console.error(error);
      return stop(error.name === "QuotaExceededError" ? "This phone has no room for Spades. Free some space, and open it again." : "Spades could not be fetched. Check your connection, and open it again.");
    });
    if (isStolen) await never;
    worker = new Worker(`worker.js?version=${VERSION}`, { type: "module" });
    const news = await new Promise((resolve) => Object.assign(worker, { onmessage: resolve, onerror: resolve }));
    if (news.data !== "ready") await afterAFailedStart();
    keep("started", new Response(VERSION)).catch(console.error);
    shell.isStarting = false;
    say("");
    Promise.resolve(navigator.storage?.persisted()).then((isLasting) => mark("may-be-cleared", !isLasting));
    lookForNewVersion().catch(() => {});
  }

  async function answer(url, body = "") {
    if (body.size > MAX_FILE) return new Response(JSON.stringify({ message: `That file is over the limit of ${MAX_FILE >> 20} MB.` }), { status: 413 });
    await ready;
    const bytes = new Uint8Array(await new Blob([body]).arrayBuffer()), { port1, port2 } = new MessageChannel();
    worker.postMessage({ url, body: bytes }, [port2]);
    const { data: reply } = await new Promise((resolve) => (port1.onmessage = resolve));
    port1.close();
    if (!reply) await stop("Spades has stopped. All that it showed is saved. Close it, and open it again.");
    isInMidGame = reply.isInMidGame;
    await chooseVersion();
    if (["api/games", "api/files"].includes(url)) navigator.storage?.persist().then((isLasting) => mark("may-be-cleared", !isLasting));
    return new Response(reply.text, reply);
  }

  const tell = (title, text) => showDialog(title, text, [["OK", () => {}, "main"]]);

  async function orTell(response, title) {
    if (!response.ok) tell(title, (await response.json()).message);
    return response.ok;
  }

  // The page is put where the service worker finds it, so that it has an address, as it does on a computer.
  async function openReplay(url) {
    const page = await answer(url);
    if (!(await orTell(page, "Not opened"))) return;
    const state = await caches.open(`${HOME} state`);
    for (const request of await state.keys()) if (request.url.startsWith(`${HOME}replay`)) await state.delete(request);
    await keep(url, page).then(() => location.assign(url), () => tell("Not opened", "This phone has no room for that page."));
  }

  async function sendFile(url) {
    const response = await answer(url);
    if (!(await orTell(response, "Not sent"))) return;
    const file = new File([await response.blob()], response.headers.get("x-name"), { type: "text/plain" });
    const noteAsSent = () => answer("api/sent", response.headers.get("x-digests")).then(draw);
    const save = () => {
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
      showDialog("Saved in Downloads", `${file.name}\n\nSend it somewhere else too, in case you lose this phone.`, [["I have sent it", noteAsSent], ["Later", () => {}, "main"]], true);
    };
    // A share sheet opens only just after a tap, and making the file may have taken too long.
    const share = () => navigator.share({ files: [file] }).then(noteAsSent, (error) => {
      // In an installed iPhone app, a download leaves no way back.
      const orSave = navigator.standalone ? [] : [["Save it on this phone", save]];
      if (error.name !== "AbortError") showDialog("The file is ready", file.name, [["Send it", share, "main"], ...orSave, ["Not now", () => {}]], true);
    });
    return navigator.canShare?.({ files: [file] }) ? share() : save();
  }

  function takesTap(target) {
    const href = target.getAttribute("href") || "";
    if (href.startsWith("replay?")) openReplay(href);
    else if (href.startsWith("save")) sendFile(href);
    else if ("install" in target.dataset) installPrompt.prompt().finally(() => mark("installable", false));
    else return false;
    return true;
  }

  // It is shown while Python starts. The home screen's icon and a replay's way back name no screen, so its address is put back too.
  async function lastScreen() {
    await isTheOnlyTab;
    const last = await (await kept("screen"))?.json();
    if (!last) return null;
    if ((!location.search || document.referrer.startsWith(`${HOME}replay`)) && !location.hash) history.replaceState(history.state, "", last.address);
    const placeOf = (url) => url.search + (url.hash || "#table");
    return placeOf(location) === placeOf(new URL(last.address)) ? last.answer : null;
  }

  const keepScreen = (shown) => keep("screen", new Response(JSON.stringify({ answer: shown, address: location.href }))).catch(() => {});

  mark("iphone-browser", navigator.standalone === false);
  addEventListener("beforeinstallprompt", (event) => (event.preventDefault(), mark("installable", (installPrompt = event))));
  // A page that the browser keeps for its Back button must not hold the lock, or games that have moved on.
  addEventListener("pagehide", () => (worker?.terminate(), letGo?.()));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  document.addEventListener("visibilitychange", () => document.hidden || shell.isStarting || lookForNewVersion().catch(() => {}));

  const isTheOnlyTab = beTheOnlyTab(), ready = start();
  const shell = { isStarting: true, answer, takesTap, keepScreen, lastScreen: lastScreen().catch(() => null) };
  return shell;
})();
