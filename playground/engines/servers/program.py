"""Where a compiled engine's program is: conda-forge's build of a release, or the user's own."""

import shutil
from abc import abstractmethod
from collections.abc import Generator
from pathlib import Path

from playground.engines.host import config, environments, install, versions
from playground.engines.host.environments import Package
from playground.model.engine import Engine, Inventory
from playground.model.errors import EngineError, InputError

# Where a program is in a conda environment, and then in a build folder or a checkout.
_PROGRAM_FOLDERS = ("bin", "Library/bin", "Scripts", ".", "build/bin")

# What the user's own programs have, by their path and when they were built.
_checked: dict[tuple[Path, int], Inventory] = {}


class ProgramEngine(Engine):
    """Its `name` is that of its conda-forge package."""

    # The name of its server's file.
    program: str
    # The release that its plain name installs, where the platform has it, and the first that runs.
    tested: str
    oldest: str
    # About what a release takes on disk.
    bytes_on_disk: int

    @abstractmethod
    def check(self, binary: Path) -> Inventory:
        """What a build has, once a plain call has passed through it. Else `UndrivableError`."""

    def stop_servers(self) -> None:
        """End any that are kept warm, since their files are about to go."""

    def binary(self) -> Path:
        place = config.place_for(self.copy, "BINARY")
        return self._program_in(place or environments.find(self._package()).folder)

    def is_users_own(self) -> bool:
        return config.place_for(self.copy, "BINARY") is not None

    def inventory(self) -> Inventory:
        if not self.is_users_own():
            return environments.find(self._package()).inventory
        binary = self.binary()
        if (build := (binary, binary.stat().st_mtime_ns)) not in _checked:
            _checked[build] = self.check(binary)
        return _checked[build]

    def usual_version(self) -> str:
        try:
            return environments.find(Package(self.name, self.title)).inventory["version"]
        except EngineError:
            return self.tested

    def releases(self) -> list[str]:
        from playground.engines.servers import conda

        return [v for v in conda.versions(self.name) if not versions.is_older(v, self.oldest)]

    def installed_versions(self) -> list[str]:
        has_usual = environments.is_installed(Package(self.name, self.title))
        return versions.ordered(
            [*versions.installed(self.name), *[self.usual_version()] * has_usual]
        )

    def install_size(self) -> int:
        return self.bytes_on_disk

    def install(self, *, force: bool = False) -> Generator[str, None, None]:
        yield from install.install(self._package(), self._build, force=force)

    def remove(self) -> Generator[str, None, bool]:
        from playground.engines.servers import conda

        self.stop_servers()
        was_there = yield from install.remove(self._package())
        conda.sweep()
        return was_there

    def _package(self) -> Package:
        """The usual release has one folder, by whichever of its names it is asked for."""
        usual, own = Package(self.name, self.title), Package(self.key, self.label)
        if not self.version:
            return usual
        versions.check_age(self.label, self.version, self.oldest)
        is_usual = self.version == self.usual_version() and not environments.is_installed(own)
        return usual if is_usual else own

    def _build(self, folder: Path) -> Generator[str, None, Inventory]:
        from playground.engines.servers import conda

        yield f"[1/3] Looking for conda-forge's CPU build of {self.label}"
        if not (offered := self.releases()):
            raise EngineError(
                f"conda-forge has no CPU build of {self.title} for this platform. "
                f"Name a build of your own, as in {self.name}@PATH."
            )
        version = self.version or (self.tested if self.tested in offered else offered[-1])
        if version not in offered:
            raise versions.no_such_release(self.title, version, offered)
        yield from conda.install(self.name, version, folder)
        yield "[3/3] Checking that a plain call passes through it"
        return {**self.check(self._program_in(folder)), "version": version}

    def _program_in(self, place: Path) -> Path:
        paths = [place / each / self.program for each in _PROGRAM_FOLDERS]
        found = next(filter(None, map(shutil.which, paths if place.is_dir() else [place])), None)
        if not found:
            raise InputError(f"{str(place)!r} is not {self.program}, nor a folder that has it.")
        return Path(found)
