// Going from screen to screen, and Back.
function go(address) {
  if (address === "back" && depth > 0) {
    // Arriving closes the dialog, so the next tap must not be refused before that.
    const arrived = new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
    history.back();
    return Promise.race([arrived, pause(RETRY)]);
  }
  if (address === "back") return go("#table");
  // Safari allows only a hundred of these in ten seconds.
  if (new URL(address, location).href !== location.href) history.replaceState(history.state, "", address);
  return draw();
}

// Such a tap answers a question too, so a second one on the same screen must not take its place.
let isGoingOn = false;
async function goOn(address, label) {
  if (isGoingOn && isHeldUp()) return toast(`${label} was not recorded. Wait for the bar at the top to go.`);
  isGoingOn = true;
  await go(address);
  isGoingOn = false;
}

// Each place in the history knows how far in it is, so that Back never leaves the page by surprise.
function arrive() {
  $("refusal").close();
  if (!isMending()) giveUpWaiting();
  if (history.state === null) history.replaceState({ depth: depth === null ? 0 : depth + 1 }, "");
  depth = history.state.depth;
  return draw();
}
