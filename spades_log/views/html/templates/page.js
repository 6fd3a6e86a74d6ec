// Steps through a game on its replay page. It comes after back.js.
"use strict";
const game = JSON.parse(document.getElementById("game").textContent);
const steps = game.steps;
const all = (selector) => [...document.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const starters = all(".who b").map((name) => name.textContent);
let current = 0, isTrying = false, addressTimer = null;

// Safari allows a hundred changes of address in ten seconds, and a key that is held down makes more.
const STEPS_APART = 250, STEPS_AT_ONCE = 40, TEN_SECONDS = 10000;
let recentSteps = [];
// A step, one to try again, or the event at which a decision was made.
const PLACE_IN_ADDRESS = /^#(try|event)?(\d+)$/;

function element(tag, words, className = "") {
  return Object.assign(document.createElement(tag), { textContent: words, className });
}

function card(name, marks, tag = "span") {
  const [rank, suit, spoken, classes] = game.cards[name];
  const shown = element(tag, "", `card ${classes} ${marks[name] || ""}`);
  shown.setAttribute("aria-label", spoken);
  if (tag === "span") shown.setAttribute("role", "img");
  shown.append(element("b", rank), element("i", suit));
  return shown;
}

function jumpButton(words, place, asAPuzzle = false) {
  const button = element("button", words);
  button.addEventListener("click", () => showInView(place, asAPuzzle));
  return button;
}

// A hand is entered at its start, and a trick is shown whole.
function destination(by, way) {
  const isStop = (place) => by === "step" || (by === "hand" ? steps[place].hand !== steps[place - 1]?.hand : steps[place].is_stop);
  let place = current + way;
  while (place > 0 && place < steps.length - 1 && !isStop(place)) place += way;
  return Math.max(0, Math.min(steps.length - 1, place));
}

function remark(told) {
  const shown = element("p", told.words, told.is_blame ? "" : "praise");
  if (told.can_be_tried) shown.append(" ", jumpButton("Try it again", current, true));
  for (const [words, place] of told.links) shown.append(" ", jumpButton(words, place));
  return shown;
}

// The place is kept in the address. A jump can be gone back from, and a step just moves on.
function show(place, isAJump = false, asAPuzzle = false) {
  const address = `#${asAPuzzle ? "try" : ""}${place}`;
  clearTimeout(addressTimer);
  recentSteps = recentSteps.filter((time) => performance.now() - time < TEN_SECONDS);
  if (isAJump) {
    if (addressTimer) history.replaceState(history.state, "", `#${current}`);
    if (address !== location.hash) addToHistory(address);
    addressTimer = null;
  } else if (recentSteps.length < STEPS_AT_ONCE) {
    history.replaceState(history.state, "", address);
    recentSteps.push(performance.now());
    addressTimer = null;
  } else {
    addressTimer = setTimeout(() => history.replaceState(history.state, "", address), STEPS_APART);
  }
  (asAPuzzle ? drawPuzzle : draw)(place);
}

// The earlier tricks may be longer than a phone, so it is the table's top that must show.
function bringTableIntoView() {
  const { top, bottom } = byId("cards").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) byId("cards").scrollIntoView({ block: "start" });
}

function showInView(place, asAPuzzle) {
  show(place, true, asAPuzzle);
  bringTableIntoView();
}

function cardsInALine(words, cards) {
  const line = element("li", "");
  line.append(element("b", words), ...cards.map(([name, each]) => {
    const played = element("span", name);
    played.append(card(each, {}));
    return played;
  }));
  return line;
}

// The step before, with only what the player could see, and their choices to tap.
function drawPuzzle(place) {
  const { puzzle, trick } = steps[place], answers = puzzle.answers;
  draw(place, { ...steps[place - 1], ...puzzle, held: steps[place].held, trick, winner: null, caption: puzzle.question, remarks: [] });
  const verdict = element("p", "", "verdict");
  const answering = (button, choice) => {
    button.disabled = !answers[choice];
    button.addEventListener("click", () => {
      const [name, words, isBest] = answers[choice];
      for (const each of all("#cards button")) each.classList.toggle("tried", each === button);
      Object.assign(verdict, { textContent: `${name} ${words}.`, className: isBest ? "verdict best" : "verdict" });
    });
    return button;
  };
  const others = Object.keys(answers).filter((choice) => !game.cards[choice]);
  all(".held").forEach((row, seat) => {
    const faceDown = steps[place - 1].held[seat].map(() => element("span", "", "card down"));
    const own = (name) => (others.length ? card(name, {}) : answering(card(name, {}, "button"), name));
    row.replaceChildren(...(puzzle.seen[seat].length ? puzzle.seen[seat].map(own) : faceDown));
    row.classList.toggle("trying", seat === puzzle.seat && !others.length);
  });
  const buttons = others.map((choice) => answering(element("button", answers[choice][0]), choice));
  byId("remarks").replaceChildren(verdict, ...buttons, jumpButton("Show what happened", place));
  const seen = element("ul", "");
  seen.append(...puzzle.earlier.map(([winner, cards], before) => cardsInALine(`Trick ${before + 1}, to ${winner}:`, cards)).reverse());
  if (puzzle.discards.length) seen.append(cardsInALine("Thrown away:", puzzle.discards.map((each) => ["", each])));
  byId("earlier").replaceChildren(seen);
  // A step either way would show the other hands.
  for (const button of all("[data-by]")) button.disabled = true;
  byId("cards").classList.add("trying");
  isTrying = true;
}

function draw(place, step = steps[place]) {
  [current, isTrying] = [place, false];
  // If the page grew shorter than the place that is in view, the buttons would move from under the thumb.
  document.body.style.minHeight = `${scrollY + innerHeight}px`;
  byId("earlier").replaceChildren();
  byId("cards").classList.remove("trying");
  for (const button of all("[data-by]")) button.disabled = false;
  const remarks = step.remarks || [], marks = Object.assign({}, ...remarks.map((told) => told.marks));
  byId("where").textContent = `Hand ${step.hand}` + (step.trick ? `, trick ${step.trick}` : "");
  byId("caption").textContent = step.caption;
  byId("remarks").replaceChildren(...remarks.map(remark));
  byId("contracts").textContent = step.contracts || "";
  all(".seat").forEach((row, seat) => {
    const figures = step.bids[seat] ? [`bid ${step.bids[seat]}`] : [];
    if (step.won[seat] !== null && (step.bids[seat] || step.trick || step.won[seat])) figures.push(`won ${step.won[seat]}`);
    if (step.leader === seat) figures.push("led");
    row.querySelector(".who b").textContent = (step.players || starters)[seat];
    row.querySelector(".figures").textContent = figures.join(" · ");
    row.querySelector(".held").classList.remove("trying");
    row.querySelector(".held").replaceChildren(...step.held[seat].map((name) => card(name, marks)));
    const played = row.querySelector(".played");
    played.replaceChildren(...(step.face_up[seat] ? [card(step.face_up[seat], marks)] : []));
    played.classList.toggle("wins", step.winner === seat);
  });
  for (const row of all("tr[data-hand]")) row.classList.toggle("current", Number(row.dataset.hand) === step.hand);
}

function drawFromAddress() {
  clearTimeout(addressTimer);
  addressTimer = null;
  const [, kind, number] = PLACE_IN_ADDRESS.exec(location.hash) || [];
  const named = kind === "event" ? game.turns[number] : number, place = named < steps.length ? Number(named) : game.start;
  (kind === "try" && steps[place].puzzle ? drawPuzzle : draw)(place);
}

for (const button of all("[data-by]")) {
  button.addEventListener("click", () => show(destination(button.dataset.by, Number(button.dataset.way))));
}
for (const button of all("[data-step]")) {
  button.addEventListener("click", () => showInView(Number(button.dataset.step), "try" in button.dataset));
}
document.querySelector(".felt").addEventListener("click", () => isTrying || show(destination("step", 1)));
document.addEventListener("keydown", (event) => {
  const by = event.shiftKey ? "trick" : "step";
  const move = { arrowright: [by, 1], arrowleft: [by, -1], n: ["hand", 1], p: ["hand", -1] }[event.key.toLowerCase()];
  if (move && !isTrying && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(destination(...move));
  }
});
addEventListener("popstate", drawFromAddress);
drawFromAddress();
if (PLACE_IN_ADDRESS.test(location.hash)) bringTableIntoView();
