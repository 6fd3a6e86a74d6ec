// Python, with a home folder in memory. Each file that a request changes is in IndexedDB before the reply leaves.
// A second worker runs the coach. It has no home, and never touches the storage.
const HOME = "/home/spades";
// The format of what is stored: by path, a file's bytes and its time. Every later version must open it.
const STORAGE_FORMAT = 1, STORE = "files";
const FULL = "This phone has no room left, so that was not recorded. Your games are as they were. Free some space, and try again.";
const FAILED = "Something went wrong, so that was not recorded. Your games are as they were.";
const LOST = "This phone's storage is not answering, so that was not recorded. Your games are as they were. Close Spades, and open it again.";
const STORAGE_PATIENCE = 15e3;
const ofThisVersion = (name) => new URL(name + location.search, location).href;
const download = (name) => fetch(ofThisVersion(name));

let python, app;
// What the browser's storage holds, by path.
const stored = new Map();
const loadedBundles = new Set();

class StorageLost extends Error {}

const done = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

// Safari drops a connection while the app is in the background, so each use has its own.
async function openDatabase() {
  const opening = indexedDB.open(`spades-log ${new URL(".", location).pathname}`, STORAGE_FORMAT);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
  // A storage that is lost may never answer.
  const tooLate = new Promise((_, reject) => setTimeout(reject, STORAGE_PATIENCE, new Error("IndexedDB did not open")));
  return Promise.race([done(opening), tooLate]);
}

async function transaction(mode, use) {
  let database;
  try {
    database = await openDatabase();
    const work = database.transaction(STORE, mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => Object.assign(work, { oncomplete: resolve, onabort: () => reject(work.error) }));
    return (await Promise.all([use(work.objectStore(STORE)), ended]))[0];
  } catch (error) {
    throw error?.name === "QuotaExceededError" ? error : new StorageLost(error);
  } finally {
    database?.close();
  }
}

function write(path, bytes) {
  python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  python.FS.writeFile(path, bytes);
}

// The build joins many files under one name, with a list of their paths and sizes.
const downloadCode = (name) => Promise.all([download(`${name}.json`).then((sizes) => sizes.json()), download(`${name}.bin`).then((bytes) => bytes.arrayBuffer())]);

function unpack([sizes, bytes]) {
  let offset = 0;
  for (const [path, size] of sizes) write(path, new Uint8Array(bytes, (offset += size) - size, size));
}

// The shell has seen to it that these are in the cache.
async function loadBundles(names) {
  for (const name of names.filter((each) => !loadedBundles.has(each))) {
    unpack(await downloadCode(name));
    python.runPython("import importlib; importlib.invalidate_caches()");
    loadedBundles.add(name);
  }
}

function* filesIn(folder) {
  for (const name of python.FS.readdir(folder).filter((each) => !/^\.\.?$|\.lock$/.test(each))) {
    const path = `${folder}/${name}`, { mode, size, mtime } = python.FS.stat(path);
    if (python.FS.isDir(mode)) yield* filesIn(path);
    else yield { path, size, time: mtime.getTime() };
  }
}

// From what is stored, and nothing else.
function openHome() {
  app?.close();
  python.FS.mkdirTree(HOME);
  for (const { path } of [...filesIn(HOME)]) python.FS.unlink(path);
  for (const { path, bytes, time } of stored.values()) {
    write(path, bytes);
    python.FS.utime(path, time, time);
  }
  app = python.runPython(`App(${JSON.stringify(new URLSearchParams(location.search).get("version") ?? "")})`);
}

// All of the changes, or none.
async function commit() {
  const present = [...filesIn(HOME)], paths = new Set(present.map((file) => file.path));
  const isChanged = ({ path, size, time }) => stored.get(path)?.time !== time || stored.get(path).bytes.length !== size;
  const changed = present.filter(isChanged).map(({ path, time }) => ({ path, time, bytes: python.FS.readFile(path) }));
  const gone = [...stored.keys()].filter((path) => !paths.has(path));
  if (!changed.length && !gone.length) return;
  await transaction("readwrite", (store) => {
    for (const file of changed) store.put(file);
    for (const path of gone) store.delete(path);
  });
  for (const file of changed) stored.set(file.path, file);
  for (const path of gone) stored.delete(path);
}

async function loadPython() {
  // On an iPad, as on an iPhone, Pyodide must leave out what crashes iOS 18. It knows one by this, which a worker lacks.
  Object.defineProperty(navigator, "maxTouchPoints", { value: Number(new URLSearchParams(location.search).get("touch")) });
  const { loadPyodide } = await import(ofThisVersion("pyodide.mjs"));
  // If its WebAssembly won't start, or memory runs out, Pyodide only logs that, and never settles.
  return new Promise((resolve, reject) => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (...given) => {
      const instance = instantiate(...given);
      instance.catch(reject);
      return instance;
    };
    addEventListener("unhandledrejection", (event) => reject(event.reason));
    loadPyodide({ env: { SPADES_LOG_HOME: HOME, PYDANTIC_DISABLE_PLUGINS: "__all__" } }).then(resolve, reject);
  });
}

async function start() {
  const [code, files, loaded] = await Promise.all([
    downloadCode("python"),
    transaction("readonly", (store) => done(store.getAll())),
    loadPython(),
  ]);
  python = loaded;
  postMessage("loaded");
  unpack(code);
  for (const file of files) stored.set(file.path, file);
  python.runPython(`
import gc, sys
sys.path.insert(0, "/app")
gc.disable()
from spades_log.web.app.routes import App, keep_compiled_templates
keep_compiled_templates("/app/compiled")
gc.freeze()
gc.enable()
def answer(app, url, body, on_progress):
    return app.answer(url, body.to_bytes(), on_progress)
`);
  openHome();
}

const refusal = (status, message) => ({ status, text: JSON.stringify({ message }) });

async function answer({ url, body, bundles }, port) {
  try {
    await loadBundles(bundles);
    const reply = JSON.parse(python.globals.get("answer")(app, url, body, (share) => port.postMessage(share)));
    Object.assign(reply, { isInMidGame: app.is_in_mid_game(), hasUnfinishedGame: app.has_unfinished_game() });
    // A screen changes nothing that matters, and must show even when the storage is full.
    if (url.startsWith("api/")) await commit().catch(commitWithoutCache);
    return reply;
  } catch (error) {
    console.error(error);
    openHome();
    if (error instanceof StorageLost) return { ...refusal(500, LOST), isStorageLost: true };
    return error?.name === "QuotaExceededError" ? refusal(507, FULL) : refusal(500, FAILED);
  }
}

// The cache only saves time, so it gives way to the games when there is no room.
async function commitWithoutCache(error) {
  if (error?.name !== "QuotaExceededError" || !app.drop_cache()) throw error;
  await commit();
}

// It waits until the reply has left.
async function storeCache() {
  if (app?.save_cache()) await commit().catch(() => app.drop_cache());
}

async function startCoach() {
  const [code, loaded] = await Promise.all([downloadCode("python"), loadPython()]);
  python = loaded;
  unpack(code);
  await loadBundles(["numpy", "coach"]);
  python.runPython(`
import sys
sys.path.insert(0, "/app")
from spades_log.web.app import coach_routes, routes
routes.keep_compiled_templates("/app/compiled")
def answer(url, log, on_progress):
    return coach_routes.answer(url, log.to_bytes(), on_progress)
`);
}

const answerAsCoach = ({ url, body }, port) => JSON.parse(python.globals.get("answer")(url, body, (news) => port.postMessage(news)));

// One request at a time, in the order that they came. The reply is empty if Python itself has died.
const isTheCoach = new URLSearchParams(location.search).has("coach");
let queue = isTheCoach ? startCoach() : start();
queue.then(() => postMessage("ready"), (error) => {
  console.error(error);
  postMessage(error instanceof StorageLost ? "storage lost" : "failed");
});
onmessage = ({ data, ports: [port] }) => {
  queue = queue.then(() => (isTheCoach ? answerAsCoach : answer)(data, port)).catch(console.error);
  queue = queue.then((reply) => port.postMessage(reply)).then(storeCache).catch(console.error);
};
