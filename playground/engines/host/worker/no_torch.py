"""Inert stand-ins for PyTorch, which the engines import and their parsers never use.

Self-contained, so that an exported test can embed it.
"""

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from types import ModuleType
from typing import Any

# vLLM's two modules do nothing but configure PyTorch as they are imported.
REPLACED = ("torch", "vllm.env_override", "vllm.utils.torch_utils")
# These would use PyTorch if they found it, so they have to look before the stand-in exists.
IMPORTED_FIRST = ("tvm_ffi", "transformers")


class _Inert(type):
    """A class that can be subclassed, called, indexed or used as a decorator, to no effect."""

    def __getattr__(cls, name: str) -> Any:
        return _inert_attribute(cls, name)

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if cls.__module__ != __name__:  # an engine's own subclass
            return super().__call__(*args, **kwargs)
        decorates = len(args) == 1 and not kwargs and callable(args[0])
        return args[0] if decorates else cls

    def __getitem__(cls, key: object) -> Any:
        return cls

    def __iter__(cls) -> Any:
        return iter(())

    def __bool__(cls) -> bool:
        return cls.__module__ != __name__


def _inert_attribute(owner: object, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    value = _Inert(name, (), {"__module__": __name__})
    setattr(owner, name, value)
    return value


class _InertModule(ModuleType):
    __version__ = "2.0.0"

    def __getattr__(self, name: str) -> Any:
        return _inert_attribute(self, name)


class _InertFinder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        if name in REPLACED or name.partition(".")[0] in REPLACED:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        return _InertModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is nothing to run."""


def install() -> None:
    """Stand in for PyTorch, unless the real one is there."""
    if "torch" in sys.modules or importlib.util.find_spec("torch"):
        return
    for name in IMPORTED_FIRST:
        if importlib.util.find_spec(name):
            importlib.import_module(name)
    sys.meta_path.insert(0, _InertFinder())
