// The app's start, what it does when something goes wrong, and what the page may call.
// Seconds for each step: loading Pyodide, importing our Python, and the first screen.
const PATIENCE_FOR_A_STEP = 45;
let installPrompt, startTimer, hasShownAScreen = false, hasHadAFault = false;

// A new version gives way to the last one that worked. Any other no longer keeps a mended one waiting for the game's end.
async function afterAFault() {
  await isInstalled;
  if (fallback) await giveWay();
  hasHadAFault = true;
  isHeldBack = false;
  await chooseVersion();
}

async function afterAFailedStart() {
  await afterAFault();
  if (hasShownAScreen) return;
  stop("Spades could not start. Your games are safe.");
  await lookForNewVersion().catch(console.error);
  if (chosen !== VERSION && !hasShownAScreen) reopen();
}

function afterAFailedInstall(error) {
  console.error(error);
  if (error.name === "QuotaExceededError") return stop("This phone has no room for Spades. Free some space first.");
  addEventListener("online", reopen);
  return stop("Spades could not be fetched. It needs a connection the first time that it is opened here.");
}

async function start() {
  await isInstalled;
  sayWaiting("Starting");
  // Only seconds on the screen count, since a phone stops an app that is hidden.
  let seconds = 0;
  startTimer = setInterval(() => {
    if (!document.hidden) seconds += 1;
    if (seconds < PATIENCE_FOR_A_STEP) return;
    clearInterval(startTimer);
    afterAFailedStart();
  }, 1000);
  const outcome = await startPython(() => (seconds = 0));
  if (outcome === "storage lost") await reloadOnceFor("start");
  if (outcome !== "ready") {
    clearInterval(startTimer);
    await afterAFailedStart();
    await never;
  }
  shell.isStarting = false;
}

async function afterTheFirstScreen() {
  hasShownAScreen = true;
  clearInterval(startTimer);
  say("");
  tellOfLostFile();
  if (["start", "api/files", "api/sent"].includes(sessionStorage.getItem(RELOADED_FOR))) sessionStorage.removeItem(RELOADED_FOR);
  navigator.storage?.persisted().then((isLasting) => mark("may-be-cleared", !isLasting));
  await endTrialOpening();
  if (!fallback) await trustThisVersion();
  await chooseVersion();
  await fetchInTheBackground();
}

async function fetchInTheBackground() {
  if (!hasShownAScreen || document.hidden) return;
  await getBundlesIfThereIsRoom().catch(console.error);
  await lookForNewVersion().catch(console.error);
}

function keepScreen(shown) {
  if (!hasShownAScreen) afterTheFirstScreen().catch(console.error);
  keep("screen", new Response(JSON.stringify({ answer: shown, address: location.href, version: VERSION }))).catch(() => {});
}

// It is shown while Python starts. The home screen's icon names no screen, so its address is put back too.
async function lastScreen() {
  await isTheOnlyTab;
  const last = await (await kept("screen"))?.json();
  if (!last) return null;
  if (!location.search && !location.hash) history.replaceState(history.state, "", last.address);
  const placeOf = (url) => url.search + (url.hash || "#table");
  return last.version === VERSION && placeOf(location) === placeOf(new URL(last.address)) ? last.answer : null;
}

function takesTap(target) {
  const href = target.getAttribute("href") || "";
  if (href.startsWith("replay?")) openReplay(href);
  else if (href.startsWith("drill?")) openDrill(href);
  else if (href.endsWith("licences.html")) openPage(`${href}?version=${VERSION}`);
  else if (href.startsWith("save")) sendFile(href);
  else if ("install" in target.dataset) installPrompt.prompt().finally(() => mark("installable", false));
  else return false;
  return true;
}

function onScriptError(event) {
  // A browser's extensions have errors of their own.
  if (event.type === "error" && !event.filename?.startsWith(HOME)) return;
  (hasShownAScreen ? afterAFault() : afterAFailedStart()).catch(console.error);
}

mark("iphone-browser", navigator.standalone === false);
addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installPrompt = event;
  mark("installable", true);
});
for (const type of ["error", "unhandledrejection"]) addEventListener(type, onScriptError);
document.addEventListener("visibilitychange", fetchInTheBackground);
addEventListener("online", fetchInTheBackground);

const isTheOnlyTab = beTheOnlyTab();
const isInstalled = isTheOnlyTab.then(install).catch(afterAFailedInstall);
const ready = start();
const shell = { isStarting: true, answer, whyNoCamera, readPixels, wakeCoach, judgeBids, weighAhead, takesTap, keepScreen, lastScreen: lastScreen().catch(() => null) };
window.spadesApp = shell;
navigator.serviceWorker?.controller?.postMessage("shell is running");
