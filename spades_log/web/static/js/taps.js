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

// The screen has not moved on since the unsent taps. Only the table's grid takes card after card, each in its turn:
// a card from one's own hand names its player, whose next turn may not have come.
function whyNotNow({ command, label }) {
  const isForWhoeverIsOnTurn = (each) => each.do === "play" && !each.name;
  if (command.do === "play" && unsent.some((other) => other.command.do === "play" && other.command.card === command.card && other.command.name === command.name)) {
    return `${label} is still being saved. There is no need to tap it again.`;
  }
  if (isForWhoeverIsOnTurn(command) && !unsent.some((other) => other.command.do === "play" && other.command.name)) return "";
  const last = unsent.at(-1).label, wait = isHeldUp() ? " Wait for the bar at the top to go." : "";
  return `${last} is still being saved, so ${label === last ? "your second tap" : label} was not recorded.${wait}`;
}

function send(tap) {
  const objection = unsent.length && whyNotNow(tap);
  if (objection) return toast(objection);
  // What was said of the last tap must not be read as the answer to this one.
  $("toast").hidden = true;
  if (unsent.length && isHeldUp()) toast(`${tap.label} will go in after ${unsent.at(-1).label}, for whoever's turn it then is.`);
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
  if (waiting) afterMend(tap, reply);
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
  else if (reply.fact) refuse(reply, tap, alsoLost);
  else if (status === 409 && wasLive && !lost) toast(`${tap.label}: ${words}`);
  else showDialog("Not recorded", (lost ? `${tap.label}: ` : "") + words + alsoLost, [["OK", () => {}, "main"]]);
}
