// A game against the bots: letting them move once the screen has been seen, and keeping the coach's figure.
let botsTimer = null, lastPlace = null;

// It is no tap of the player's, so it joins no queue, and a refusal only means that the game has moved on.
function postQuietly(command) {
  const body = JSON.stringify({ ...command, id: newId() });
  return ask("api/moves", { method: "POST", headers: { "content-type": "application/json" }, body }, 12 * PATIENCE).catch(() => null);
}

function showPractice() {
  clearTimeout(botsTimer);
  const table = screen.querySelector(".table.practice"), waiting = screen.querySelector("[data-bots-move]");
  if (!table) return;
  const here = `${shown.game} ${table.dataset.place}`, isNew = here !== lastPlace;
  lastPlace = here;
  table.classList.toggle("is-a-new-move", isNew);
  // If not everything fits, the cards to tap come before the score.
  if (!table.matches(".between-hands")) scrollTo(0, document.body.scrollHeight);
  checkSwap();
  if (isNew && "weighAhead" in table.dataset) app?.weighAhead(shown.game);
  if (waiting) botsTimer = setTimeout(letBotsMove, Number(waiting.dataset.pause), shown.game, Number(table.dataset.place));
}

function checkSwap() {
  const button = screen.querySelector("[data-takes]");
  if (button) button.disabled = !JSON.parse(button.dataset.takes).includes(button.form.querySelectorAll(":checked").length);
}

screen.addEventListener("input", checkSwap);
screen.addEventListener("toggle", ({ target }) => target.open && target.closest(".practice") && target.scrollIntoView({ block: "nearest" }), { capture: true });

// The screen may be drawn again while they think, and must not ask twice.
let thinkingAt = null;
async function letBotsMove(game, place) {
  if (thinkingAt === `${game} ${place}`) return;
  thinkingAt = `${game} ${place}`;
  const answer = await postQuietly({ do: "bots-move", game, place });
  thinkingAt = null;
  const waiting = screen.querySelector("[data-bots-move]");
  if (!waiting || game !== shown.game) return;
  if (answer && ![200, 404, 409].includes(answer.status)) {
    waiting.textContent = replyIn(answer).words || replyIn(answer).message;
    await pause(5 * RETRY);
  } else if (!answer) await pause(RETRY);
  if (screen.querySelector("[data-bots-move]")) await draw();
}

function keepPointsLost(game, hand, part) {
  const figure = part.querySelector("[data-points-lost]")?.dataset.pointsLost;
  if (figure) postQuietly({ do: "points-lost", game, hand: Number(hand), lost: Number(figure) });
}
