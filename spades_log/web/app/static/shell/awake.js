// Keeping the screen on during a game. A phone that is left alone for this long may sleep.
const LEFT_ALONE = 20 * 60e3;
let wakeLock = null, isAGameOn = false, sleepTimer;

function letSleep() {
  wakeLock?.then((lock) => lock?.release());
  wakeLock = null;
}

function stayAwake(isWanted) {
  isAGameOn = isWanted;
  clearTimeout(sleepTimer);
  if (!isWanted || document.hidden) return letSleep();
  sleepTimer = setTimeout(letSleep, LEFT_ALONE);
  wakeLock ||= navigator.wakeLock?.request("screen").catch(() => (wakeLock = null));
}

// The lock ends whenever the app is hidden, and Safari grants the first only just after a tap.
for (const type of ["visibilitychange", "click"]) document.addEventListener(type, () => stayAwake(isAGameOn));
