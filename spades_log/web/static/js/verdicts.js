// Filling in the coach's verdicts, on a screen that has a place for them. They take seconds, and nothing waits for them.
async function fetchVerdicts(url, part) {
  if (!app) return ask(url, {}, 12 * PATIENCE);
  const response = await app.judgeBids(url, gameInAddress(), (html) => (part.innerHTML = html), (words) => (part.firstElementChild.firstChild.textContent = words));
  return { status: response.status, text: await response.text() };
}

async function showVerdicts() {
  if (screen.querySelector("[data-wakes-coach]")) app?.wakeCoach();
  const part = screen.querySelector("[data-verdicts]");
  if (!part) return;
  const answer = await fetchVerdicts(`verdicts?${new URLSearchParams({ game: gameInAddress(), hand: part.dataset.verdicts })}`, part).catch(() => null);
  if (answer?.status === 200) part.innerHTML = answer.text;
  else part.textContent = answer ? replyIn(answer).message : "The computer could not be reached. Go back, and try again.";
}
