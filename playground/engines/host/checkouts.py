"""The user's own copy of a Python engine: an interpreter, or a folder of its source."""

import os
import shutil
import subprocess
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from playground.engines.host.environments import python_in
from playground.model.errors import InputError

# Where projects keep their package, under the top of a checkout.
_SOURCE_FOLDERS = (".", "python", "src")
_INSTALLED_FOLDERS = ("site-packages", "dist-packages")
_FIND = "import importlib.util as u, sys; print(u.find_spec(sys.argv[1]).origin)"
_ASKING_SECONDS = 20


class Checkout(NamedTuple):
    """A folder of source, as it is now."""

    # The folder that holds the package.
    root: Path
    commit: str | None
    is_edited: bool
    # Changes with any of its Python files.
    revision: str

    @property
    def folder(self) -> str:
        """Its name alone, since traces are shared."""
        return (self.root.parent if self.root.name in _SOURCE_FOLDERS else self.root).name

    @property
    def label(self) -> str:
        state = ", ".join(filter(None, [self.commit, "edited" * self.is_edited]))
        return f"{self.folder} ({state or 'no commit'})"


_last_seen: dict[Path, tuple[float, Checkout]] = {}


def maybe_root(place: Path, package: str) -> Path | None:
    """The folder that holds `package`, if `place` is a checkout of it or the package itself."""
    roots = [*(place / name for name in _SOURCE_FOLDERS), *[place.parent] * (place.name == package)]
    return next((root for root in roots if (root / package / "__init__.py").is_file()), None)


def interpreter_at(place: Path, package: str) -> Path:
    found = shutil.which(python_in(place) if place.is_dir() else place)
    if not found:
        raise InputError(
            f"{str(place)!r} is not a Python interpreter, a virtual environment or a checkout of "
            f"{package}."
        )
    return Path(found)


def maybe_root_on_path(package: str) -> Path | None:
    """A checkout on `PYTHONPATH`, which a worker would import in place of the installed one."""
    entries = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    roots = (Path(entry).absolute() for entry in entries)
    return next((root for root in roots if (root / package / "__init__.py").is_file()), None)


@cache
def maybe_root_in(python: Path, package: str) -> Path | None:
    """The folder from which an interpreter imports `package`."""
    origin = Path(_output(python, "-P", "-c", _FIND, package))
    return origin.parents[1] if origin.name == "__init__.py" else None


def is_installed_there(root: Path) -> bool:
    return root.name in _INSTALLED_FOLDERS


def look_at(root: Path, package: str, *, max_age: float = 0) -> Checkout:
    """Reading the times of thousands of files takes longer than a short run, hence `max_age`."""
    when, seen = _last_seen.get(root, (0.0, None))
    if seen is None or time.monotonic() - when >= max_age:
        git = ("git", "--no-optional-locks", "-C", root)
        # The second name fails for a plain folder that merely lies inside some repository.
        commit = _output(*git, "rev-parse", "HEAD", f"HEAD:./{package}")[:7] or None
        revision = str(hash(tuple(file_states(root / package))))
        if not (seen and (seen.commit, seen.revision) == (commit, revision)):
            is_edited = bool(commit and _output(*git, "status", "--porcelain", f"{package}/*.py"))
            seen = Checkout(root, commit, is_edited, revision)
        _last_seen[root] = time.monotonic(), seen
    return seen


def file_states(folder: Path, *, deep: bool = True) -> list[tuple[str, int, int]]:
    states = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                with suppress(OSError):  # An editor's lock file is a link to nothing.
                    states.append((entry.path, entry.stat().st_mtime_ns, entry.stat().st_size))
            elif deep and entry.name != "__pycache__" and entry.is_dir(follow_symlinks=False):
                states += file_states(Path(entry.path))
    return states


def _output(*command: str | Path) -> str:
    """Empty if the command is missing or fails."""
    try:
        return subprocess.check_output(
            command,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            text=True,
            timeout=_ASKING_SECONDS,
        ).strip()
    except (OSError, subprocess.SubprocessError):
        return ""
