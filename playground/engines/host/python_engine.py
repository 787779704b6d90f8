"""Where a Python engine's code is: the usual install, another release, or the user's own copy."""

import hashlib
import re
from collections.abc import Generator
from pathlib import Path

from playground.engines.host import checkouts, config, environments, install, pool, versions, worker
from playground.engines.host.checkouts import Checkout
from playground.engines.host.environments import Package
from playground.engines.host.process import Launch
from playground.model.engine import Engine, Inventory
from playground.model.errors import EngineError, InputError

WORKER = Path(worker.__file__).parent


class PythonEngine(Engine):
    """All the releases of one share the environment of its `pins.txt`, and so do its checkouts."""

    # The first release that the driver is written for.
    oldest: str
    # It imports PyTorch, which its parsers never use and its environment lacks.
    imports_torch = True

    @property
    def folder(self) -> Path:
        return Path(__file__).parents[1] / self.name

    @property
    def package(self) -> Package:
        """The shared environment, which also holds the usual release."""
        return Package(self.name, self.title, self.folder / "pins.txt")

    def usual_version(self) -> str:
        pins = (self.folder / "pins.txt").read_text(encoding="utf-8")
        return str(re.findall(rf"(?m)^{self.name}==(\S+)", pins)[0])

    def installed(self) -> tuple[Path, Inventory]:
        """The interpreter of the shared environment, and what the usual release has."""
        environment = environments.find(self.package)
        return environment.python, environment.inventory

    def check(self, launch: Launch) -> Inventory:
        """What a launch has, once it is known to work. Raises `UndrivableError` if it does not."""
        raise NotImplementedError

    def inventory(self) -> Inventory:
        return self.inventory_of(self.launch())

    def inventory_of(self, launch: Launch) -> Inventory:
        if launch.plugin or self.is_users_own():
            return self.check(launch)
        release = self._maybe_release()
        return environments.find(release).inventory if release else self.installed()[1]

    def releases(self) -> list[str]:
        from playground.engines.host import pip

        if not self.capabilities.releases:
            return super().releases()
        offered = (each.partition("+")[0] for each in pip.versions(self.name))
        return versions.ordered(v for v in offered if not versions.is_older(v, self.oldest))

    def installed_versions(self) -> list[str]:
        if not (self.capabilities.releases and environments.is_installed(self.package)):
            return []
        return versions.ordered([*versions.installed(self.name), self.usual_version()])

    def install(self, *, force: bool = False) -> Generator[str, None, None]:
        if not self.capabilities.installable:
            yield from super().install()
            return
        release = self._maybe_release()
        if not (release and environments.is_installed(self.package, exact=True)):
            usual = type(self)()
            yield from install.install(self.package, usual._build, force=force and not release)
        if release:
            yield from install.install(release, self._build_release, force=force)

    def remove(self) -> Generator[str, None, bool]:
        if not self.capabilities.installable:
            return (yield from super().remove())
        if self.version == self.usual_version():
            raise InputError(
                f"{self.label} is the usual release, whose libraries the others share. "
                f"To remove it, name it as {self.name}."
            )
        pool.POOL.end(self.key)
        release = Package(self.copy, self.label)
        return (yield from install.remove(release if self.version else self.package))

    def plugin_name(self) -> str | None:
        plugin = self.maybe_plugin()
        return plugin.name if plugin else None

    def maybe_plugin(self) -> Path | None:
        return config.plugin_for(self.key) if self.capabilities.plugins else None

    def is_users_own(self) -> bool:
        return bool(config.place_for(self.copy, "PYTHON") or self._maybe_root_on_path())

    def source_root(self) -> Path | None:
        """The folder that holds the engine's package."""
        launch = self.launch()
        return launch.source or checkouts.maybe_root_in(launch.python, self.name)

    def launch(self, *, max_age: float = 0) -> Launch:
        """A checkout that was looked at within `max_age` seconds is taken to be unchanged."""
        place = config.place_for(self.copy, "PYTHON")
        root = checkouts.maybe_root(place, self.name) if place else self._maybe_root_on_path()
        if place and not root:
            python = checkouts.interpreter_at(place, self.name)
            root = checkouts.maybe_root_in(python, self.name)
            root = None if root and checkouts.is_installed_there(root) else root
        elif release := self._maybe_release():
            folder = environments.find(release).folder
            return self._launch(self.installed()[0], folder, plugin=self.maybe_plugin())
        else:
            python = self._shared_python()
            if self.version and checkouts.maybe_root_on_path(self.name):
                return self._launch(python, _packages_of(python), plugin=self.maybe_plugin())
        checkout = checkouts.look_at(root, self.name, max_age=max_age) if root else None
        return self._launch(python, root, checkout, self.maybe_plugin())

    def _shared_python(self) -> Path:
        try:
            return self.installed()[0]
        except EngineError as error:
            if not self.is_users_own():
                raise
            raise EngineError(
                f"A checkout runs on the usual release's libraries. {error}"
            ) from None

    def _maybe_root_on_path(self) -> Path | None:
        return checkouts.maybe_root_on_path(self.name) if self.copy == self.name else None

    def _maybe_release(self) -> Package | None:
        """Its own folder, for any release but the usual one."""
        if not self.version or self.version == self.usual_version():
            return None
        versions.check_age(self.label, self.version, self.oldest)
        return Package(self.copy, self.label)

    def _build(self, folder: Path) -> Generator[str, None, Inventory]:
        from playground.engines.host.building import build_environment

        yield from build_environment(self.folder / "pins.txt", folder)
        python = environments.python_in(folder)
        try:
            return self.check(self._launch(python, _packages_of(python)))
        finally:
            pool.POOL.end(self.key)

    def _build_release(self, folder: Path) -> Generator[str, None, Inventory]:
        from playground.engines.host.building import build_release

        assert self.version
        try:
            yield from build_release(f"{self.name}=={self.version}", folder)
        except EngineError:
            if self.version not in (offered := self.releases()):
                raise versions.no_such_release(self.title, self.version, offered) from None
            raise
        return self.check(self._launch(self.installed()[0], folder))

    def _launch(
        self,
        python: Path,
        source: Path | None = None,
        checkout: Checkout | None = None,
        plugin: Path | None = None,
    ) -> Launch:
        torch = "stand-in" if self.imports_torch else "none"
        own = (source or "", "edited" if checkout else "fixed", self.name, torch)
        arguments = tuple(map(str, (WORKER / "boot.py", *own, *([plugin] if plugin else []))))
        revision = _revision_of(plugin) if plugin else ""
        title = f"{self.title} {checkout.label}" if checkout else self.label
        return Launch(self.key, title, python, arguments, source, checkout, plugin, revision)


def _revision_of(plugin: Path) -> str:
    """It may import the files beside it, so an edit to one of those counts too."""
    beside = checkouts.file_states(plugin.parent, deep=False)
    return hashlib.sha256(plugin.read_bytes() + repr(sorted(beside)).encode()).hexdigest()


def _packages_of(python: Path) -> Path:
    return next(python.parents[1].glob("[Ll]ib/**/site-packages"))
