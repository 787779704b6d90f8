"""Makes one Python file of the core, the code that adapters share, and one server's adapter."""

import base64
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

import parsers

_HERE = Path(__file__).parent
_ROOTS = {"parsers": Path(parsers.__file__).parent, "playground": _HERE.parent}
# No server asks which format an output is in, or whose fault a mistake is.
_LEFT_OUT = ("parsers/detection/", "parsers/diagnosis/")
_OUR_IMPORT = re.compile(rb"^( *from )(?=(?:parsers|playground)\b)", re.MULTILINE)

# How every plugin begins.
SIGNATURE = '"""Chunkscope\'s parsers, as a plugin.'


def plugin_source(adapter: str, formats: Mapping[str, object]) -> str:
    """`formats` has, for each parser's name, a built-in format's name or a definition.

    The same arguments give the same text. Importing it calls `register` in the package `adapter`.
    """
    files = {"manifest.json": json.dumps({"adapter": adapter, "formats": formats}).encode()}
    for package in ("parsers", f"{__package__}.runtime", adapter):
        files |= _files_of(package)
    for path in list(files):
        for folder in Path(path).parents:
            files.setdefault((folder / "__init__.py").as_posix(), b"")
    digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
    package = f"_chunkscope_{digest[:12]}"
    archive = base64.encodebytes(_zipped(package, files)).decode()
    loader = (_HERE / "loader.py").read_text("utf-8")
    return f'{loader}\n\nARCHIVE = """\n{archive}"""\n\n_start("{package}", ARCHIVE)\n'


def _files_of(package: str) -> dict[str, bytes]:
    top, *rest = package.split(".")
    files = {}
    for file in _ROOTS[top].joinpath(*rest).rglob("*"):
        path = f"{top}/{file.relative_to(_ROOTS[top]).as_posix()}"
        if file.suffix in (".py", ".json") and not path.startswith(_LEFT_OUT):
            text = file.read_bytes().replace(b"\r\n", b"\n")
            # In the plugin, our two packages are inside a third.
            files[path] = _OUR_IMPORT.sub(rb"\1" + b"." * (path.count("/") + 1), text)
    return files


def _zipped(package: str, files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(f"{package}/{path}")  # It has a fixed date.
            entry.create_system = 0
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED)
    return data.getvalue()
