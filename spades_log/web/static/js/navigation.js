// Going from screen to screen, and Back.
// Each place in the history knows how far in it is, so that Back never leaves the page by surprise, and its trail: the
// addresses behind it, the nearest first.
const TRAIL_LENGTH = 8;
let trail = [], lastAddress = null, arriving = null;
const addressOf = (url) => url.search + (url.hash || "#table");
const screenAt = (address) => address.split("#")[1].split("?")[0];

// Show a screen in the place of this one. One that is behind is gone back to, so that Back does not repeat the errand.
async function go(address) {
  // The menu was only the way to what has now been done.
  const cameByTheMenu = trail.length > 0 && screenAt(trail[0]) === "more";
  if (address === "back") return (depth > 0 && !cameByTheMenu && (await stepBack(1))) || go("#table");
  const url = new URL(address, location), wanted = addressOf(url);
  if (screenAt(wanted) !== screenAt(addressOf(location))) {
    if (trail.includes(wanted) && (await stepBack(trail.indexOf(wanted) + 1))) return;
    if (cameByTheMenu && (await stepBack(1, wanted))) return;
  }
  // Safari allows only a hundred of these in ten seconds.
  if (url.href !== location.href) history.replaceState(history.state, "", address);
  return drawHere();
}

// It says whether there was such a place. Arriving closes the dialog, so the next tap must not be refused before that.
async function stepBack(steps, instead = null) {
  if (instead) keep("instead", { depth: depth - steps, address: instead });
  const arrived = new Promise((resolve) => addEventListener("popstate", () => resolve(true), { once: true }));
  history.go(-steps);
  const hasArrived = await Promise.race([arrived, pause(PATIENCE)]);
  await arriving;
  return Boolean(hasArrived);
}

// Any way back will then find the screen behind at this address. It says whether that screen is the one behind.
function changeScreenBehind(address) {
  const isBehind = trail.length > 0 && screenAt(trail[0]) === screenAt(address);
  if (isBehind) keep("instead", { depth: depth - 1, address });
  return isBehind;
}

async function drawHere() {
  lastAddress = addressOf(location);
  await draw();
  // A phone that named no game may have been given one.
  lastAddress = addressOf(location);
}

// Such a tap answers a question too, so a second one on the same screen must not take its place.
let isGoingOn = false;
async function goOn(address, label) {
  if (isGoingOn && isHeldUp()) return toast(`${label} was not recorded. Wait for the bar at the top to go.`);
  isGoingOn = true;
  await go(address);
  isGoingOn = false;
}

function arrive() {
  $("refusal").close();
  if (!isMending()) giveUpWaiting();
  const isNew = history.state === null, isFirst = depth === null, instead = kept("instead");
  if (isNew && isFirst) history.replaceState({ depth: 0 }, "");
  else if (isNew) history.replaceState({ depth: depth + 1, trail: [lastAddress, ...trail].slice(0, TRAIL_LENGTH) }, "");
  ({ depth, trail = [] } = history.state);
  if (!isNew && instead?.depth === depth) history.replaceState(history.state, "", instead.address);
  // A reload of the form leaves it in force.
  if (isNew || !isFirst) keep("instead", null);
  arriving = drawHere().then(() => isNew && !isFirst && scrollTo(0, 0));
  return arriving;
}
