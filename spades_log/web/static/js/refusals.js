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
function afterMend({ command: mend, isAMend }, reply) {
  // A mend can be dropped at a question, and the next tap is then about something else.
  if (!isAMend && !isMending()) return setWaiting(null);
  const said = reply.said.join(" "), refused = waiting.tap;
  if (refused && (refused.command.game !== mend.game || refused.command.version !== mend.version)) return giveUpWaiting(said);
  toast(refused ? said : `${said} There is no need to tap ${waiting.cards} again.`);
  if (refused) unsent.splice(1, 0, { ...refused, id: newId(), mended: said });
  setWaiting(null);
}

// The table may move on behind the dialog, so its answers keep the version of the tap that was refused.
function refuse(reply, tap, alsoLost) {
  const { game, version } = tap.command, { title, text, mends, drop, insist } = reply.dialog;
  const wait = (mend) => reply.refused && setWaiting({ cards: reply.refused, tap: mend.then_resend ? tap : null });
  const open = (mend) => {
    wait(mend);
    if (isMending()) go(mend.screen);
    else location.hash = mend.screen;
  };
  const check = (mend, back) => showDialog("Is this what was played?", mend.check, [
    ["Yes, mend it", () => (wait(mend), send({ ...tapOn({ line: mend.line, game, version }, undefined, "The mend"), isAMend: true })), "main"],
    ["No", back],
  ], true);
  const choiceOf = (mend, back) => [`${mend.words}…`, () => (mend.screen ? open(mend) : check(mend, back))];
  const showOthers = () => showDialog("What else could be wrong?", title, [
    ...mends.slice(1).map((mend) => choiceOf(mend, showOthers)),
    ["‹ Back", showFirst, "lesser"],
  ], true);
  const showFirst = () => showDialog(title, (text + alsoLost).trim(), [
    ...mends.slice(0, 1).map((mend) => choiceOf(mend, showFirst)),
    [drop, () => {}, "main"],
    ...(insist ? [[insist, () => send({ ...tap, command: { ...tap.command, confirmed: true } })]] : []),
    ...(mends.length > 1 ? [["Something else is wrong…", showOthers, "lesser"]] : []),
  ], true);
  showFirst();
}
