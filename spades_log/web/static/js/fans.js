// Cards that are being checked before they are saved. This phone keeps them, out of its address and its history, and
// sends them with any new edits whenever it asks for one of their screens. Python makes the edits.
const isAboutFans = (address) => /^#?(played|photo|fan|seen)\?/.test(address);

function fansName(address) {
  const query = new URLSearchParams(address.split("?")[1]);
  return `cards ${gameInAddress()} fans ${query.get("hand")} ${query.get("own") ?? "played"}`;
}

const fansAt = (address) => draftNamed(fansName(address)) || { draft: "{}", edits: [] };
const keepFans = (address, fans) => localStorage.setItem(fansName(address), JSON.stringify({ ...fans, time: Date.now() }));

function noteEdit(address, edit) {
  const { draft, edits } = fansAt(address);
  keepFans(address, { draft, edits: [...edits, edit] });
}

// It gives how many edits go with the request.
function addFans(params, address) {
  if (!isAboutFans(address)) return 0;
  const { draft, edits } = fansAt(address);
  params.set("draft", draft);
  params.set("edits", JSON.stringify(edits));
  return edits.length;
}

// The screen has the draft with those edits made.
function takeFansFromScreen(address, editsMade) {
  const draft = screen.querySelector("[data-draft]")?.dataset.draft;
  if (editsMade && draft) keepFans(address, { draft, edits: fansAt(address).edits.slice(editsMade) });
}

function showLinksToFans() {
  for (const link of screen.querySelectorAll("[data-if-begun]")) link.hidden = !draftNamed(fansName(link.hash));
}

// An edit names a place on the screen, so it waits for the screen to be up to date. Only cards at a row's end need not.
async function editFans(edit, next) {
  if (edit.do !== "add" && fansAt(place()).edits.length) return void (isHeldUp() && toast("Wait for the bar at the top to go."));
  noteEdit(place(), edit);
  await (next ? go(next) : draw());
}
