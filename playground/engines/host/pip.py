"""Asks pip about an engine's wheels, so that the user's own index, proxy and login apply."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

from playground.model.errors import EngineError

FLAGS = ("--only-binary", ":all:", "--disable-pip-version-check", "--no-input")
# Only an engine's Python files are used, so its Linux wheel serves on any platform.
_SYSTEMS = ("manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 60)))
_ANY_MACHINE = (
    *(f"--platform={system}_x86_64" for system in _SYSTEMS),
    *("--python-version=3.12", "--ignore-requires-python"),
)
# A wheel has hundreds of megabytes, of which a few are wanted once.
_ONE_WHEEL = ("--no-deps", "--no-cache-dir", *FLAGS, *_ANY_MACHINE)


def versions(package: str) -> list[str]:
    """Those on the index that have a wheel."""
    task = f"Listing the releases of {package}"
    said = _pip(task, "index", "versions", package, "--json", *FLAGS, *_ANY_MACHINE)
    return list(json.loads(said)["versions"])


def wheel_url(requirement: str, scratch: Path) -> str:
    dry = ("--dry-run", "--ignore-installed", "--quiet", "--report=-", f"--target={scratch}")
    lazily = "--use-feature=fast-deps"  # Or else pip may fetch a whole wheel for its metadata.
    said = _pip(f"Downloading {requirement}", "install", *dry, lazily, *_ONE_WHEEL, requirement)
    return str(json.loads(said)["install"][0]["download_info"]["url"])


def download(requirement: str, folder: Path) -> Path:
    _pip(f"Downloading {requirement}", "download", f"--dest={folder}", *_ONE_WHEEL, requirement)
    return next(folder.glob("*.whl"))


def settings() -> dict[str, str]:
    """By the option's name. pip lists its environment variables too, and those win."""
    pairs = (line.split("=", 1) for line in _pip("Asking pip", "config", "list").splitlines())
    ordered = sorted(pairs, key=lambda pair: pair[0].startswith(":env:"))
    return {key.partition(".")[2]: ast.literal_eval(value) for key, value in ordered}


def run(task: str, *command: str | Path) -> str:
    # With the user's packages in sight, pip would take them as installed.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, env=variables, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()
        raise EngineError(f"{task} failed: {said[-1] if said else f'status {done.returncode}'}")
    return done.stdout


def _pip(task: str, *arguments: str) -> str:
    return run(task, sys.executable, "-m", "pip", *arguments)
