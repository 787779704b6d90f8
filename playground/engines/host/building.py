"""Fills a folder with a Python engine: the environment that its releases share, or one release."""

import sys
from collections.abc import Iterator
from pathlib import Path

from playground.engines.host import pip, wheels
from playground.engines.host.environments import python_in


def build_environment(pins: Path, folder: Path) -> Iterator[str]:
    lines = pins.read_text(encoding="utf-8").splitlines()
    wheel, *libraries = (line for line in lines if line and not line.startswith("#"))
    python = python_in(folder)
    yield f"[1/4] Creating an environment in {folder}"
    pip.run("Creating the environment", sys.executable, "-m", "venv", folder)
    yield f"[2/4] Downloading the Python files of {wheel}"
    where = "import sysconfig; print(sysconfig.get_path('purelib'))"
    packages = pip.run("Finding the environment's packages", python, "-c", where).strip()
    yield from wheels.unpack(wheel, Path(packages))
    yield f"[3/4] Installing the {len(libraries)} libraries that its parsers import"
    command = (python, "-m", "pip", "install", "--no-compile", "--no-deps", *pip.FLAGS)
    pip.run("Installing the libraries", *command, *libraries)
    yield "[4/4] Checking that a plain call passes through it"


def build_release(requirement: str, folder: Path) -> Iterator[str]:
    yield f"[1/2] Downloading the Python files of {requirement}"
    yield from wheels.unpack(requirement, folder)
    yield "[2/2] Checking that a plain call passes through it"
