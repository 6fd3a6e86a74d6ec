"use strict";
const game = JSON.parse(document.getElementById("game").textContent);
const steps = game.steps;
const all = (selector) => [...document.querySelectorAll(selector)];
let current = 0;

function element(tag, words, className = "") {
  return Object.assign(document.createElement(tag), { textContent: words, className });
}

function card(name) {
  const { face, red } = game.cards[name];
  const shown = element("span", "", red ? "card red" : "card");
  shown.append(element("span", face.slice(0, -1)), element("span", face.slice(-1)));
  return shown;
}

// The first step of the next trick or hand, or of this one if we are past it, or else of the one before.
function destination(by, way) {
  const group = (place) => (by === "step" ? place : `${steps[place].hand}/${by === "trick" ? steps[place].trick : ""}`);
  let place = current + way;
  while (place > 0 && place < steps.length && group(place) === group(place - 1)) place += way;
  return Math.max(0, Math.min(steps.length - 1, place));
}

function show(place) {
  current = place;
  const step = steps[place];
  document.getElementById("where").textContent = `Hand ${step.hand}` + (step.trick ? `, trick ${step.trick}` : "");
  document.getElementById("caption").textContent = step.caption;
  document.getElementById("remarks").replaceChildren(...step.remarks.map((words) => element("p", words)));
  all(".seat").forEach((row, seat) => {
    const figures = step.bids[seat] ? [`bid ${step.bids[seat]}`] : [];
    if (step.won[seat] !== null && (step.bids[seat] || step.trick || step.won[seat])) figures.push(`won ${step.won[seat]}`);
    row.querySelector(".figures").textContent = figures.join(" · ");
    row.querySelector(".held").replaceChildren(...step.held[seat].map(card));
    const played = row.querySelector(".played");
    played.replaceChildren(...(step.face_up[seat] ? [card(step.face_up[seat])] : []));
    played.classList.toggle("wins", step.winner === seat);
  });
  for (const row of all("tr[data-hand]")) row.classList.toggle("current", Number(row.dataset.hand) === step.hand);
}

for (const button of all("[data-by]")) {
  button.addEventListener("click", () => show(destination(button.dataset.by, Number(button.dataset.way))));
}
for (const button of all("[data-step]")) {
  button.addEventListener("click", () => {
    show(Number(button.dataset.step));
    document.getElementById("cards").scrollIntoView({ block: "nearest" });
  });
}
document.querySelector(".felt").addEventListener("click", () => show(destination("step", 1)));
document.addEventListener("keydown", (event) => {
  const by = event.shiftKey ? "trick" : "step";
  const move = { arrowright: [by, 1], arrowleft: [by, -1], n: ["hand", 1], p: ["hand", -1] }[event.key.toLowerCase()];
  if (move && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(destination(...move));
  }
});
show(game.start);
