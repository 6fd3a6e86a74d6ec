// Python draws every screen. This asks for one and shows it, with the toast and the dialog.
"use strict";
const $ = (id) => document.getElementById(id);
const screen = $("screen");
const PATIENCE = 5000, SILENCE = 25000, RETRY = 1000, BOUNCE = 350, FINGER = 24;
// The status with which the app says that it has not fetched its coach.
const NEEDS_THE_COACH = 424;
// In the app, Python runs on this phone, and its shell.js answers in the place of a computer.
const app = window.spadesApp;
const NOT_LET_IN = "This phone is no longer let in. Scan the new QR code.";
const kept = (name) => JSON.parse(sessionStorage.getItem(name));
const keep = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));
// The game, version and hand that the screen shows. Every tap names them.
let shown = {};
let shownAt = null, drawing = 0, isStale = false, toastTimer = null, depth = null, isCutOff = false, isSending = false;
let stream = null, streamUrl = null, silence = null;
const unsent = kept("unsent") || [];

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const place = () => location.hash.slice(1) || "table";
const gameInAddress = () => new URLSearchParams(location.search).get("game") || "";
const isMending = () => /^(card|pick|mend)\?/.test(place());
const isHeldUp = () => isCutOff || Boolean(app?.isStarting);
// A screen that is being filled in is left alone.
const isLive = () => Boolean(screen.querySelector("[data-live]"));

async function ask(url, options = {}, patience = PATIENCE) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patience);
  try {
    const response = await (app ? app.answer(url, options.body) : fetch(url, { ...options, signal: stop.signal }));
    if (response.status === 503) throw new Error("busy");
    const [game, version, hand, uncounted] = ["game", "version", "hand", "uncounted"].map((name) => response.headers.get(`x-${name}`));
    return { status: response.status, text: await response.text(), game: decodeURIComponent(game || ""), version: Number(version), hand: Number(hand), uncounted };
  } finally {
    clearTimeout(timer);
  }
}

const replyIn = (answer) => (answer.text.startsWith("{") ? JSON.parse(answer.text) : { message: answer.status === 401 ? NOT_LET_IN : "Something went wrong." });

function cutOff(is, why) {
  isCutOff = is;
  $("cut-off").hidden = !is;
  const taps = `${unsent.map((tap) => tap.label).join(", ")} ${unsent.length > 1 ? "are" : "is"} not saved yet. Trying to reach the computer…`;
  $("cut-off").textContent = is ? why || (unsent.length ? taps : "Cut off from the computer. Trying again…") : "";
}

function toast(words) {
  Object.assign($("toast"), { textContent: words, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), Math.max(4000, 70 * words.length));
}

async function draw() {
  const turn = ++drawing, wanted = place(), [name, query] = wanted.split(/\?(.*)/), game = gameInAddress();
  const params = new URLSearchParams(query);
  params.set("game", game);
  params.set("last", localStorage.getItem("game") || "");
  params.set("practised", localStorage.getItem("practice") || "");
  const editsSent = addFans(params, wanted);
  isStale = false;
  let answer;
  try {
    // The first look at a large home, and a recap, take longer than a tap.
    answer = await ask(`screen/${encodeURIComponent(name)}?${params}`, {}, name === "table" && game ? PATIENCE : 12 * PATIENCE);
  } catch {
    if (turn !== drawing) return;
    cutOff(true);
    return void setTimeout(() => turn === drawing && draw(), RETRY);
  }
  if (turn !== drawing) return;
  if (answer.status === 401) return cutOff(true, NOT_LET_IN);
  if (answer.status !== 200) {
    if (answer.status === NEEDS_THE_COACH) toast(replyIn(answer).message);
    else toast(answer.status === 404 && name !== "recap" ? "That screen no longer fits the game." : "That could not be shown.");
    return wanted === "table" ? undefined : go("#table");
  }
  if (!unsent.length) cutOff(false);
  show(answer, wanted);
  takeFansFromScreen(wanted, editsSent);
  app?.keepScreen(answer);
  listen();
}

function show(answer, wanted) {
  const [name] = wanted.split("?"), game = gameInAddress();
  const focused = [...screen.querySelectorAll("button, a, input")].indexOf(document.activeElement);
  const wasTyping = document.activeElement.name === "p";
  // News from another phone must not close the group that is being read.
  const opened = name === shownAt ? [...screen.querySelectorAll("details[id][open]")].map((group) => group.id) : [];
  screen.innerHTML = answer.text;
  for (const id of opened) $(id)?.setAttribute("open", "");
  shown = answer;
  // A phone that came with no game has now been shown its table, or the list of them, and stays there.
  if (!game && answer.game) history.replaceState(history.state, "", `?${new URLSearchParams({ game: answer.game })}#${wanted}`);
  else if (!["start", "tonight", "seasons"].includes(name) && screen.querySelector("[data-live=room]")) history.replaceState(history.state, "", "#start");
  if (answer.game && !answer.uncounted) localStorage.setItem("game", answer.game);
  if (answer.uncounted === "practice") localStorage.setItem("practice", answer.game);
  Object.assign(screen.dataset, { version: answer.version, place: wanted });
  restoreDraft();
  showLinksToFans();
  showVerdicts();
  if (name !== shownAt || screen.querySelector("[data-problem]")) scrollTo(0, 0);
  else if (wasTyping) screen.querySelector("input")?.focus();
  else if (focused >= 0) screen.querySelectorAll("button, a, input")[focused]?.focus({ preventScroll: true });
  shownAt = name;
  showPractice();
  $("spoken").textContent = [...screen.querySelectorAll("[data-say]")].map((part) => part.textContent).join(" ");
}

// Each choice is its words, what it does, and any class.
function showDialog(title, words, choices, isGoodNews = false) {
  $("refusal").classList.toggle("good-news", isGoodNews);
  $("refusal-title").textContent = title;
  $("refusal-scores").hidden = true;
  $("refusal-fact").textContent = words;
  $("refusal-choices").replaceChildren(...choices.map(([textContent, action, className = ""]) => {
    const button = Object.assign(document.createElement("button"), { textContent, className });
    button.addEventListener("click", (event) => isRepeated(event) || ($("refusal").close(), action()));
    return button;
  }));
  $("refusal").showModal();
}
