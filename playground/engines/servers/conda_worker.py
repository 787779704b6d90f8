"""Lists or installs a package: `conda_worker.py CHANNEL CACHE PACKAGE [VERSION FOLDER]`.

It is a program of its own, so that an install can be stopped at once. It prints a JSON object a
line: `progress`, and at last `done` or `error`.
"""

import asyncio
import json
import os
import sys
import threading
from pathlib import Path

import rattler
from filelock import FileLock

# conda-forge names each of these programs' builds after its hardware.
_CPU_BUILD = "cpu*"


def say(**reply: object) -> None:
    print(json.dumps(reply), flush=True)


class _Progress(rattler.InstallerReporter):
    def __init__(self, records: list[rattler.RepoDataRecord]) -> None:
        self._total, self._linked = len(records), 0

    def on_link_complete(self, index: int) -> None:
        self._linked += 1
        if self._linked % 10 == 0:
            say(progress=f"[2/3] {self._linked} of {self._total} packages are unpacked")


async def versions(channel: str, gateway: rattler.Gateway, package: str) -> list[str]:
    spec, here = f"{package} * {_CPU_BUILD}", rattler.Subdir.current()
    found = await gateway.query([channel], [here], [spec], recursive=False)
    return [str(record.version) for records in found for record in records]


async def install(
    channel: str, gateway: rattler.Gateway, spec: str, cache: Path, folder: str
) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve([channel], [spec], gateway=gateway, virtual_packages=machine)
    packages = cache / "packages"
    new = [
        r for r in records if not any(packages.glob(f"{r.name.normalized}-{r.version}-{r.build}*"))
    ]
    megabytes = round(sum(record.size or 0 for record in new) / 1_000_000)
    say(progress=f"[2/3] Downloading {megabytes} MB, in {len(new)} of its {len(records)} packages")
    reporter = _Progress(records)  # type: ignore[abstract]  # Its other methods do nothing.
    await rattler.install(
        records, folder, cache_dir=packages, show_progress=False, reporter=reporter
    )


def main(channel: str, cache: str, package: str, version: str = "", folder: str = "") -> None:
    threading.Thread(target=_end_with_input, daemon=True).start()
    gateway = rattler.Gateway(cache_dir=Path(cache, "index"))
    try:
        if not version:
            return say(done=asyncio.run(versions(channel, gateway, package)))
        with FileLock(f"{cache}.lock"):
            spec = f"{package} =={version} {_CPU_BUILD}"
            asyncio.run(install(channel, gateway, spec, Path(cache), folder))
    except Exception as error:  # noqa: BLE001 - the library's errors have no common class
        return say(error=" ".join(str(error).split()))
    return say(done=[])


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
