// Only one tab has the games, since two would each write over the other's taps.
const LOCK_PATIENCE = 1000, HAS_THE_GAMES = "has-the-games";
let releaseLock;

// Load the page again, as the tab that has the games.
function reopen() {
  sessionStorage.setItem(HAS_THE_GAMES, "yes");
  location.reload();
  return never;
}

function turnAway() {
  endTrialOpening();
  stop("Spades is open in another tab or window.", "Use it here instead");
}

function giveUpTheGames() {
  worker?.terminate();
  sessionStorage.removeItem(HAS_THE_GAMES);
  location.reload();
}

async function beTheOnlyTab() {
  if (!navigator.locks || !navigator.serviceWorker || !window.DecompressionStream) {
    await stop("Spades needs an https address, in Safari 16.4, Chrome 112 or a newer browser, and not in a private window.");
  }
  // A reload lets go of the lock, and a waiting tab gets it, so it is taken back. A copy of a tab has its storage too.
  const isAReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const steal = isAReload && sessionStorage.getItem(HAS_THE_GAMES) !== null;
  sessionStorage.removeItem(HAS_THE_GAMES);
  const timer = setTimeout(turnAway, LOCK_PATIENCE);
  releaseLock = await new Promise((granted) => {
    navigator.locks.request(HOME, { steal }, () => new Promise(granted)).catch(giveUpTheGames);
  });
  clearTimeout(timer);
  sessionStorage.setItem(HAS_THE_GAMES, "yes");
}

// A page that the browser keeps for its Back button must not hold the lock, or games that have moved on.
addEventListener("pagehide", () => {
  worker?.terminate();
  releaseLock?.();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
