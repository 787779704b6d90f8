"""The engines that `chunkscope engines install` has put in the cache folder.

Each is a virtual environment in a folder of its own, and counts only once a receipt names it.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from playground.engines.host.config import engines_folder
from playground.model.engine import Inventory
from playground.model.errors import EngineError

# The keys of the engines that this process is installing in the background.
pending: set[str] = set()


class Package(NamedTuple):
    """What there is to install for one engine."""

    key: str
    title: str
    # Its first requirement is the engine's own wheel, and the rest are the libraries it imports.
    pins: Path


class Environment(NamedTuple):
    folder: Path
    inventory: Inventory

    @property
    def python(self) -> Path:
        return python_in(self.folder)


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def find(package: Package) -> Environment:
    """Raises `EngineError`, saying what to run, if there is none."""
    advice = f"Run: chunkscope engines install {package.key}"
    if package.key in pending:
        advice = "It is being installed, which takes a few minutes."
    try:
        receipt = json.loads(_receipt(package).read_text(encoding="utf-8"))
        found = Environment(engines_folder() / receipt["folder"], receipt["catalog"])
        current = receipt["pins"] == _pins_digest(package)
    except (OSError, ValueError, KeyError, TypeError):
        raise EngineError(f"{package.title} is not installed. {advice}") from None
    if not (current and found.python.exists()):
        raise EngineError(f"{package.title}'s environment is out of date. {advice}")
    return found


def maybe_folder(package: Package) -> Path | None:
    """The folder that the receipt names, even if its pins are out of date."""
    try:
        return engines_folder() / str(json.loads(_receipt(package).read_bytes())["folder"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def commit(package: Package, environment: Environment) -> None:
    """Make `environment` the installed one, in one step."""
    receipt = {
        "folder": environment.folder.name,
        "pins": _pins_digest(package),
        "catalog": environment.inventory,
    }
    draft = environment.folder / "receipt.json"
    draft.write_text(json.dumps(receipt), encoding="utf-8")
    draft.replace(_receipt(package))


def _receipt(package: Package) -> Path:
    return engines_folder() / f"{package.key}.json"


def _pins_digest(package: Package) -> str:
    return hashlib.sha256(package.pins.read_bytes()).hexdigest()
