// Stands in for Pyodide and the app's Python, where a test is about the shell alone. Its one game is a list of taps.
const files = new Map(), LOG = "/home/spades/taps";
const FS = {
  mkdirTree() {},
  writeFile: (path, bytes) => files.set(path, { bytes, time: Date.now() }),
  readFile: (path) => files.get(path).bytes,
  readdir: () => (files.has(LOG) ? ["taps"] : []),
  stat: (path) => ({ size: files.get(path).bytes.length, mtime: new Date(files.get(path).time) }),
  isDir: () => false,
  unlink: (path) => files.delete(path),
  utime: (path, time) => (files.get(path).time = time),
};
const taps = () => (files.has(LOG) ? JSON.parse(new TextDecoder().decode(FS.readFile(LOG))) : []);
const isInPlay = () => taps().at(-1) === "bid";
const reply = (text, headers = {}) => JSON.stringify({ status: 200, text, headers });

function answer(app, url, body) {
  if (globalThis.failsAt?.test(url)) throw new Error("Python raised");
  if (url === "api/moves") {
    FS.writeFile(LOG, new TextEncoder().encode(JSON.stringify([...taps(), JSON.parse(new TextDecoder().decode(body)).do])));
  }
  for (const end = Date.now() + 1500; url === "api/files" && Date.now() < end; );
  if (url.startsWith("api/")) return reply(JSON.stringify({ said: ["Done."], warnings: [] }));
  if (url.startsWith("replay")) {
    return reply(`<a class="back" href="./">Back</a><button onclick="history.pushState(null, '', '#5'); this.append(' made')">Jump</button>
      <a href="#row">To the row</a><p id="row"></p>`, { "content-type": "text/html" });
  }
  if (url.startsWith("screen/start")) return reply("<h1>The first screen</h1>");
  return reply(`<div data-live><p>Taps: ${taps().length}.</p><p>Touch points: ${navigator.maxTouchPoints}.</p>
    <button data-tap='{"do": "bid"}'>Bid</button><button data-tap='{"do": "end"}'>End</button>
    <a href="replay?game=g">Replay</a> <a href="licences.html">Licences</a><input type="file" data-upload></div>`, { "x-game": "g" });
}

// As Pyodide does, it never settles if its WebAssembly won't start.
export const loadPyodide = () => new Promise((resolve) => {
  const app = { close() {}, save_cache() {}, drop_cache() {}, is_in_mid_game: isInPlay, has_unfinished_game: isInPlay };
  WebAssembly.instantiateStreaming(fetch("pyodide.asm.wasm"), {}).then(() => resolve({ FS, runPython: () => app, globals: { get: () => answer } }), console.warn);
});
