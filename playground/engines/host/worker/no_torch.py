"""Inert stand-ins for PyTorch and other libraries that engines import and parsers never use."""

import abc
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from types import ModuleType, SimpleNamespace
from typing import Any

# These modules of vLLM do nothing but configure PyTorch, and define operators for it.
REPLACED = ("torch", "vllm.env_override", "vllm.ir", "vllm.utils.torch_utils")
# These would use PyTorch if they found it, so they have to look before the stand-in exists.
IMPORTED_FIRST = ("tvm_ffi", "transformers")
# The stand-ins that have been called, by their full names. A driver empties this before a job:
# whatever is in it afterwards did nothing where a server would have done something.
CALLED_STAND_INS: set[str] = set()


class _Inert(abc.ABCMeta):
    """A class that can be subclassed, called, indexed or used as a decorator, to no effect."""

    def __getattr__(cls, name: str) -> Any:
        if cls.__module__ != __name__ and name.startswith("_"):
            raise AttributeError(name)
        return _inert_attribute(cls, cls.__qualname__, name)

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if cls.__module__ != __name__:  # an engine's own subclass
            return super().__call__(*args, **kwargs)
        CALLED_STAND_INS.add(cls.__qualname__)
        decorates = len(args) == 1 and not kwargs and callable(args[0])
        return args[0] if decorates else cls

    def __getitem__(cls, key: object) -> Any:
        return cls

    def __iter__(cls) -> Any:
        return iter(())

    def __bool__(cls) -> bool:
        return cls.__module__ != __name__

    def __add__(cls, other: object) -> object:
        return other

    __radd__ = __mul__ = __rmul__ = __add__

    def __enter__(cls) -> Any:
        return cls

    def __exit__(cls, *_: object) -> None:
        """There is nothing to undo."""


def _inert_attribute(owner: object, owner_name: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    value = _Inert(name, (), {"__module__": __name__, "__qualname__": f"{owner_name}.{name}"})
    setattr(owner, name, value)
    return value


class _InertModule(ModuleType):
    __version__ = "2.0.0"

    def __getattr__(self, name: str) -> Any:
        return _inert_attribute(self, self.__name__, name)


class _InertFinder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        parent = sys.modules.get(name.rpartition(".")[0])
        if name in self.names or isinstance(parent, _InertModule):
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
    sys.meta_path.insert(0, _InertFinder(REPLACED))
    # Requests take the limits of their integer fields from this.
    long = SimpleNamespace(min=-(2**63), max=2**63 - 1)
    vars(importlib.import_module("torch"))["iinfo"] = lambda _: long
    # Loggers ask this.
    vars(importlib.import_module("torch.distributed"))["is_initialized"] = lambda: False


def is_stand_in(value: object) -> bool:
    return isinstance(value, _InertModule | _Inert)


def stand_in_for(*names: str) -> None:
    """Stand in for each of these modules, and all that is in it, where the real one is absent."""
    sys.meta_path.append(_InertFinder(names))
