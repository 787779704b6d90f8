"""Writes a server's plugin, and says how to start the server with it."""

import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from parsers import format_names
from parsers.inspection import Format
from playground.model.adapter import PLUGIN_PREFIX, Adapter
from playground.model.errors import InputError
from playground.plugins.packing import SIGNATURE, plugin_source

FILE_NAME = "chunkscope_plugin.py"


class Written(NamedTuple):
    # The Python file, which is also what `--plugin` takes.
    path: Path
    # As a shell reads them.
    flags: str
    environment: dict[str, str]
    notes: list[str]


def write_plugin(adapter: Adapter, out: str, format: Format | None = None) -> Written:
    """Every built-in format is in it. `format` chooses the flags, and may be a user's own."""
    try:
        path = _file_for(out, adapter)
        _check_is_replaceable(path)
        source = plugin_source(adapter.package, formats_with(format))
        _write({path: source, **adapter.files_beside(path)})
    except OSError as error:
        raise InputError(f"{out!r} cannot be written: {error.strerror}.") from error
    name = PLUGIN_PREFIX + (format.name if format else "FORMAT")
    notes = [] if format else ["Replace FORMAT with a name from 'chunkscope formats'."]
    flags = shlex.join(adapter.flags(path, name, format))
    return Written(path, flags, adapter.environment(path), notes + adapter.caveats(format))


def formats_with(format: Format | None) -> dict[str, object]:
    """By the name of its parsers, each built-in format's name, and a user's own definition."""
    formats: dict[str, object] = {PLUGIN_PREFIX + name: name for name in format_names()}
    if format:
        formats.setdefault(PLUGIN_PREFIX + format.name, format.definition)
    return formats


def _file_for(out: str, adapter: Adapter) -> Path:
    if not out.strip():
        raise InputError("--out is empty. Name a .py file or a folder.")
    path = Path(out).expanduser().absolute()
    if path.is_dir() or not (path.suffix or os.path.lexists(path)):
        return path / FILE_NAME
    if path.suffix != ".py":
        raise InputError(f"{out!r} is neither a folder nor a .py file, so no server would load it.")
    if path.stem in (*sys.stdlib_module_names, "parsers", *adapter.taken_names):
        raise InputError(
            f"A server imports the file as the module {path.stem}, which would hide another of "
            f"that name. Use a name such as {FILE_NAME}."
        )
    return path


def _check_is_replaceable(path: Path) -> None:
    if not path.exists():
        return
    with path.open("rb") as file:
        start = file.read(len(SIGNATURE))
    if start not in (b"", SIGNATURE.encode()):
        raise InputError(
            f"{str(path)!r} exists and is not a plugin that Chunkscope wrote. "
            "Remove it, or choose another name."
        )


def _write(files: Mapping[Path, str]) -> None:
    """A server that starts meanwhile reads the old file or the new one, and never half of one."""
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_bytes(text.encode())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
