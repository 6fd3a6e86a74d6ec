// Part of the build. Bytecode must come from the Python that will run it, so this runs that one, in Node.
import { createRequire } from "node:module";

const [work] = process.argv.slice(2);
const { loadPyodide } = createRequire(`${work}/`)("pyodide");
const python = await loadPyodide();
for (const folder of ["app", "out"]) {
  python.FS.mkdir(`/${folder}`);
  python.FS.mount(python.FS.filesystems.NODEFS, { root: `${work}/${folder}` }, `/${folder}`);
}
python.runPython(`
import py_compile, sys, zipfile
from pathlib import Path

def compiled(source, name, optimize=0):
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    return Path(py_compile.compile(source, "/tmp/compiled.pyc", name, True, optimize, invalidation_mode=unchecked)).read_bytes()

sources = next(path for path in sys.path if path.endswith(".zip"))
with zipfile.ZipFile(sources) as library, zipfile.ZipFile("/out/python_stdlib.zip", "w") as out:
    unused = ("unittest/", "doctest", "pydoc", "pdb", "bdb", "xml", "wsgiref/", "_pyrepl/", "mailbox", "imaplib", "_pydecimal")
    for name in (name for name in library.namelist() if not name.startswith(unused)):
        data = library.read(name)
        if name.endswith(".py"):
            Path("/tmp/source.py").write_bytes(data)
            # Without its docstrings, it is a smaller download.
            name, data = name + "c", compiled("/tmp/source.py", name, optimize=2)
        out.writestr(zipfile.ZipInfo(name), data)

for source in list(Path("/app").rglob("*.py")):
    optimize = 0 if source.is_relative_to("/app/spades_log") else 2
    source.with_suffix(".pyc").write_bytes(compiled(source, str(source), optimize))
    source.unlink()

sys.path.insert(0, "/app")
Path("/app/compiled").mkdir()
# A page that needs a library which the app lacks stops the build here.
import spades_log.views.html.replay_page
import spades_log.vision.reader
import spades_log.web.app.coach_routes
from spades_log.web.app import routes
routes.keep_compiled_templates("/app/compiled")
for environment in (routes.screens.environment(), routes.templates()):
    for name in environment.list_templates(extensions=["html", "css"]):
        environment.get_template(name)
`);
