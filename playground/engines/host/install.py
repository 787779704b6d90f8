"""Builds an engine's parser-only environment."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from playground.engines.host import environments
from playground.engines.host.config import engines_folder
from playground.engines.host.environments import Environment, pins_file, python_in
from playground.engines.host.process import Launch, Worker
from playground.engines.host.worker.driver import Catalog
from playground.engines.specs import TITLES
from playground.model.errors import EngineError

Progress = Callable[[str], None]

# Only an engine's Python files are used, so its Linux wheel serves on any platform.
_ANY_MACHINE = (
    *("--platform", "manylinux_2_28_x86_64", "--platform", "manylinux_2_34_x86_64"),
    *("--python-version", "3.11"),
)
_PIP_FLAGS = ("--no-deps", "--only-binary", ":all:", "--disable-pip-version-check", "--no-input")
_GPU_CODE = {".so", ".cubin", ".a"}


def install(engine: str, progress: Progress, *, force: bool = False) -> Environment:
    """Install an engine, unless it is there already. A failure leaves things as they were."""
    home = engines_folder()
    try:
        home.mkdir(parents=True, exist_ok=True)
        with _lock(home / f"{engine}.lock", progress):
            try:
                return (None if force else _existing(engine)) or _replace(engine, progress)
            finally:
                _sweep(engine)
    except OSError as error:
        raise EngineError(f"Cannot install into {home}: {error.strerror}.") from error


def size_of(environment: Environment) -> int:
    return sum(path.lstat().st_size for path in environment.folder.rglob("*"))


def _lock(path: Path, progress: Progress) -> FileLock:
    lock = FileLock(path)
    try:
        with lock.acquire(blocking=False):
            pass
    except Timeout:
        progress("Waiting for another install of this engine to end")
    return lock


def _existing(engine: str) -> Environment | None:
    try:
        return environments.find(engine)
    except EngineError:
        return None


def _replace(engine: str, progress: Progress) -> Environment:
    # A virtual environment cannot be moved, so it is built in place and then given a receipt.
    folder = Path(tempfile.mkdtemp(prefix=f"{engine}-", dir=engines_folder()))
    environment = Environment(folder, _build(engine, folder, progress))
    environments.commit(engine, environment)
    return environment


def _sweep(engine: str) -> None:
    """Remove what was replaced, and what this install or a killed one left unfinished."""
    for folder in engines_folder().glob(f"{engine}-*"):
        if folder != environments.maybe_folder(engine):
            shutil.rmtree(folder, ignore_errors=True)


def _build(engine: str, folder: Path, progress: Progress) -> Catalog:
    lines = pins_file(engine).read_text(encoding="utf-8").splitlines()
    wheel, *libraries = (line for line in lines if line and not line.startswith("#"))
    python = python_in(folder)
    progress(f"[1/4] Creating an environment in {folder}")
    _run("Creating the environment", sys.executable, "-m", "venv", folder)
    progress(f"[2/4] Downloading {wheel} and unpacking its Python files")
    _unpack_engine(wheel, python, folder)
    progress(f"[3/4] Installing the {len(libraries)} libraries that its parsers import")
    pip = (python, "-m", "pip", "install", "--no-compile", *_PIP_FLAGS)
    _run("Installing the libraries", *pip, *libraries)
    progress(f"[4/4] Checking that {TITLES[engine]}'s parsers load")
    worker = Worker(Launch(engine, python))
    try:
        return worker.wait_until_ready()
    finally:
        worker.kill()


def _unpack_engine(requirement: str, python: Path, folder: Path) -> None:
    where = "import sysconfig; print(sysconfig.get_path('purelib'))"
    packages = _run("Finding the environment's packages", python, "-c", where).strip()
    with tempfile.TemporaryDirectory(dir=folder) as downloads:
        pip = (python, "-m", "pip", "download", "--dest", downloads, *_PIP_FLAGS, *_ANY_MACHINE)
        _run(f"Downloading {requirement}", *pip, requirement)
        with zipfile.ZipFile(next(Path(downloads).glob("*.whl"))) as wheel:
            wanted = [
                name for name in wheel.namelist() if _GPU_CODE.isdisjoint(Path(name).suffixes)
            ]
            wheel.extractall(packages, wanted)


def _run(task: str, *command: str | Path) -> str:
    # With the user's packages in sight, pip would take them as installed.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, env=variables, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()
        raise EngineError(f"{task} failed: {said[-1] if said else f'status {done.returncode}'}")
    return done.stdout
