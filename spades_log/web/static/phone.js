// The server draws every screen. This shows it, sends each tap until it is saved, and listens for the other phones.
"use strict";
const $ = (id) => document.getElementById(id);
const screen = $("screen");
const PATIENCE = 5000, SILENCE = 25000, RETRY = 1000, BOUNCE = 350, FINGER = 24;
// The version that the screen shows, and the newest that has been heard of.
let shown = 0, newest = 0;
let shownAt = null, drawing = 0, stream = null, silence = null, toastTimer = null, depth = 0;
let isCutOff = false;
const unsent = [];
// A refused card, while an earlier one is being mended. It outlasts a reload, and is then sent again or said to be lost.
let waiting = JSON.parse(sessionStorage.getItem("waiting"));

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const place = () => location.hash.slice(1) || "table";
const isMending = () => /^(card|pick)\?/.test(place());

async function ask(url, options = {}) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), url.includes("recap") ? 6 * PATIENCE : PATIENCE);
  try {
    const response = await fetch(url, { ...options, signal: stop.signal });
    if (response.status === 503) throw new Error("busy");
    return { status: response.status, version: Number(response.headers.get("x-version")), text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}

function cutOff(is, why) {
  isCutOff = is;
  $("cut-off").hidden = !is;
  const usual = unsent.length ? "Your last tap is not saved yet. Trying to reach the computer…" : "Cut off from the computer. Trying again…";
  $("cut-off").textContent = is ? why || usual : "";
}

function toast(words) {
  Object.assign($("toast"), { textContent: words, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), Math.max(4000, 70 * words.length));
}

function setWaiting(refused) {
  waiting = refused;
  sessionStorage.setItem("waiting", JSON.stringify(refused));
}

function giveUpWaiting(why = "") {
  if (waiting) toast(`${why} ${waiting.cards} was not recorded. Tap it again if it is still needed.`.trim());
  setWaiting(null);
}

async function draw() {
  const turn = ++drawing, wanted = place();
  let answer;
  try {
    answer = await ask(`/screen/${wanted}`);
  } catch {
    if (turn !== drawing) return;
    cutOff(true);
    return void setTimeout(() => turn === drawing && draw(), RETRY);
  }
  if (turn !== drawing) return;
  if (answer.status === 401) return cutOff(true, "This phone is no longer let in. Scan the new QR code.");
  if (answer.status !== 200) return wanted === "table" ? toast(answer.text) : location.replace("#table");
  if (!unsent.length) cutOff(false);
  const focused = [...screen.querySelectorAll("button, a, input")].indexOf(document.activeElement);
  const wasTyping = document.activeElement.name === "p";
  screen.innerHTML = answer.text;
  shown = newest = answer.version;
  restoreTicks();
  screen.dataset.version = shown;
  screen.dataset.place = wanted;
  if (wanted.split("?")[0] !== shownAt) scrollTo(0, 0);
  else if (wasTyping) screen.querySelector("input")?.focus();
  else if (focused >= 0) screen.querySelectorAll("button, a, input")[focused]?.focus({ preventScroll: true });
  shownAt = wanted.split("?")[0];
  $("spoken").textContent = [...screen.querySelectorAll("[data-say]")].map((part) => part.textContent).join(" ");
}

function go(hash) {
  if (hash === "back" && depth > 0) {
    // Arriving closes the dialog, so the next tap must not be refused before that.
    const arrived = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    history.back();
    return Promise.race([arrived, pause(RETRY)]);
  }
  if (hash === "back") return go("#table");
  history.replaceState(history.state, "", hash);
  return draw();
}

// A screen that is being filled in is left alone.
const isLive = () => Boolean(screen.querySelector("[data-live]"));

function listen() {
  stream?.close();
  stream = new EventSource("/api/events");
  const heard = () => {
    clearTimeout(silence);
    silence = setTimeout(() => (cutOff(true), listen()), SILENCE);
  };
  heard();
  stream.addEventListener("ping", heard);
  stream.onmessage = (event) => {
    heard();
    newest = JSON.parse(event.data).version;
    if (unsent.length) return;
    if (isCutOff) cutOff(false);
    if (newest !== shown && isLive()) draw();
  };
  stream.onerror = async () => {
    stream.close();
    clearTimeout(silence);
    silence = setTimeout(listen, RETRY);
    const answer = await ask("/api/game").catch(() => null);
    if (answer?.status !== 200) cutOff(true, answer?.status === 401 ? "This phone is no longer let in. Scan the new QR code." : "");
  };
}

function newId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
}

// Taps that come quicker than the answers go in order, each on the version that the one before it made.
async function send(command, then, version = shown) {
  if (isCutOff && unsent.length) return;
  // What was said of the last tap must not be read as the answer to this one.
  $("toast").hidden = true;
  unsent.push({ command, then, id: newId() });
  if (unsent.length > 1) return;
  document.body.classList.add("saving");
  while (unsent.length) {
    const { command, then, id, mended } = unsent[0];
    const body = JSON.stringify({ ...command, version, id });
    const answer = await ask("/api/moves", { method: "POST", headers: { "content-type": "application/json" }, body }).catch(() => null);
    if (!answer) {
      unsent.length = 1;
      cutOff(true);
      await pause(RETRY);
      continue;
    }
    cutOff(false);
    const reply = answer.text.startsWith("{") ? JSON.parse(answer.text) : { message: answer.text };
    if (answer.status !== 200) {
      unsent.length = 1;
      if (answer.status === 409) toast(reply.message);
      else refuse(reply, command, then, version);
      if (!isMending()) giveUpWaiting(answer.status === 409 ? "Someone else got there first." : "");
      if (isLive() || !screen.querySelector("form")) await draw();
      else if (answer.status === 409) shown = reply.version;
      unsent.length = 0;
      break;
    }
    if (mended) toast([mended, ...reply.said].join(" "));
    if (waiting) afterMend(reply.said.join(" "), version);
    version = reply.version;
    sessionStorage.removeItem("ticks");
    await (then ? go(then) : draw());
    unsent.shift();
  }
  document.body.classList.remove("saving");
  if (newest !== shown && isLive()) draw();
}

// If the table moved on before the mend, the refused card may no longer be the next one.
function afterMend(said, version) {
  if (waiting.command && waiting.version !== version) return giveUpWaiting(said);
  toast(waiting.command ? said : `${said} There is no need to tap ${waiting.cards} again.`);
  if (waiting.command) unsent.splice(1, 0, { command: waiting.command, then: waiting.then, id: newId(), mended: said });
  setWaiting(null);
}

// Each choice is its words, what it does, and any class.
function showDialog(title, words, choices) {
  $("refusal-title").textContent = title;
  $("refusal-fact").textContent = words;
  $("refusal-choices").replaceChildren(...choices.map(([textContent, action, className = ""]) => {
    const button = Object.assign(document.createElement("button"), { textContent, className });
    button.addEventListener("click", (event) => isRepeated(event) || ($("refusal").close(), action()));
    return button;
  }));
  $("refusal").showModal();
}

// The table may move on behind the dialog, so its answers keep the version of the tap that was refused.
function refuse(reply, command, then, version) {
  if (!reply.fact) return showDialog("Not recorded", reply.message, [["OK", () => {}, "main"]]);
  const wait = (resend) => reply.refused && setWaiting({ cards: reply.refused, command: resend ? command : null, then, version });
  const open = (hash) => (isMending() ? go(hash) : (location.hash = hash));
  const check = (offer) => {
    const needsACard = offer.line.includes("CARD");
    const mend = () => {
      wait(offer.then_resend);
      if (needsACard) open(`#pick?${new URLSearchParams({ line: offer.line, check: offer.check })}`);
      else send({ line: offer.line }, undefined, version);
    };
    showDialog("Is this what was played?", offer.check, [
      [needsACard ? "Yes. Pick the card" : "Yes. Mend it", mend],
      ["No", () => refuse(reply, command, then, version), "main"],
    ]);
  };
  showDialog("Not recorded", reply.fact, [
    ["I tapped the wrong thing", () => {}, "main"],
    ...reply.offers.map((offer) => [`It fits if ${offer.if}. Check…`, () => check(offer), "offer"]),
    ...reply.earlier_cards.map((card) => [`Correct ${card.words}…`, () => (wait(true), open(card.screen))]),
    ["It really happened", () => send({ ...command, confirmed: true }, then, version)],
  ]);
}

// A field's name, or its `data-path`, is its place in the command.
function filledIn(form) {
  const fields = {};
  for (const field of form.querySelectorAll("[name]:not([name='']), [data-path]")) {
    const path = field.dataset.path ? JSON.parse(field.dataset.path) : [field.name];
    const key = path.pop();
    const holder = path.reduce((outer, step) => (Object.hasOwn(outer, step) ? outer[step] : (outer[step] = Object.create(null))), fields);
    if (field.type === "checkbox") (holder[key] ||= []).push(...(field.checked ? [field.value] : []));
    else if (field.type === "fieldset") holder[key] = [...field.querySelectorAll(":checked")].map((box) => box.value);
    else if (field.value !== "" || path[0] === "rules") holder[key] = field.value === "" ? null : field.value;
  }
  return fields;
}

// The next question has its buttons in the same places, so a finger that bounces would answer that too.
let lastTouch = null, isABounce = false;
const isRepeated = (click) => click.detail > 1 || Boolean(click.detail && isABounce);
document.addEventListener("pointerup", (event) => {
  const isNear = lastTouch && Math.hypot(event.clientX - lastTouch.clientX, event.clientY - lastTouch.clientY) < FINGER;
  isABounce = Boolean(isNear) && event.timeStamp - lastTouch.timeStamp < BOUNCE;
  lastTouch = event.pointerType === "touch" ? event : null;
});

screen.addEventListener("click", (event) => {
  const target = event.target.closest("button, a");
  if (!target) return;
  if (isRepeated(event)) return event.preventDefault();
  if (target.pathname === "/replay") toast("The coach is going over the game. This can take a few seconds…");
  const { tap, then, go: next, instead, back, copy } = target.dataset;
  if (tap) send(JSON.parse(tap), then);
  else if (next) go(next);
  else if (instead !== undefined) go(target.getAttribute("href"));
  else if (back !== undefined && depth > 0) history.back();
  else if (copy) {
    // Plain HTTP has no navigator.clipboard.
    $(copy).select();
    $(copy).setSelectionRange(0, $(copy).value.length);
    toast(document.execCommand("copy") ? "Copied." : "Press and hold the text to copy it.");
  } else return;
  event.preventDefault();
});

screen.addEventListener("submit", (event) => {
  event.preventDefault();
  const { tap, then, go: next } = event.target.dataset, fields = filledIn(event.target);
  if (tap) return void (unsent.length || send({ ...JSON.parse(tap), ...fields }, then));
  const query = Object.entries(fields).map(([name, value]) => `${name}=${encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value))}`);
  go(next + (next.includes("?") ? "&" : "?") + query.join("&"));
});

function countTicks() {
  for (const count of screen.querySelectorAll("[data-count]")) {
    count.textContent = screen.querySelectorAll(`[name=${count.dataset.count}]:checked`).length;
  }
}

// Cards that are ticked and not yet saved outlast a reload.
const tickBoxes = () => [...screen.querySelectorAll("[type=checkbox]")];
const ticksAt = () => `${place()} ${screen.querySelector("h1")?.textContent}`;

function restoreTicks() {
  const kept = JSON.parse(sessionStorage.getItem("ticks"));
  if (kept?.at === ticksAt()) tickBoxes().forEach((box, at) => (box.checked = Boolean(kept.ticked[at])));
  countTicks();
}

screen.addEventListener("change", () => {
  sessionStorage.setItem("ticks", JSON.stringify({ at: ticksAt(), ticked: tickBoxes().map((box) => box.checked) }));
  countTicks();
});

// Each place in the history knows how far in it is, so that Back never leaves the page by surprise.
function arrive() {
  $("refusal").close();
  if (!isMending()) giveUpWaiting();
  if (history.state === null) history.replaceState({ depth: shownAt === null ? 0 : depth + 1 }, "");
  depth = history.state.depth;
  draw();
}

// A phone that locks drops its stream without a word.
function catchUp() {
  if (document.hidden) return stream?.close(), clearTimeout(silence);
  listen();
  if (isLive()) draw();
}

addEventListener("hashchange", arrive);
addEventListener("pageshow", catchUp);
addEventListener("online", catchUp);
addEventListener("pagehide", () => stream?.close());
document.addEventListener("visibilitychange", catchUp);
arrive();
