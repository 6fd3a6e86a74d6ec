// A replay and the licences are pages of their own. They open in a frame over the app, so that Python goes on running.
let frame = null, addressBehind = null, onFrameClosed = () => {};

function showFrame(src) {
  frame = Object.assign(document.createElement("iframe"), { id: "page", title: "Page", src });
  frame.onload = ({ target: { contentWindow: page } }) => {
    frame.title = page.document.title;
    // The page adds nothing to the history, so one step back always closes it.
    page.history.pushState = page.history.replaceState;
    page.addEventListener("click", (event) => {
      const link = event.target.closest("a");
      if (!link) return;
      event.preventDefault();
      event.stopPropagation();
      if (link.getAttribute("href").startsWith("#")) page.location.replace(link.href);
      else if (link.getAttribute("href").startsWith("drill?")) openDrill(link.getAttribute("href"));
      else history.back();
    }, { capture: true });
    page.focus();
    coachReplay(page, src).catch(console.error);
  };
  addressBehind = location.href;
  document.getElementById("toast").hidden = true;
  document.body.append(frame);
}

// The frame is there while the place in the history names a page.
function matchFrameToHistory() {
  frame?.remove();
  frame = null;
  if (history.state?.page) showFrame(history.state.page);
  document.getElementById("screen").inert = Boolean(frame);
}

function openPage(page) {
  if (frame) return;
  history.pushState({ ...history.state, page }, "");
  matchFrameToHistory();
}

// A page is put where the service worker finds it. With an address of its own, it may run its own script.
async function keepAndOpen(url, page) {
  if (!(await orTell(page, "Not opened"))) return;
  const state = await caches.open(`${HOME} state`);
  for (const request of await state.keys()) if (request.url.startsWith(`${HOME}replay`)) await state.delete(request);
  await keep(url, page).then(() => openPage(url), () => tell("Not opened", "This phone has no room for that page."));
}

const openReplay = async (url) => keepAndOpen(url, await answer(url));

// It is kept under a replay's name, which every version's service worker serves.
let isDealingADrill = false;
async function openDrill(url) {
  if (isDealingADrill) return;
  isDealingADrill = true;
  if (frame) await new Promise((resolve) => ((onFrameClosed = resolve), history.back()));
  const words = "Finding ten questions", show = (text, share) => sayProgress(text, share, 1), address = location.href;
  show(words, 0);
  const page = await askCoach(url, { bytes: new Uint8Array(), digest: "" }, (share) => show(words, share), show);
  say("");
  isDealingADrill = false;
  // Whoever has gone on to something else meanwhile is not interrupted.
  if (location.href === address) await keepAndOpen(`replay?drill=${newId()}`, page);
}

addEventListener("popstate", (event) => {
  if (!frame && !history.state?.page) return;
  // The screen behind is as it was left.
  if (location.href === addressBehind) event.stopImmediatePropagation();
  matchFrameToHistory();
  onFrameClosed();
});
matchFrameToHistory();
