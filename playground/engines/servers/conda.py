"""conda-forge's CPU builds, for a machine that need have neither conda nor micromamba."""

import os
import shutil
import sys
import time
from collections.abc import Generator
from pathlib import Path

from playground.engines.host.config import engines_folder
from playground.engines.host.process import Launch, Worker, WorkerDiedError
from playground.engines.host.versions import ordered
from playground.model.errors import EngineError

# For a mirror's address.
CHANNEL_VARIABLE = "CHUNKSCOPE_CONDA_CHANNEL"
_QUIET_SECONDS = 3600


def versions(package: str) -> list[str]:
    """Those with a CPU build for this platform, oldest first."""
    asking = _ask(f"Listing the releases of {package}", package)
    while True:
        try:
            next(asking)
        except StopIteration as end:
            return ordered(end.value)


def install(package: str, version: str, folder: Path) -> Generator[str, None, None]:
    """Its files are links to a cache of packages, so releases share the libraries that they can."""
    yield from _ask(f"Installing {package} {version}", package, version, str(folder))


def sweep() -> None:
    """Remove the cached packages that nothing installed links to."""
    from filelock import FileLock

    with FileLock(f"{_cache()}.lock"):
        for package in _cache().glob("packages/*/"):
            if not any(path.is_file() and path.lstat().st_nlink > 1 for path in package.rglob("*")):
                shutil.rmtree(package, ignore_errors=True)
                package.with_name(f"{package.name}.lock").unlink(missing_ok=True)


def _cache() -> Path:
    return engines_folder() / "conda"


def _ask(task: str, *arguments: str) -> Generator[str, None, list[str]]:
    channel = os.environ.get(CHANNEL_VARIABLE) or "conda-forge"
    program = str(Path(__file__).with_name("conda_worker.py"))
    command = ("-P", program, channel, str(_cache()), *arguments)
    worker = Worker(Launch("conda", "conda-forge", Path(sys.executable), command))
    try:
        while "progress" in (reply := worker.receive(time.monotonic() + _QUIET_SECONDS)):
            yield reply["progress"]
    except (TimeoutError, WorkerDiedError) as error:
        raise EngineError(f"{task} failed: its process {error or 'did not answer.'}") from None
    finally:
        worker.kill()
    if "error" in reply:
        raise EngineError(f"{task} failed: {reply['error'][:500]}")
    return list(reply["done"])
