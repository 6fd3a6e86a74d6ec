// Python draws every screen. This shows it, sends each tap until it is saved, and listens for the other phones.
"use strict";
const $ = (id) => document.getElementById(id);
const screen = $("screen");
const PATIENCE = 5000, SILENCE = 25000, RETRY = 1000, BOUNCE = 350, FINGER = 24;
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
// A refused card, while an earlier one is being mended. It outlasts a reload, and is then sent again or said to be lost.
let waiting = kept("waiting");

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const place = () => location.hash.slice(1) || "table";
const gameInAddress = () => new URLSearchParams(location.search).get("game") || "";
const isMending = () => /^(card|pick)\?|^mine\?.*wrong=/.test(place());
const isHeldUp = () => isCutOff || Boolean(app?.isStarting);
// A screen that is being filled in is left alone.
const isLive = () => Boolean(screen.querySelector("[data-live]"));

async function ask(url, options = {}, patience = PATIENCE) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), patience);
  try {
    const response = await (app ? app.answer(url, options.body) : fetch(url, { ...options, signal: stop.signal }));
    if (response.status === 503) throw new Error("busy");
    const [game, version, hand] = ["game", "version", "hand"].map((name) => response.headers.get(`x-${name}`));
    return { status: response.status, text: await response.text(), game: decodeURIComponent(game || ""), version: Number(version), hand: Number(hand) };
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

function setWaiting(refused) {
  waiting = refused;
  keep("waiting", refused);
}

function giveUpWaiting(why = "") {
  if (waiting) toast(`${why} ${waiting.cards} was not recorded. Tap it again if it is still needed.`.trim());
  setWaiting(null);
}

async function draw() {
  const turn = ++drawing, wanted = place(), [name, query] = wanted.split(/\?(.*)/), game = gameInAddress();
  const params = new URLSearchParams(query);
  params.set("game", game);
  if (!game) params.set("last", localStorage.getItem("game") || "");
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
    toast(answer.status === 404 && name !== "recap" ? "That screen no longer fits the game." : "That could not be shown.");
    return wanted === "table" ? undefined : go("#table");
  }
  if (!unsent.length) cutOff(false);
  show(answer, wanted);
  app?.keepScreen(answer);
  listen();
}

function show(answer, wanted) {
  const [name] = wanted.split("?"), game = gameInAddress();
  const focused = [...screen.querySelectorAll("button, a, input")].indexOf(document.activeElement);
  const wasTyping = document.activeElement.name === "p";
  screen.innerHTML = answer.text;
  shown = answer;
  // A phone that came with no game has now been shown its table, or the list of them, and stays there.
  if (!game && answer.game) history.replaceState(history.state, "", `?${new URLSearchParams({ game: answer.game })}#${wanted}`);
  else if (!["start", "tonight"].includes(name) && screen.querySelector("[data-live=room]")) history.replaceState(history.state, "", "#start");
  if (answer.game) localStorage.setItem("game", answer.game);
  Object.assign(screen.dataset, { version: answer.version, place: wanted });
  restoreDraft();
  if (name !== shownAt || screen.querySelector("[data-problem]")) scrollTo(0, 0);
  else if (wasTyping) screen.querySelector("input")?.focus();
  else if (focused >= 0) screen.querySelectorAll("button, a, input")[focused]?.focus({ preventScroll: true });
  shownAt = name;
  $("spoken").textContent = [...screen.querySelectorAll("[data-say]")].map((part) => part.textContent).join(" ");
}

function go(address) {
  if (address === "back" && depth > 0) {
    // Arriving closes the dialog, so the next tap must not be refused before that.
    const arrived = new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
    history.back();
    return Promise.race([arrived, pause(RETRY)]);
  }
  if (address === "back") return go("#table");
  // Safari allows only a hundred of these in ten seconds.
  if (new URL(address, location).href !== location.href) history.replaceState(history.state, "", address);
  return draw();
}

function listen(afresh = false) {
  const isForTheRoom = Boolean(screen.querySelector("[data-live=room]")) || !gameInAddress();
  const url = `api/events?${new URLSearchParams(isForTheRoom || !shown.version ? { room: 1 } : { game: gameInAddress() })}`;
  if (app || document.hidden || (url === streamUrl && !afresh)) return;
  stream?.close();
  [stream, streamUrl] = [new EventSource(url), url];
  const heard = () => {
    clearTimeout(silence);
    silence = setTimeout(() => (cutOff(true), listen(true)), SILENCE);
  };
  const news = (isNew) => {
    heard();
    isStale ||= isNew;
    if (isSending) return;
    if (isCutOff) cutOff(false);
    if (isStale && isLive()) drawSoon();
  };
  heard();
  stream.addEventListener("ping", heard);
  stream.addEventListener("redraw", () => news(true));
  stream.onmessage = (event) => news(JSON.parse(event.data).version !== shown.version || isCutOff);
  stream.onerror = async () => {
    stream.close();
    clearTimeout(silence);
    silence = setTimeout(() => (isLive() && draw(), listen(true)), RETRY);
    const answer = await ask("api/game").catch(() => null);
    if (answer?.status !== 200) cutOff(true, answer?.status === 401 ? NOT_LET_IN : "");
  };
}

// News from a whole room may come quicker than screens can, so one is asked for at a time.
let isCatchingUp = false;
async function drawSoon() {
  if (isCatchingUp) return;
  isCatchingUp = true;
  while (isStale && isLive() && !isSending) await draw();
  isCatchingUp = false;
}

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
    const body = JSON.stringify({ ...(what === "new" ? fields : tap.command), id: tap.id });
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
  if (tap.draft) sessionStorage.removeItem(tap.draft);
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
  if (!isMending()) giveUpWaiting(status === 409 ? "Someone else got there first." : "");
  if (status === 409 || wasLive || !screen.querySelector("form")) await draw();
  // Cards for a hand that is yet to come must not be ticked again into this one.
  if (status === 409 && tap.command.hand > shown.hand && place().startsWith("mine")) await go("#table");
  const lost = unsent.splice(0).slice(1).map((other) => other.label).join(", ");
  const words = reply.words || reply.message, alsoLost = lost && `\n\nNot recorded either: ${lost}.`;
  if (reply.fact) refuse({ ...reply, fact: reply.fact + alsoLost }, tap);
  else if (status === 409 && wasLive && !lost) toast(`${tap.label}: ${words}`);
  else showDialog("Not recorded", (lost ? `${tap.label}: ` : "") + words + alsoLost, [["OK", () => {}, "main"]]);
}

// If the table moved on before the mend, the refused card may no longer be the next one.
function afterMend(mend, reply) {
  const said = reply.said.join(" "), refused = waiting.tap;
  if (refused && (refused.command.game !== mend.game || refused.command.version !== mend.version)) return giveUpWaiting(said);
  toast(refused ? said : `${said} There is no need to tap ${waiting.cards} again.`);
  if (refused) unsent.splice(1, 0, { ...refused, id: newId(), mended: said });
  setWaiting(null);
}

// Each choice is its words, what it does, and any class.
function showDialog(title, words, choices, isGoodNews = false) {
  $("refusal").classList.toggle("good-news", isGoodNews);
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

const fieldsOf = (form) => [...form.querySelectorAll("[name]:not([name='']), [data-path]")];

// A field's name, or its `data-path`, is its place in the command.
function filledIn(form) {
  const fields = {};
  for (const field of fieldsOf(form)) {
    const path = field.dataset.path ? JSON.parse(field.dataset.path) : [field.name];
    const key = path.pop();
    const holder = path.reduce((outer, step) => (Object.hasOwn(outer, step) ? outer[step] : (outer[step] = Object.create(null))), fields);
    const value = "number" in field.dataset ? field.value.trim().replace(/^[−–]/, "-") : field.value;
    if (field.type === "checkbox") (holder[key] ||= []).push(...(field.checked ? [value] : []));
    else if (field.type === "fieldset") holder[key] = [...field.querySelectorAll(":checked")].map((box) => box.value);
    else if (value !== "" || "orNone" in field.dataset) holder[key] = value === "" ? null : value;
  }
  return fields;
}

// What is typed or ticked outlasts a reload and a refusal. A player's own cards are kept for their hand until saved.
const draftForm = () => screen.querySelector("form[data-tap], form[data-go]:not(.entry)");
const draftName = (form) => (form.dataset.keep ? `cards ${shown.game} ${form.dataset.keep}` : "draft");
const draftPlace = (form) => form.dataset.keep || `${shown.game} ${place()} ${form.dataset.tap}`;
const inputsOf = (form) => [...form.querySelectorAll("input, select")];
const inputName = (input) => `${input.dataset.path || input.closest("[data-path]")?.dataset.path || input.name} ${input.type === "checkbox" ? input.value : ""}`;

function restoreDraft() {
  const form = draftForm(), draft = form && kept(draftName(form));
  if (!form?.dataset.keep && !(draft && draft.at === draftPlace(form))) sessionStorage.removeItem("draft");
  else if (draft) {
    for (const input of inputsOf(form).filter((each) => inputName(each) in draft.values)) {
      input[input.type === "checkbox" ? "checked" : "value"] = draft.values[inputName(input)];
    }
  }
  countTicks();
}

function countTicks() {
  for (const count of screen.querySelectorAll("[data-count]")) {
    count.textContent = screen.querySelectorAll(`[name=${count.dataset.count}]:checked`).length;
  }
}

screen.addEventListener("input", ({ target }) => {
  const form = draftForm();
  if (!form?.contains(target)) return;
  // The hand is kept even if it was not touched, since a fresh screen may offer a later one first.
  const hand = form.elements.hand ? { [inputName(form.elements.hand)]: form.elements.hand.value } : {};
  const values = { ...kept(draftName(form))?.values, ...hand, [inputName(target)]: target.type === "checkbox" ? target.checked : target.value };
  keep(draftName(form), { at: draftPlace(form), values });
  countTicks();
});

screen.addEventListener("change", async ({ target }) => {
  if (!("upload" in target.dataset) || !target.files.length) return;
  const answer = await ask("api/files", { method: "POST", body: target.files[0] }, 12 * PATIENCE).catch(() => null);
  const reply = answer ? replyIn(answer) : { message: "The file could not be sent. Try again." };
  await draw();
  if (answer?.status === 200 && reply.warnings.length) showDialog(reply.said.join(" "), reply.warnings.join(" "), [["OK", () => {}, "main"]]);
  else if (answer?.status === 200) toast(reply.said.join(" "));
  else showDialog("Not added", reply.words || reply.message, [["OK", () => {}, "main"]]);
});

// The next question has its buttons in the same places, so a finger that bounces would answer that too.
let lastTouch = null, isABounce = false;
const isRepeated = (click) => click.detail > 1 || Boolean(click.detail && isABounce);
document.addEventListener("pointerup", (event) => {
  const isNear = lastTouch && Math.hypot(event.clientX - lastTouch.clientX, event.clientY - lastTouch.clientY) < FINGER;
  isABounce = Boolean(isNear) && event.timeStamp - lastTouch.timeStamp < BOUNCE;
  lastTouch = event.pointerType === "touch" ? event : null;
});

const labelOf = (button) => (button.classList.contains("card") ? button.textContent : `“${(button.querySelector("b") || button).textContent.trim()}”`);

screen.addEventListener("click", (event) => {
  const target = event.target.closest("button, a");
  if (!target) return;
  const { tap, then, go: next, instead, back, copy, sign, slow } = target.dataset, href = target.getAttribute("href");
  if (sign !== undefined) return changeSign(target.nextElementSibling);
  if (isRepeated(event)) return event.preventDefault();
  if (slow !== undefined) toast("One moment. This can take a few seconds…");
  if (app?.takesTap(target)) return event.preventDefault();
  // A name that was typed and not yet added goes along.
  const typed = screen.querySelector("[data-carry]")?.value.trim();
  if (typed && tap) addTypedName(typed);
  else if (tap) send(tapOn(JSON.parse(tap), then, labelOf(target)));
  else if (next) goOn(next, labelOf(target));
  else if (instead !== undefined) go(typed ? `${href}${href.includes("?") ? "&" : "?"}${new URLSearchParams({ p: typed })}` : href);
  else if (back !== undefined && depth > 0) history.back();
  else if (href?.startsWith("?")) (history.pushState(null, "", href), arrive());
  else if (copy) {
    // Plain HTTP has no navigator.clipboard.
    $(copy).select();
    $(copy).setSelectionRange(0, $(copy).value.length);
    toast(document.execCommand("copy") ? "Copied." : "Press and hold the text to copy it.");
  } else return;
  event.preventDefault();
});

// Such a tap answers a question too, so a second one on the same screen must not take its place.
let isGoingOn = false;
async function goOn(address, label) {
  if (isGoingOn && isHeldUp()) return toast(`${label} was not recorded. Wait for the bar at the top to go.`);
  isGoingOn = true;
  await go(address);
  isGoingOn = false;
}

function addTypedName(name) {
  screen.querySelector("[data-carry]").form.requestSubmit();
  toast(`You had also typed ${name}. Check the players, and then start.`);
}

function changeSign(input) {
  input.value = /^[-−–]/.test(input.value) ? input.value.slice(1) : `-${input.value}`;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.focus();
}

screen.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target, { tap, then, go: next } = form.dataset, fields = filledIn(form);
  if (tap && unsent.length) return void (isHeldUp() && toast("Your last tap is not saved yet. Wait for the bar at the top to go."));
  if (tap) return send({ ...tapOn({ ...JSON.parse(tap), ...fields }, then, "What you filled in"), draft: draftName(form) });
  const query = Object.entries(fields).map(([name, value]) => `${name}=${encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value))}`);
  go(next + (next.includes("?") ? "&" : "?") + query.join("&"));
});

// Each place in the history knows how far in it is, so that Back never leaves the page by surprise.
function arrive() {
  $("refusal").close();
  if (!isMending()) giveUpWaiting();
  if (history.state === null) history.replaceState({ depth: depth === null ? 0 : depth + 1 }, "");
  depth = history.state.depth;
  return draw();
}

// A phone that locks drops its stream without a word.
function catchUp() {
  if (document.hidden) return stream?.close(), clearTimeout(silence);
  if (shownAt === null) return;
  listen(true);
  if (isLive()) draw();
}

addEventListener("popstate", arrive);
addEventListener("pageshow", (event) => event.persisted && (($("toast").hidden = true), catchUp()));
addEventListener("online", catchUp);
addEventListener("pagehide", () => stream?.close());
document.addEventListener("visibilitychange", catchUp);
Promise.resolve(app?.lastScreen).then((last) => {
  if (last) show(last, place());
  return arrive();
}).then(sendInOrder);
