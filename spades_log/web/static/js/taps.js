// Sending each tap, in order, until it is saved.
function newId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
}

// A tap is fixed, as it is made, to the game, hand and version on the screen.
function tapOn(command, then, label = "Your tap") {
  if (command.do === "new") return { command, then, label };
  const hand = "line" in command || !shown.hand ? {} : { hand: shown.hand };
  return { command: { game: shown.game, version: shown.version, ...hand, ...command }, then, label };
}

function send(tap) {
  // The screen has not moved on, so only another card is surely a new tap, and not the same one over again.
  const isAnotherCard = tap.command.do === "play" && unsent.every((other) => other.command.card !== tap.command.card);
  if (unsent.length && !isAnotherCard) return toast(`${tap.label} was not recorded. ${isHeldUp() ? "Wait for the bar at the top to go." : "Your last tap was still being saved."}`);
  // What was said of the last tap must not be read as the answer to this one.
  $("toast").hidden = true;
  unsent.push({ ...tap, id: newId() });
  keep("unsent", unsent);
  if (isCutOff) cutOff(true);
  sendInOrder();
}

async function sendInOrder() {
  if (isSending || !unsent.length) return;
  isSending = true;
  document.body.classList.add("saving");
  while (unsent.length) {
    const tap = unsent[0], { do: what, ...fields } = tap.command;
    const body = JSON.stringify({ ...(what === "new" ? fields : tap.command), id: tap.id, ask: true });
    const options = { method: "POST", headers: { "content-type": "application/json" }, body };
    const answer = await ask(what === "new" ? "api/games" : "api/moves", options).catch(() => null);
    if (!answer) {
      cutOff(true);
      await pause(RETRY);
      continue;
    }
    cutOff(false);
    await (answer.status === 200 ? afterSaved(tap, replyIn(answer)) : afterRefused(tap, replyIn(answer), answer.status));
    keep("unsent", unsent);
  }
  isSending = false;
  document.body.classList.remove("saving");
  drawSoon();
}

async function afterSaved(tap, reply) {
  const { command, then, mended } = tap;
  if (mended) toast([mended, ...reply.said].join(" "));
  if (waiting) afterMend(command, reply);
  if (tap.draft) forgetDraft(tap.draft);
  if (["new", "rematch"].includes(command.do)) await go(`?${new URLSearchParams({ game: reply.game })}${then}`);
  else await (then && command.game === gameInAddress() ? go(then) : draw());
  unsent.shift();
  // Cards that came quicker than the answers follow on from this one, unless it missed another phone's move.
  for (const next of reply.up_to_date ? unsent : []) {
    if (next.command.game === command.game && next.command.version === command.version) next.command.version = reply.version;
  }
}

// Nothing is sent again by itself. The screen is drawn afresh, with whatever was typed still in it.
async function afterRefused(tap, reply, status) {
  const wasLive = isLive();
  if (!isMending() && !reply.question) giveUpWaiting(status === 409 ? "Someone else got there first." : "");
  if (status === 409 || wasLive || !screen.querySelector("form")) await draw();
  // Cards for a hand that is yet to come must not be ticked again into this one.
  if (status === 409 && tap.command.hand > shown.hand && place().startsWith("mine")) await go("#table");
  const lost = unsent.splice(0).slice(1).map((other) => other.label).join(", ");
  const words = reply.words || reply.message, alsoLost = lost && `\n\nNot recorded either: ${lost}.`;
  if (reply.question) askTheTable({ ...reply.question, text: reply.question.text + alsoLost }, tap);
  else if (reply.fact) refuse({ ...reply, fact: reply.fact + alsoLost }, tap);
  else if (status === 409 && wasLive && !lost) toast(`${tap.label}: ${words}`);
  else showDialog("Not recorded", (lost ? `${tap.label}: ` : "") + words + alsoLost, [["OK", () => {}, "main"]]);
}
