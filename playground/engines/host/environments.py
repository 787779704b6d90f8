"""What `chunkscope engines install` has put in the cache folder.

Each engine or release is in a folder of its own, and counts only once a receipt names it.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from playground.engines.host.config import engines_folder
from playground.model.engine import Inventory
from playground.model.errors import EngineError, UndrivableError

# The keys of the engines that this process is installing in the background.
pending: set[str] = set()


class Package(NamedTuple):
    """What there is to install under one key."""

    key: str
    title: str
    # For a virtual environment. Its first requirement is the engine's own wheel, and the rest are
    # the libraries that it imports.
    pins: Path | None = None


class Environment(NamedTuple):
    folder: Path
    inventory: Inventory

    @property
    def python(self) -> Path:
        return python_in(self.folder)


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def find(package: Package, *, exact: bool = False) -> Environment:
    """Raises `EngineError`, saying what to run, if there is none.

    Unless `exact`, an environment of the right release will do with an earlier set of libraries.
    """
    advice = f"Run: chunkscope engines install {package.key}"
    if package.key in pending:
        advice = "It is being installed, which takes a few minutes."
    try:
        receipt = json.loads(_receipt(package).read_text(encoding="utf-8"))
        if "problem" in receipt:
            raise UndrivableError(receipt["problem"])
        found = Environment(engines_folder() / receipt["folder"], receipt["catalog"])
        current = receipt["pins"] == _pins_digest(package)
        if package.pins and not (current or exact):
            wheel = f"{package.key}=={found.inventory['version']}"
            current = wheel in package.pins.read_text(encoding="utf-8").splitlines()
    except (OSError, ValueError, KeyError, TypeError):
        raise EngineError(f"{package.title} is not installed. {advice}") from None
    if not (current and (found.python if package.pins else found.folder).exists()):
        raise EngineError(f"{package.title}'s environment is out of date. {advice}")
    return found


def is_installed(package: Package, *, exact: bool = False) -> bool:
    try:
        find(package, exact=exact)
    except EngineError:
        return False
    return True


def versions_with_receipts(name: str) -> list[str]:
    """Of an engine's releases, including those that could not be driven."""
    return [path.stem.partition("@")[2] for path in engines_folder().glob(f"{name}@*.json")]


def maybe_folder(package: Package) -> Path | None:
    """The folder that the receipt names, even if its pins are out of date."""
    try:
        return engines_folder() / str(json.loads(_receipt(package).read_bytes())["folder"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def commit(package: Package, environment: Environment) -> None:
    """Make `environment` the installed one, in one step."""
    folder, inventory = environment
    receipt = {"folder": folder.name, "pins": _pins_digest(package), "catalog": inventory}
    _write(package, receipt, folder)


def commit_problem(package: Package, problem: str, folder: Path) -> None:
    """Remember why a release cannot be driven. Installing it tries again."""
    _write(package, {"problem": problem}, folder)


def forget(package: Package) -> bool:
    """Whether there was a receipt."""
    was_there = _receipt(package).exists()
    _receipt(package).unlink(missing_ok=True)
    return was_there


def _write(package: Package, receipt: object, folder: Path) -> None:
    draft = folder / "receipt.json"
    draft.write_text(json.dumps(receipt), encoding="utf-8")
    draft.replace(_receipt(package))


def _receipt(package: Package) -> Path:
    return engines_folder() / f"{package.key}.json"


def _pins_digest(package: Package) -> str:
    return hashlib.sha256(package.pins.read_bytes()).hexdigest() if package.pins else ""
