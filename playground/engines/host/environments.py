"""The engines that `chunkscope engines install` has put in the cache folder.

Each is a virtual environment in a folder of its own, and counts only once a receipt names it.
"""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from playground.engines.host.config import engines_folder
from playground.engines.host.worker.driver import Catalog
from playground.engines.specs import TITLES
from playground.model.errors import EngineError

INSTALLABLE = ("vllm", "sglang")

# The engines that this process is installing in the background.
pending: set[str] = set()


@dataclass(frozen=True)
class Environment:
    folder: Path
    catalog: Catalog

    @property
    def python(self) -> Path:
        return python_in(self.folder)


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def pins_file(engine: str) -> Path:
    return Path(__file__).with_name("pins") / f"{engine}.txt"


def find(engine: str) -> Environment:
    """Raises `EngineError`, saying what to run, if there is none."""
    advice = f"Run: chunkscope engines install {engine}"
    if engine in pending:
        advice = "It is being installed, which takes a few minutes."
    try:
        receipt = json.loads(_receipt(engine).read_text(encoding="utf-8"))
        found = Environment(engines_folder() / receipt["folder"], receipt["catalog"])
        current = receipt["pins"] == _pins_digest(engine)
    except (OSError, ValueError, KeyError, TypeError):
        raise EngineError(f"{TITLES[engine]} is not installed. {advice}") from None
    if not (current and found.python.exists()):
        raise EngineError(f"{TITLES[engine]}'s environment is out of date. {advice}")
    return found


def maybe_folder(engine: str) -> Path | None:
    """The folder that the receipt names, even if its pins are out of date."""
    try:
        return engines_folder() / str(json.loads(_receipt(engine).read_bytes())["folder"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def commit(engine: str, environment: Environment) -> None:
    """Make `environment` the installed one, in one step."""
    receipt = {
        "folder": environment.folder.name,
        "pins": _pins_digest(engine),
        "catalog": environment.catalog,
    }
    draft = environment.folder / "receipt.json"
    draft.write_text(json.dumps(receipt), encoding="utf-8")
    draft.replace(_receipt(engine))


def _receipt(engine: str) -> Path:
    return engines_folder() / f"{engine}.json"


def _pins_digest(engine: str) -> str:
    return hashlib.sha256(pins_file(engine).read_bytes()).hexdigest()
