// Filling in the coach's verdicts, on a screen that has a place for them. They take seconds, and nothing waits for them.
async function fetchVerdicts(url, part) {
  if (!app) return ask(url, {}, 12 * PATIENCE);
  const response = await app.judgeBids(url, gameInAddress(), (html) => (part.innerHTML = html), (words) => (part.firstElementChild.firstChild.textContent = words));
  return { status: response.status, text: await response.text() };
}

// A hand against the bots can't be corrected, so its verdict is kept for when the screen is drawn again.
let finalVerdict = {};

async function showVerdicts() {
  if (screen.querySelector("[data-wakes-coach]")) app?.wakeCoach();
  const part = screen.querySelector("[data-verdicts]");
  if (!part) return;
  const game = gameInAddress(), hand = part.dataset.verdicts, url = `verdicts?${new URLSearchParams({ game, hand })}`;
  if (finalVerdict.url === url) return part.replaceWith(finalVerdict.part);
  const answer = await fetchVerdicts(url, part).catch(() => null);
  if (answer?.status !== 200) return void (part.textContent = answer ? replyIn(answer).message : "The computer could not be reached. Go back, and try again.");
  part.innerHTML = answer.text;
  if (!("isFinal" in part.dataset)) return;
  finalVerdict = { url, part };
  keepPointsLost(game, hand, part);
}
