// A replay and the licences are pages of their own. They open in a frame over the app, so that Python goes on running.
let frame = null, addressBehind = null;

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

// The replay is put where the service worker finds it. With an address of its own, it may run its own script.
async function openReplay(url) {
  const page = await answer(url);
  if (!(await orTell(page, "Not opened"))) return;
  const state = await caches.open(`${HOME} state`);
  for (const request of await state.keys()) if (request.url.startsWith(`${HOME}replay`)) await state.delete(request);
  await keep(url, page).then(() => openPage(url), () => tell("Not opened", "This phone has no room for that page."));
}

addEventListener("popstate", (event) => {
  if (!frame && !history.state?.page) return;
  // The screen behind is as it was left.
  if (location.href === addressBehind) event.stopImmediatePropagation();
  matchFrameToHistory();
});
matchFrameToHistory();
