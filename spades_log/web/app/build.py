"""`make app` writes the static site. It needs Node, and fetches pinned packages by name with npm and pip."""

import base64
import gzip
import hashlib
import json
import shutil
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from spades_log.web import screens

Files = dict[str, bytes]

_HERE = Path(__file__).parent
_PACKAGE = _HERE.parent.parent
# 314.0.8 lacks the check for iPhones.
_PYODIDE = "314.0.7"
# Each of these two files has WebAssembly that crashes iOS 18 (WebKit bug 293113), and must leave it out there.
_NEED_THE_CHECK = ("pyodide.mjs", "pyodide.asm.mjs")
_CHECK_FOR_IPHONES = (b"/iPad|iPhone|iPod/.test(navigator.userAgent)", b"navigator.maxTouchPoints>1")
_SHELL = (
    "names",
    "bar",
    "tabs",
    "download",
    "bundles",
    "versions",
    "python",
    "awake",
    "pages",
    "files",
    "camera",
    "coach",
    "start",
)
# The last two serve only the build: Pyodide needs ws in Node, and its package has no licence texts.
_FROM_NPM = (f"pyodide@{_PYODIDE}", "ws@8.23.4", "spdx-license-list@6.12.0")
# MarkupSafe has no wheel for a browser. The Python files of its Linux wheel work alone.
_FOR_PIP = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux2014_x86_64")
# pip would hold NumPy's least version of Python against the one that builds, and not the one that is named above.
_AS_PINNED = ("--no-deps", "--only-binary=:all:", "--ignore-requires-python")
# What the app fetches after it has started: each bundle's name, and its folder among the app's Python.
_BUNDLES = {"numpy": "numpy", "vision": "spades_log/vision", "coach": "spades_log/analysis/coach"}
# The screens import these before any bundle has come.
_NEEDED_AT_THE_START = (
    *(f"spades_log/vision/{name}.pyc" for name in ("__init__", "seen")),
    *(f"spades_log/analysis/coach/{name}.pyc" for name in ("__init__", "knowledge", "results")),
)
_UNUSED_IN_NUMPY = ("**/tests", "**/_examples", "f2py", "testing", "_pyinstaller", "_core/include", "*/lib")
_LEFT_OUT = shutil.ignore_patterns("__pycache__", "cli", "api", "server", "static", "reports", "*.mjs")
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".wasm": "application/wasm",
}
# Not every host compresses what it sends, so a file this large is stored compressed.
_WORTH_COMPRESSING = 100_000
_FELT, _WHITE = b"\x1c\x5c\x40", b"\xff\xff\xff"


def build(site: Path) -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("Building the app needs Node.js and npm. Install them, and try again.")
    with TemporaryDirectory(prefix="spades-log-") as folder:
        files, bundles = _python_files(Path(folder))
    write_site(site, files | page_files(), bundles)


def size_at_the_start(site: Path) -> int:
    """Count the bytes that a phone waits for when it first opens the app."""
    return sum(file["size"] for file in json.loads((site / "files.json").read_bytes())["files"])


def page_files() -> Files:
    """Give all of the site but its Python."""
    static = {path.name: path.read_bytes() for path in sorted((_HERE / "static").iterdir()) if path.is_file()}
    shell = b"\n".join((_HERE / "static" / "shell" / f"{name}.js").read_bytes() for name in _SHELL)
    return static | {
        "shell.js": b'(() => {\n"use strict";\n' + shell + b"})();\n",
        "app.js": screens.script().encode(),
        "app.css": screens.stylesheet().encode() + static["app.css"],
        "icon-192.png": _icon(192),
        "icon-512.png": _icon(512),
    }


def require_check_for_iphones(pyodide: Path) -> None:
    """Stop the build if the Pyodide in this folder would not start on iOS 18."""
    for name in _NEED_THE_CHECK:
        script = (pyodide / name).read_bytes()
        if not all(part in script for part in _CHECK_FOR_IPHONES):
            sys.exit(f"The app was not built: {name} has no check for iPhones and iPads. Pin a Pyodide that has it.")


def write_site(site: Path, files: Files, bundles: Mapping[str, Files] | None = None) -> str:
    """Write the files, with the page and the list by which a phone fetches them whole. It gives their version.

    The app starts without the `bundles`, and fetches them afterwards.
    """
    bundles = bundles or {}
    every_file = [file for group in (files, *bundles.values()) for file in group.items()]
    version = hashlib.sha256(b"".join(data for _, data in sorted(every_file))).hexdigest()[:12]
    page = screens.render("page", app=True, version=version).encode()
    if (site / "files.json").exists():
        shutil.rmtree(site)
    site.mkdir(parents=True, exist_ok=True)
    listing = {
        "version": version,
        "files": _write_files(site, files | {"index.html": page}),
        "bundles": {name: _write_files(site, group) for name, group in bundles.items()},
    }
    (site / "files.json").write_text(json.dumps(listing, indent=1))
    return version


def _write_files(site: Path, files: Files) -> list[dict[str, object]]:
    """Write some files, and give each one's entry in the list."""
    listed: list[dict[str, object]] = []
    for name, data in files.items():
        source, stored = name, data
        if len(data) > _WORTH_COMPRESSING:
            source, stored = f"{name}.gzip", gzip.compress(data, 6, mtime=0)
        (site / source).write_bytes(stored)
        digest = base64.b64encode(hashlib.sha256(data).digest()).decode()
        kind = _TYPES.get(Path(name).suffix, "application/octet-stream")
        listed.append({"name": name, "source": source, "size": len(stored), "type": kind, "sha256": digest})
    return listed


def _python_files(work: Path) -> tuple[Files, dict[str, Files]]:
    """Give the runtime, our code with its libraries, and their licences; and then the bundles that come later."""
    app, modules = work / "app", work / "node_modules"
    (work / "out").mkdir()
    _run("npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", work, *_FROM_NPM)
    require_check_for_iphones(modules / "pyodide")
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--quiet", "--no-compile")
    _run(*pip, *_AS_PINNED, *_FOR_PIP, "--target", app, "-r", _HERE / "requirements.txt")
    licences = screens.render("licences", licences=list(_licences(app, modules)))
    numpy_licences = screens.render("licences", licences=list(_numpy_licences(app)))
    _remove_unused(app)
    shutil.copytree(_PACKAGE, app / _PACKAGE.name, ignore=_LEFT_OUT)
    _run("node", _HERE / "compile.mjs", work)
    code = {path.relative_to(app).as_posix(): path.read_bytes() for path in sorted(app.rglob("*")) if path.is_file()}
    bundles = {}
    for name, folder in _BUNDLES.items():
        paths = [path for path in code if path.startswith(f"{folder}/") and path not in _NEEDED_AT_THE_START]
        bundles[name] = _packed(name, {path: code.pop(path) for path in paths})
    bundles["numpy"]["numpy-licences.html"] = numpy_licences.encode()
    runtime = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
    files = {name: (modules / "pyodide" / name).read_bytes() for name in runtime} | {
        "python_stdlib.zip": (work / "out" / "python_stdlib.zip").read_bytes(),
        "licences.html": licences.encode(),
    }
    return files | _packed("python", code), bundles


def _remove_unused(app: Path) -> None:
    in_numpy = [folder for pattern in _UNUSED_IN_NUMPY for folder in (app / "numpy").glob(pattern)]
    for folder in (*app.glob("*.dist-info"), app / "bin", app / "pydantic" / "v1", *in_numpy):
        # One may lie inside another that has gone.
        shutil.rmtree(folder, ignore_errors=True)
    for pattern in ("markupsafe/*.so", "numpy/_core/*_tests.*.so", "**/*.pyi", "**/*.pxd", "**/*.c"):
        for file in list(app.glob(pattern)):
            file.unlink()


def _packed(name: str, code: Files) -> Files:
    """Join many files as one, with a list of their paths and sizes. `worker.js` unpacks them."""
    sizes = [[f"/app/{path}", len(data)] for path, data in code.items()]
    return {f"{name}.bin": b"".join(code.values()), f"{name}.json": json.dumps(sizes).encode()}


def _run(program: str, *arguments: object) -> None:
    if subprocess.run([shutil.which(program) or program, *map(str, arguments)]).returncode:
        sys.exit(f"The app was not built: {Path(program).name} failed, as it says above.")


def _licences(app: Path, modules: Path) -> Iterator[tuple[str, str]]:
    def standard(name: str) -> str:
        return str(
            json.loads((modules / "spdx-license-list" / "licenses" / f"{name}.json").read_bytes())["licenseText"]
        )

    yield "spades-log", (_PACKAGE.parent / "LICENSE").read_text("utf-8")
    source = f"Its source, and that of the libraries built into it, is at github.com/pyodide/pyodide, tag {_PYODIDE}."
    yield f"Pyodide {_PYODIDE}", f"{source}\n\n{standard('MPL-2.0')}"
    yield "Python, whose library is here as bytecode", standard("Python-2.0.1")
    yield (
        "Emscripten and musl, which are built into Pyodide",
        standard("MIT").replace("<year> <copyright holders>", "their authors"),
    )
    for licence in sorted(app.glob("*.dist-info/licenses/*")):
        if not licence.parent.parent.name.startswith("numpy-"):
            yield licence.parent.parent.stem.replace("-", " "), licence.read_text("utf-8")


def _numpy_licences(app: Path) -> Iterator[tuple[str, str]]:
    """Yield NumPy's own licence, and those of the libraries that are built into it."""
    [folder] = app.glob("numpy-*.dist-info/licenses")
    for licence in sorted(path for path in folder.rglob("*") if path.is_file()):
        title = "NumPy" if licence.parent == folder else f"NumPy's {licence.parent.name}"
        yield title, licence.read_text("utf-8")


def _icon(size: int) -> bytes:
    """Draw a white spade on green felt, as a PNG, which an iPhone insists on."""

    def is_in_the_spade(x: float, y: float) -> bool:
        is_in_a_lobe = (abs(x) - 0.115) ** 2 + (y - 0.05) ** 2 < 0.125**2
        is_in_the_point = y < 0.05 and abs(x) < min(0.87 * (y + 0.275), 0.21)
        return is_in_a_lobe or is_in_the_point or (0 < y < 0.27 and abs(x) < 0.012 + 1.2 * y**2)

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    steps = [(step + 0.5) / size - 0.5 for step in range(size)]
    rows = b"".join(b"\0" + b"".join(_WHITE if is_in_the_spade(x, y) else _FELT for x in steps) for y in steps)
    header = struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
    print(f"The app is in {sys.argv[1]}")
