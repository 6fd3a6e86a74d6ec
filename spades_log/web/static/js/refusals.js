// A move that the referee refuses, and mending the earlier one that is to blame.
// A refused card, while an earlier one is being mended. It outlasts a reload, and is then sent again or said to be lost.
let waiting = kept("waiting");

function setWaiting(refused) {
  waiting = refused;
  keep("waiting", refused);
}

function giveUpWaiting(why = "") {
  if (waiting) toast(`${why} ${waiting.cards} was not recorded. Tap it again if it is still needed.`.trim());
  setWaiting(null);
}

// If the table moved on before the mend, the refused card may no longer be the next one.
function afterMend(mend, reply) {
  const said = reply.said.join(" "), refused = waiting.tap;
  if (refused && (refused.command.game !== mend.game || refused.command.version !== mend.version)) return giveUpWaiting(said);
  toast(refused ? said : `${said} There is no need to tap ${waiting.cards} again.`);
  if (refused) unsent.splice(1, 0, { ...refused, id: newId(), mended: said });
  setWaiting(null);
}

// The table may move on behind the dialog, so its answers keep the version of the tap that was refused.
function refuse(reply, tap) {
  const { game, version } = tap.command;
  const wait = (resend) => reply.refused && setWaiting({ cards: reply.refused, tap: resend ? tap : null });
  const open = (hash) => (isMending() ? go(hash) : (location.hash = hash));
  const check = (offer) => {
    const needsACard = offer.line.includes("CARD");
    const mend = () => {
      wait(offer.then_resend);
      if (needsACard) open(`#pick?${new URLSearchParams({ line: offer.line, check: offer.check })}`);
      else send(tapOn({ line: offer.line, game, version }));
    };
    showDialog("Is this what was played?", offer.check, [
      [needsACard ? "Yes. Pick the card" : "Yes. Mend it", mend],
      ["No", () => refuse(reply, tap), "main"],
    ]);
  };
  showDialog("Not recorded", reply.fact, [
    ["I tapped the wrong thing", () => {}, "main"],
    ...reply.offers.map((offer) => [`It fits if ${offer.if}. Check…`, () => check(offer), "offer"]),
    ...reply.earlier_cards.map((card) => [`Correct ${card.words}…`, () => (wait(true), open(card.screen))]),
    ["It really happened", () => send({ ...tap, command: { ...tap.command, confirmed: true } })],
  ]);
}
