// Listening for what the other phones have done.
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
  // Some changes on the computer bring no news, such as two names being merged.
  stream.addEventListener("ping", () => (screen.querySelector("[data-refresh]") ? news(true) : heard()));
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

// A phone that locks drops its stream without a word.
function catchUp() {
  if (document.hidden) return stream?.close(), clearTimeout(silence);
  if (shownAt === null) return;
  listen(true);
  if (isLive()) draw();
}
