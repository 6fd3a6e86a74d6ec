// Forms: what they send, and keeping what was typed.
const fieldsOf = (form) => [...form.querySelectorAll("[name]:not([name='']), [data-path]")];

// A field's name, or its `data-path`, is its place in the command.
function filledIn(form) {
  const fields = {};
  for (const field of fieldsOf(form)) {
    const path = field.dataset.path ? JSON.parse(field.dataset.path) : [field.name];
    const key = path.pop();
    const holder = path.reduce((outer, step) => (Object.hasOwn(outer, step) ? outer[step] : (outer[step] = Object.create(null))), fields);
    const value = "number" in field.dataset ? field.value.trim().replace(/^[−–]/, "-") : field.value;
    if (field.getAttribute("role") === "switch") holder[key] = field.checked;
    else if (field.type === "checkbox") (holder[key] ||= []).push(...(field.checked ? [value] : []));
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
const inputName = (input) => `${input.id || input.dataset.path || input.closest("[data-path]")?.dataset.path || input.name} ${input.type === "checkbox" ? input.value : ""}`;

// Cards outlast the closing of the app too, for as long as their hand might.
const CARDS_KEPT = 7 * 24 * 3600e3;
const storeOf = (name) => (name.startsWith("cards ") ? localStorage : sessionStorage);
const draftNamed = (name) => JSON.parse(storeOf(name).getItem(name) ?? sessionStorage.getItem(name));
const forgetDraft = (name) => [localStorage, sessionStorage].forEach((store) => store.removeItem(name));
for (const name of Object.keys(localStorage).filter((each) => each.startsWith("cards "))) {
  if (Date.now() - draftNamed(name).time > CARDS_KEPT) forgetDraft(name);
}

function restoreDraft() {
  const form = draftForm(), draft = form && draftNamed(draftName(form));
  if (!form?.dataset.keep && !(draft && draft.at === draftPlace(form))) sessionStorage.removeItem("draft");
  else if (draft) {
    for (const input of inputsOf(form).filter((each) => inputName(each) in draft.values)) {
      input[input.type === "checkbox" ? "checked" : "value"] = draft.values[inputName(input)];
    }
  }
  countTicks();
  const waitingFor = screen.querySelector("[data-focus]");
  waitingFor?.focus();
  waitingFor?.setSelectionRange(waitingFor.value.length, waitingFor.value.length);
}

// A switch stands for the values that it puts in other fields.
function flip(toggle) {
  const values = JSON.parse(toggle.checked ? toggle.dataset.on : toggle.dataset.off);
  for (const field of toggle.form.querySelectorAll("[data-path]")) {
    const value = values[JSON.parse(field.dataset.path).pop()];
    if (value === undefined) continue;
    for (const input of field.type === "fieldset" ? inputsOf(field) : [field]) {
      if (input.type === "checkbox") input.checked = value.includes(input.value);
      else input.value = value ?? "";
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
}

function countTicks() {
  for (const count of screen.querySelectorAll("[data-count]")) {
    count.textContent = screen.querySelectorAll(`[name=${count.dataset.count}]:checked`).length;
  }
}

screen.addEventListener("input", ({ target }) => {
  const form = draftForm();
  if (!form?.contains(target)) return;
  if (target.dataset.on) flip(target);
  // The hand is kept even if it was not touched, since a fresh screen may offer a later one first.
  const hand = form.elements.hand ? { [inputName(form.elements.hand)]: form.elements.hand.value } : {};
  const values = { ...draftNamed(draftName(form))?.values, ...hand, [inputName(target)]: target.type === "checkbox" ? target.checked : target.value };
  storeOf(draftName(form)).setItem(draftName(form), JSON.stringify({ at: draftPlace(form), values, time: Date.now() }));
  if (form.dataset.partOf) changeScreenBehind(withFields(form.dataset.partOf, filledIn(form)));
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
  if (form.dataset.partOf) return handBack(withFields(next, fields), withFields(form.dataset.partOf, fields));
  go(withFields(next, fields));
});

function withFields(address, fields) {
  const query = Object.entries(fields).map(([name, value]) => `${name}=${encodeURIComponent(typeof value === "string" ? value : JSON.stringify(value))}`);
  return address + (address.includes("?") ? "&" : "?") + query.join("&");
}

// A form that is part of the screen behind it stays up while something in it is wrong.
async function handBack(toCheck, behind) {
  document.body.classList.add("saving");
  await go(toCheck);
  if (!screen.querySelector("[data-problem]")) await go(changeScreenBehind(behind) ? "back" : behind);
  document.body.classList.remove("saving");
}
