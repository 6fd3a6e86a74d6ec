// What the app adds to the phones' page. build.py joins this folder's files as shell.js, in a scope of their own.
// They hold no rule. `showDialog`, `draw`, `go` and `READING` are the page's.
const HOME = new URL(".", location).href, VERSION = document.querySelector("meta[name=version]").content;
