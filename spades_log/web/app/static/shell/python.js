// Asking Python, in its worker, what the page would ask a computer.
const MAX_FILE = 32 << 20, A_MOMENT = 600, RELOADED_FOR = "reloaded-for";
// A move or a hint of the coach's is made here, so that a verdict in its own worker is not disturbed.
const COACH_BUNDLES = ["numpy", "coach"];
const SLOW_WORK = { "api/files": "Adding the games", save: "Making the file", replay: "Making the replay" };
let worker;

// Pyodide tells an iPad from a Mac by its touch points, which a worker is not told.
const workerAddress = () => `worker.js?version=${VERSION}&touch=${navigator.maxTouchPoints}`;

// It gives "ready", "failed" or "storage lost".
function startPython(onProgress) {
  worker = new Worker(workerAddress(), { type: "module" });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => {
      onProgress();
      if (data !== "loaded") resolve(data);
    };
    worker.onerror = () => resolve("failed");
  });
}

// Safari can lose its storage while the phone sleeps, and finds it only for a new page. That one sends the tap again.
async function reloadOnceFor(url) {
  if (sessionStorage.getItem(RELOADED_FOR) !== null) return sessionStorage.removeItem(RELOADED_FOR);
  sessionStorage.setItem(RELOADED_FOR, url);
  await endTrialOpening();
  await reopen();
}

// A tap outlasts that reload, but a file does not.
function tellOfLostFile() {
  if (sessionStorage.getItem(RELOADED_FOR) === "api/files") tell("Not added", "Spades had to start again. Please add that file once more.");
}

// `bundles` are those that the request needs, and `onProgress` is told the share of it that is done.
async function askWorker(url, body, { bundles = [], onProgress } = {}) {
  const bytes = new Uint8Array(await new Blob([body]).arrayBuffer()), { port1, port2 } = new MessageChannel();
  const work = SLOW_WORK[url.split("?")[0]], timer = work && setTimeout(sayWaiting, A_MOMENT, work);
  worker.postMessage({ url, body: bytes, bundles }, [port2, bytes.buffer]);
  const reply = await new Promise((resolve) => {
    port1.onmessage = ({ data }) => (typeof data === "number" ? onProgress(data) : resolve(data));
  });
  port1.close();
  clearTimeout(timer);
  if (work) say("");
  return reply;
}

async function answer(url, body = "", options = {}) {
  if (body.size > MAX_FILE) return new Response(JSON.stringify({ message: `That file is over the limit of ${MAX_FILE >> 20} MB.` }), { status: 413 });
  await ready;
  const isAChange = url.startsWith("api/");
  let reply = await askWorker(url, body, options);
  if (reply?.status === NEEDS_THE_COACH) {
    const message = await whyNoBundles(COACH, (words, share) => sayProgress(words, share, 1));
    say("");
    if (message) return new Response(JSON.stringify({ message }), { status: NEEDS_THE_COACH });
    reply = await askWorker(url, body, { bundles: COACH_BUNDLES });
  }
  if (reply?.isStorageLost) await reloadOnceFor(url);
  if (!reply || reply.status === 500) await afterAFault();
  if (!reply) await stop("Spades has stopped. All that it showed is saved.");
  // The first screen leads to every other game, and sends them all as a file.
  if (reply.status === 500 && url.startsWith("screen/table?")) {
    go("./#start").then(() => tell("Not opened", "Spades could not show that game. It is still saved."));
  }
  if (reply.status < 500) {
    if (isAChange) sessionStorage.removeItem(RELOADED_FOR);
    if (isAChange && fallback) await trustThisVersion().catch(console.error);
    isHeldBack = reply.isInMidGame && !hasHadAFault;
    stayAwake(reply.hasUnfinishedGame);
    await chooseVersion();
  }
  if (["api/games", "api/files"].includes(url)) navigator.storage?.persist().then((isLasting) => mark("may-be-cleared", !isLasting));
  return new Response(reply.text, reply);
}

async function orTell(response, title) {
  if (!response.ok) tell(title, (await response.json()).message);
  return response.ok;
}
