"""The site's files, by their paths."""

import gzip
import hashlib
import json
from pathlib import Path
from string import Template

import parsers
import playground
from playground.model.assets import ASSETS, styles
from playground.site import downloads
from playground.site.downloads import Files, Tell
from playground.site.landing import first_answer, site_catalog

# Each build's files are in a folder named after them, so no cache can mix two builds.
FOLDER_PREFIX = "chunkscope-"

_HERE = Path(__file__).parent
_SERVERS_ONLY = ("cli/", "ui/", "proxy/", "_assets/")
_NOT_IMPORTED_BY_THE_PAGE = ("js/site/worker", "js/share/standalone.js")


def site_files(tell: Tell) -> Files:
    pyodide = downloads.npm_files(downloads.PYODIDE, tell)
    plotly = downloads.npm_files(downloads.PLOTLY, tell)
    libraries = downloads.wheel_files(tell) | _own_packages()
    tell("Packing the site")
    library = downloads.unzipped(pyodide["python_stdlib.zip"]) | libraries
    # Many hosts compress no binary file, and some unpack one that is named `.gz` on the way.
    python = {
        "python/interpreter.bin": _compressed(pyodide["pyodide.asm.wasm"]),
        "python/library.bin": _compressed(_packed(_under("library", library))),
    }
    scripts = _under("js", _files_in(ASSETS / "js"))
    service_worker = scripts.pop("js/site/service-worker.js")
    files = {
        **python,
        **scripts,
        **{name: (ASSETS / name).read_bytes() for name in ("icon.svg", "definition.schema.json")},
        "page.css": styles().encode(),
        "plotly.js": plotly["plotly-basic.min.js"],
        # Some hosts do not know that `.mjs` is JavaScript.
        "python/pyodide.js": pyodide["pyodide.mjs"],
        "python/pyodide.asm.js": pyodide["pyodide.asm.mjs"],
        "python/pyodide-lock.json": _without_packages(pyodide["pyodide-lock.json"]),
    }
    folder = FOLDER_PREFIX + hashlib.sha256(_packed(files)).hexdigest()[:12]
    files = _under(folder, files)
    modules = [path for path in scripts if not path.startswith(_NOT_IMPORTED_BY_THE_PAGE)]
    sizes = {path: len(data) for path, data in python.items()}
    listing = f"const BUILD = {json.dumps({'name': folder, 'files': sorted(files)})};\n"
    return {
        **files,
        "service-worker.js": service_worker.replace(b"const BUILD = null;\n", listing.encode()),
        "README.md": (_HERE / "space.md").read_bytes(),
        "index.html": _index(folder, modules, sizes).encode(),
    }


def _index(folder: str, modules: list[str], sizes: dict[str, int]) -> str:
    site = {"catalog": site_catalog(), "first": first_answer(), "sizes": sizes}
    # Without these, each module would be found only once the one that imports it had come.
    links = (f'<link rel="modulepreload" href="{folder}/{path}">' for path in modules)
    return Template((_HERE / "index.html").read_text("utf-8")).substitute(
        folder=folder,
        preloads="\n".join(links),
        site=json.dumps(site, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _without_packages(lock: bytes) -> bytes:
    """Pyodide would fetch those that it lists from its own host."""
    return json.dumps(json.loads(lock) | {"packages": {}}).encode()


def _own_packages() -> Files:
    ours = _files_in(Path(playground.__file__).parent, without=_SERVERS_ONLY)
    ours |= _under("_assets", _files_in(ASSETS, without=("js/",)))
    return _under("playground", ours) | _under("parsers", _files_in(Path(parsers.__file__).parent))


def _files_in(folder: Path, without: tuple[str, ...] = ()) -> Files:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not name.startswith(without) and not _is_stray(name)
    }


def _is_stray(name: str) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in name.split("/"))


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def _packed(files: Files) -> bytes:
    """A line of JSON with each file's size, and then their bytes, as `worker-files.js` reads it."""
    sizes = json.dumps([[name, len(data)] for name, data in files.items()])
    return b"".join([sizes.encode(), b"\n", *files.values()])


def _compressed(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=6, mtime=0)
