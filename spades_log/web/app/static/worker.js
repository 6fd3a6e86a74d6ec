// Python, with a home folder in memory. Each file that a request changes is in IndexedDB before the reply leaves.
const HOME = "/home/spades";
// The format of what is stored: by path, a file's bytes and its time. Every later version must open it.
const STORAGE_FORMAT = 1, STORE = "files";
const FULL = "This phone has no room left, so that was not recorded. Your games are as they were. Free some space, and try again.";
const FAILED = "Something went wrong, so that was not recorded. Your games are as they were.";
const ofThisVersion = (name) => new URL(name + location.search, location).href;
const download = (name) => fetch(ofThisVersion(name));

let python, app;
// What the browser's storage holds, by path.
const stored = new Map();

const done = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

// Safari drops a connection while the app is in the background, so each use has its own.
async function transaction(mode, use) {
  const opening = indexedDB.open(`spades-log ${new URL(".", location).pathname}`, STORAGE_FORMAT);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
  const database = await done(opening);
  try {
    const work = database.transaction(STORE, mode, { durability: "strict" });
    const ended = new Promise((resolve, reject) => Object.assign(work, { oncomplete: resolve, onabort: () => reject(work.error) }));
    return (await Promise.all([use(work.objectStore(STORE)), ended]))[0];
  } finally {
    database.close();
  }
}

function write(path, bytes) {
  python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  python.FS.writeFile(path, bytes);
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
  app = python.runPython("App()");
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

async function start() {
  const waiting = [
    download("python.json").then((response) => response.json()),
    download("python.bin").then((response) => response.arrayBuffer()),
    transaction("readonly", (store) => done(store.getAll())),
  ];
  const { loadPyodide } = await import(ofThisVersion("pyodide.mjs"));
  python = await loadPyodide({ env: { SPADES_LOG_HOME: HOME, PYDANTIC_DISABLE_PLUGINS: "__all__" } });
  const [sizes, bundle, files] = await Promise.all(waiting);
  let offset = 0;
  for (const [path, size] of sizes) write(path, new Uint8Array(bundle, (offset += size) - size, size));
  for (const file of files) stored.set(file.path, file);
  python.runPython(`
import gc, sys
sys.path.insert(0, "/app")
gc.disable()
from spades_log.web.app.routes import App, keep_compiled_templates
keep_compiled_templates("/app/compiled")
gc.freeze()
gc.enable()
def answer(app, url, body):
    return app.answer(url, body.to_bytes())
`);
  openHome();
}

async function answer({ url, body }) {
  try {
    const reply = { ...JSON.parse(python.globals.get("answer")(app, url, body)), isInMidGame: app.is_in_mid_game() };
    // A screen changes nothing that matters, and must show even when the storage is full.
    if (url.startsWith("api/")) await commit();
    return reply;
  } catch (error) {
    console.error(error);
    openHome();
    const isFull = error?.name === "QuotaExceededError";
    return { status: isFull ? 507 : 500, text: JSON.stringify({ message: isFull ? FULL : FAILED }), isInMidGame: true };
  }
}

// One request at a time, in the order that they came. The reply is empty if Python itself has died.
let queue = start();
queue.then(() => postMessage("ready"), (error) => (console.error(error), postMessage("failed")));
onmessage = ({ data, ports: [port] }) => (queue = queue.then(() => answer(data)).catch(console.error).then((reply) => port.postMessage(reply)));
