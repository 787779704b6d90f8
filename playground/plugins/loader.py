"""Chunkscope's parsers, as a plugin. Written by `chunkscope plugin`; write it again to change it.

ARCHIVE, at the end, is a zip file of their source. It is imported from memory, as one package whose
name no other plugin has, so nothing is written to disk or added to `sys.path`.
"""

import base64
import importlib
import importlib.abc
import importlib.util
import io
import json
import sys
import zipfile
from importlib.machinery import ModuleSpec
from types import SimpleNamespace


class _Importer(importlib.abc.SourceLoader):
    """`zipimport` reads only files, and a Python file cannot also be a zip file."""

    def __init__(self, package: str, archive: str) -> None:
        self.package = package
        self.archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(archive)))
        self.files = set(self.archive.namelist())

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        is_ours = name.partition(".")[0] == self.package and self.get_filename(name) in self.files
        return importlib.util.spec_from_loader(name, self) if is_ours else None

    def get_filename(self, name: str) -> str:
        path = name.replace(".", "/")
        return f"{path}.py" if f"{path}.py" in self.files else f"{path}/__init__.py"

    def get_data(self, path: str) -> bytes:
        source = self.archive.read(path)
        if sys.version_info < (3, 11):  # noqa: UP036 - its `re` has no possessive quantifiers
            return source.replace(b"\nimport re\n", b"\nimport regex as re\n")
        return source

    def get_resource_reader(self, name: str) -> SimpleNamespace:
        folder = name.replace(".", "/") + "/"
        return SimpleNamespace(files=lambda: zipfile.Path(self.archive, folder))


def register() -> None:
    """For an entry point, which must name a function. Importing this file has done the work."""


def _start(package: str, archive: str) -> None:
    """A server may load the file several times in one process."""
    if sys.version_info < (3, 10):  # noqa: UP036 - the server's Python is not ours
        raise RuntimeError("Chunkscope's plugin needs Python 3.10 or later.")
    if package not in sys.modules:
        sys.meta_path.insert(0, _Importer(package, archive))
    loader = importlib.import_module(package).__loader__
    manifest = json.loads(loader.get_data(f"{package}/manifest.json"))  # type: ignore[union-attr]
    catalog = importlib.import_module(f"{package}.playground.plugins.runtime.catalog")
    adapter = importlib.import_module(f"{package}.{manifest['adapter']}")
    adapter.register(catalog.entries(manifest["formats"]))
