// The coach inside the phone. It has a worker of its own, so that no tap waits for it, and does one job at a time.
const COACH = "the coach", COACH_IDLE = 120e3, REPLAYS_KEPT = 5;
const COACH_FAILED = "The coach could not finish that. Your games are as they were.";
let coach = null, coachJob = null, coachTimer = null;

const refusedByCoach = (message) => new Response(JSON.stringify({ message }), { status: 503 });

// A second Python takes much of a phone's memory, so it is not kept for long.
function stopCoach() {
  coach?.worker.terminate();
  coach?.onStopped();
  coach = coachJob = null;
}

function stopCoachWhenIdle() {
  clearTimeout(coachTimer);
  coachTimer = setTimeout(() => coachJob || stopCoach(), COACH_IDLE);
}

function startCoach() {
  const worker = new Worker(`${workerAddress()}&coach`, { type: "module" });
  let onStopped;
  const stopped = new Promise((resolve) => (onStopped = worker.onerror = () => resolve(null)));
  const started = new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data === "ready")));
  return { worker, onStopped, stopped, isReady: Promise.race([started, stopped]) };
}

// It loads while the player is still tapping cards.
async function wakeCoach() {
  await ready;
  if (await getBundles().then(() => true, () => false)) coach ||= startCoach();
  stopCoachWhenIdle();
}

async function runCoach(url, log, job) {
  const mine = (coach ||= startCoach()), { port1, port2 } = new MessageChannel();
  const replied = new Promise((resolve) => {
    port1.onmessage = ({ data }) => (data && typeof data !== "object" ? job.onProgress((job.progress = data)) : resolve(data));
  });
  const isReady = await mine.isReady;
  if (isReady) mine.worker.postMessage({ url, body: log }, [port2]);
  const reply = isReady ? await Promise.race([replied, mine.stopped]) : null;
  port1.close();
  if (coach === mine && !reply) stopCoach();
  if (coachJob === job) coachJob = null;
  stopCoachWhenIdle();
  return reply ? new Response(reply.text, reply) : refusedByCoach(COACH_FAILED);
}

async function logOf(game) {
  const response = await answer(`log?${new URLSearchParams({ game })}`);
  return response.ok ? { digest: response.headers.get("x-digests"), bytes: new Uint8Array(await response.arrayBuffer()) } : null;
}

// To ask again for the job under way joins it, and any other job takes its place.
async function askCoach(url, log, onProgress, onFetching) {
  const message = log ? await whyNoBundles(COACH, onFetching) : COACH_FAILED;
  if (message) return refusedByCoach(message);
  const name = `${url} ${log.digest}`;
  if (coachJob && coachJob.name !== name) stopCoach();
  if (!coachJob) {
    coachJob = { name };
    coachJob.done = runCoach(url, log.bytes, coachJob);
  }
  coachJob.onProgress = onProgress;
  if (coachJob.progress) onProgress(coachJob.progress);
  return (await coachJob.done).clone();
}

// It answers as the server's `verdicts` does.
async function judgeBids(url, game, onProgress, onFetching) {
  return askCoach(url, await logOf(game), onProgress, onFetching);
}

// It has no reply. The coach remembers what it weighed, and the hand's verdict queues behind it.
async function weighAhead(game) {
  await wakeCoach();
  const mine = coach, log = mine && (await mine.isReady) && (await logOf(game));
  if (log && !coachJob) mine.worker.postMessage({ url: "ahead", body: log.bytes }, [new MessageChannel().port2]);
}

async function keepCoachedReplay(name, page) {
  const state = await caches.open(`${HOME} state`), others = (await state.keys()).filter(({ url }) => url.startsWith(`${HOME}coached`));
  for (const request of others.slice(0, 1 - REPLAYS_KEPT)) await state.delete(request);
  await keep(name, page);
}

// A finished game's replay opens with no remarks, and has a place in which to say that they are coming.
async function coachReplay(page, url) {
  const notice = page.document.getElementById("coaching");
  if (!notice) return;
  const [words, bar, button] = notice.children, waiting = words.textContent;
  const show = (text, share) => (Object.assign(words, { textContent: text }), (bar.value = share || 0));
  const log = await logOf(new URL(url, HOME).searchParams.get("game")), name = `coached?${log?.digest}-${VERSION}`;
  let coached = await kept(name);
  notice.hidden = Boolean(coached);
  if (!coached) {
    coached = await askCoach("replay", log, (share) => show(waiting, share), show);
    if (coached.ok) await keepCoachedReplay(name, coached.clone()).catch(console.error);
  }
  if (frame?.contentWindow !== page) return;
  bar.hidden = true;
  if (!coached.ok) return show((await coached.json()).message);
  await keep(url, coached);
  // Nothing moves under someone who has begun to read.
  if (notice.hidden || (!page.scrollY && !page.location.hash)) return page.location.reload();
  words.hidden = true;
  Object.assign(button, { hidden: false, onclick: () => (page.scrollTo(0, 0), page.location.replace(url), page.location.reload()) });
}
