"""Builds an engine's parser-only environment."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from playground.engines.host import environments
from playground.engines.host.config import engines_folder
from playground.engines.host.environments import Environment, Package, python_in
from playground.engines.host.process import Launch, Worker
from playground.model.engine import Inventory
from playground.model.errors import EngineError

# How the engine's worker is started with a given interpreter.
Launcher = Callable[[Path], Launch]

# Only an engine's Python files are used, so its Linux wheel serves on any platform.
_ANY_MACHINE = (
    *("--platform", "manylinux_2_28_x86_64", "--platform", "manylinux_2_34_x86_64"),
    *("--python-version", "3.11"),
)
_PIP_FLAGS = ("--no-deps", "--only-binary", ":all:", "--disable-pip-version-check", "--no-input")
_GPU_CODE = {".so", ".cubin", ".a"}


def install(package: Package, launcher: Launcher, *, force: bool = False) -> Iterator[str]:
    """Install an engine unless it is there already, with a sentence for each stage.

    A failure, or closing the generator, leaves things as they were.
    """
    home = engines_folder()
    try:
        home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(home / f"{package.key}.lock")
        if _is_held(lock):
            yield "Waiting for another install of this engine to end"
        with lock:
            try:
                if force or not _is_installed(package):
                    yield from _replace(package, launcher)
                environment = environments.find(package)
            finally:
                _sweep(package)
    except OSError as error:
        raise EngineError(f"Cannot install into {home}: {error.strerror}.") from error
    version, megabytes = environment.inventory["version"], size_of(environment) // 1_000_000
    yield f"{package.title} {version} is installed in {environment.folder} ({megabytes} MB)."


def size_of(environment: Environment) -> int:
    return sum(path.lstat().st_size for path in environment.folder.rglob("*"))


def _is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True


def _is_installed(package: Package) -> bool:
    try:
        environments.find(package)
    except EngineError:
        return False
    return True


def _sweep(package: Package) -> None:
    """Remove what was replaced, and what this install or a killed one left unfinished."""
    for folder in engines_folder().glob(f"{package.key}-*"):
        if folder != environments.maybe_folder(package):
            shutil.rmtree(folder, ignore_errors=True)


def _replace(package: Package, launcher: Launcher) -> Iterator[str]:
    # A virtual environment cannot be moved, so it is built in place and then given a receipt.
    folder = Path(tempfile.mkdtemp(prefix=f"{package.key}-", dir=engines_folder()))
    lines = package.pins.read_text(encoding="utf-8").splitlines()
    wheel, *libraries = (line for line in lines if line and not line.startswith("#"))
    python = python_in(folder)
    yield f"[1/4] Creating an environment in {folder}"
    _run("Creating the environment", sys.executable, "-m", "venv", folder)
    yield f"[2/4] Downloading {wheel} and unpacking its Python files"
    _unpack_engine(wheel, python, folder)
    yield f"[3/4] Installing the {len(libraries)} libraries that its parsers import"
    pip = (python, "-m", "pip", "install", "--no-compile", *_PIP_FLAGS)
    _run("Installing the libraries", *pip, *libraries)
    yield f"[4/4] Checking that {package.title}'s parsers load"
    environments.commit(package, Environment(folder, _inventory(launcher(python))))


def _inventory(launch: Launch) -> Inventory:
    worker = Worker(launch)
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
