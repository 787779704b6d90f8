"""Which code is the engine's: its package's folder, its plugin, and subclasses of its classes."""

import os
import re
import sys
import sysconfig
from enum import Enum
from pathlib import Path
from types import FunctionType

from .sketches import SEQUENCES

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_LIBRARY = sysconfig.get_path("stdlib")
_PACKAGES = sysconfig.get_path("purelib")
# A driver's own subclasses of an engine's classes are not the engine's code.
_DRIVERS = f"{Path(__file__).parents[2]}{os.sep}"


class EngineCode:
    """Tells the engine's code from everything else, and names it without this machine's paths."""

    def __init__(self, package: str, plugin: str | None = None) -> None:
        self.package = package
        folders = getattr(sys.modules.get(package), "__path__", ())
        self._folders = tuple(f"{Path(folder)}{os.sep}" for folder in folders)
        self._files = {plugin} if plugin else set()
        self._classes: dict[type, bool] = {}

    def holds(self, file: str) -> bool:
        return file.startswith(self._folders) or file in self._files

    def made(self, value: object) -> bool:
        """Whether this is one of the engine's own objects, whose attributes are worth following."""
        kind = type(value)
        if kind not in self._classes:
            packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
            plain = issubclass(kind, (Enum, str, dict, *SEQUENCES))
            self._classes[kind] = self.package in packages and not plain
            if self._classes[kind]:
                methods = (item for item in vars(kind).values() if isinstance(item, FunctionType))
                files = {method.__code__.co_filename for method in methods}
                self._files |= {file for file in files if self._is_outside(file)}
        return self._classes[kind]

    def _is_outside(self, file: str) -> bool:
        """Generated methods have no file, and borrowed ones belong to Python or to a library."""
        return not file.startswith((*self._folders, "<", _LIBRARY, _PACKAGES, _DRIVERS))

    def name(self, file: str) -> str:
        for folder in self._folders:
            if file.startswith(folder):
                return f"{self.package}/{Path(file[len(folder) :]).as_posix()}"
        return Path(file).name

    def scrub(self, message: str) -> str:
        for folder in self._folders:
            message = message.replace(folder, f"{self.package}/")
        for file in self._files:
            message = message.replace(file, Path(file).name)
        for folder in (_PACKAGES, _LIBRARY):
            message = message.replace(f"{folder}{os.sep}", "")
        return _ADDRESS.sub("", message)


def package_of(root: object) -> str:
    """The package of the object's oldest ancestor outside the standard library."""
    packages = (base.__module__.partition(".")[0] for base in reversed(type(root).__mro__))
    return next((name for name in packages if name not in sys.stdlib_module_names), __name__)
