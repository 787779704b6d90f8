"""The trace files under `--out`."""

import os
import secrets
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from playground.model.errors import InputError


class Folder:
    def __init__(self, name: str) -> None:
        self._path = Path(name).expanduser()
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._path).close()
        except FileExistsError:
            raise InputError(f"--out must be a folder, and {name!r} is a file.") from None
        except OSError as error:
            raise InputError(f"{name!r} cannot be written to: {error.strerror}.") from error
        # No other run has these names, even one that started in the same second.
        self._run = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"

    def file_for(self, number: int) -> Path:
        return self._path / f"{self._run}-{number:05}.json"


def write(file: Path, text: str) -> tuple[str | None, str | None]:
    """The file's name, or else why there is none. It appears whole, and only its owner reads it."""
    partial = file.with_name(f".{file.stem}.part")
    try:
        with open(partial, "x", encoding="utf-8", opener=_privately) as out:
            out.write(f"{text}\n")
        partial.rename(file)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        return None, error.strerror
    return str(file), None


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
