"""Installs and removes anything under the cache folder, safely for other processes."""

import shutil
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

from playground.engines.host import environments
from playground.engines.host.config import engines_folder
from playground.engines.host.environments import Environment, Package
from playground.model.engine import Inventory
from playground.model.errors import EngineError, UndrivableError

# Fills an empty folder, with a sentence for each stage, and says what the engine in it has.
Builder = Callable[[Path], Generator[str, None, Inventory]]


def install(package: Package, build: Builder, *, force: bool = False) -> Iterator[str]:
    """Install a package unless it is there already, with a sentence for each stage.

    A failure, or closing the generator, leaves things as they were.
    """
    with _in_the_cache():
        release = yield from _lock(package)
        try:
            if force or not environments.is_installed(package, exact=True):
                yield from _replace(package, build)
            environment = environments.find(package)
        finally:
            _sweep(package)
            release()
    version, megabytes = environment.inventory["version"], size_of(environment) // 1_000_000
    name = package.title if version in package.title else f"{package.title} {version}"
    yield f"{name} is installed in {environment.folder} ({megabytes} MB)."


def remove(package: Package) -> Generator[str, None, bool]:
    """Gives whether it was there."""
    with _in_the_cache():
        release = yield from _lock(package)
        try:
            was_there = environments.forget(package)
            _sweep(package)
        finally:
            release()
    return was_there


def size_of(environment: Environment) -> int:
    return sum(path.lstat().st_size for path in environment.folder.rglob("*"))


@contextmanager
def _in_the_cache() -> Iterator[None]:
    home = engines_folder()
    try:
        home.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise EngineError(f"Cannot install into {home}: {error.strerror or error}.") from error


def _lock(package: Package) -> Generator[str, None, Callable[[], None]]:
    """Gives the function that releases it. A server resumes a generator on any of its threads."""
    from filelock import FileLock, Timeout

    lock = FileLock(engines_folder() / f"{package.key}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield "Waiting for another install of this engine to end"
        lock.acquire()
    return lock.release


def _sweep(package: Package) -> None:
    """Remove what was replaced, and what this install or a killed one left unfinished."""
    for folder in engines_folder().glob(f"{package.key}-*"):
        if folder != environments.maybe_folder(package):
            shutil.rmtree(folder, ignore_errors=True)


def _replace(package: Package, build: Builder) -> Iterator[str]:
    # An environment cannot be moved, so it is built in place and then given a receipt.
    folder = Path(tempfile.mkdtemp(prefix=f"{package.key}-", dir=engines_folder()))
    try:
        inventory = yield from build(folder)
    except UndrivableError as error:
        if not environments.is_installed(package):
            environments.commit_problem(package, str(error), folder)
        raise
    environments.commit(package, Environment(folder, inventory))
